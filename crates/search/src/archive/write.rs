//! Writes stories as one chunk, in the format that `chunk` describes.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::chunk::{COLUMNS, Column, END, MAGIC, Token, push_capitalised};
use super::encode::{MAX_CHUNK_BYTES, MAX_FIELD_BYTES};
use crate::Story;
use crate::text::{Entry, SEPARATOR, Words};

/// Returns nothing if they do not fit in one chunk. One story always does.
pub fn write(stories: impl Iterator<Item = Story>) -> Option<Vec<u8>> {
    let mut writer = Writer::default();
    let mut words = Words::default();
    for story in stories {
        let Story { id, title, summary, section, date, language, revision } = &story;
        push_item(&mut writer.ids, cut(id).as_bytes(), END);
        for (column, text) in [(Column::TitleTokens, title), (Column::SummaryTokens, summary)] {
            let before = writer.tokens.len();
            writer.add_text(cut(text), &mut words);
            writer.columns[column as usize].push(writer.tokens.len() - before);
        }
        for (column, label) in [
            (Column::Section, section),
            (Column::Date, date),
            (Column::Language, language),
            (Column::Revision, &revision.to_string()),
        ] {
            writer.columns[column as usize].push(writer.labels.number(cut(label).as_bytes()));
        }
    }
    writer.finish().filter(|bytes| bytes.len() <= MAX_CHUNK_BYTES)
}

pub fn cut(field: &str) -> &str {
    &field[..field.floor_char_boundary(MAX_FIELD_BYTES)]
}

fn push_item(list: &mut Vec<u8>, item: &[u8], end: u8) {
    list.extend_from_slice(item);
    list.push(end);
}

/// Numbers its items in the order in which they are first seen.
#[derive(Default)]
struct Numbering(HashMap<Box<[u8]>, usize>);

impl Numbering {
    fn number(&mut self, item: &[u8]) -> usize {
        let next = self.0.len();
        self.0.get(item).copied().unwrap_or_else(|| *self.0.entry(item.into()).or_insert(next))
    }

    fn items(&self) -> Vec<&[u8]> {
        let mut items = vec![&[][..]; self.0.len()];
        self.0.iter().for_each(|(item, number)| items[*number] = item);
        items
    }
}

#[derive(Default)]
struct Writer {
    /// Each entry, followed by `END` and its spelling if it has one.
    vocabulary: Numbering,
    labels: Numbering,
    ids: Vec<u8>,
    columns: [Vec<usize>; COLUMNS],
    /// A number in `vocabulary`, and flags.
    tokens: Vec<(usize, u16)>,
    scratch: Vec<u8>,
}

impl Writer {
    fn add_text(&mut self, text: &str, words: &mut Words) {
        words.read(text);
        let mut end = 0;
        for (place, word) in words.list.iter().enumerate() {
            // Where one character folds to several words, as ㍿ does, the first of them spells it.
            let start = word.written.start.max(end);
            let usual_gap = if place == 0 || word.is_joined { "" } else { " " };
            if text[end..start] != *usual_gap {
                self.add_spelled(&[], &text[end..start], 0);
            }
            end = word.written.end;
            self.add_word(
                words.entry(word),
                &text[start..end],
                if word.is_joined { Token::JOINED } else { 0 },
            );
        }
        if end < text.len() {
            self.add_spelled(&[], &text[end..], 0);
        }
    }

    fn add_word(&mut self, entry: &[u8], written: &str, flags: u16) {
        let folded = Entry::new(entry).folded;
        if folded == written.as_bytes() {
            return self.tokens.push((self.vocabulary.number(entry), flags));
        }
        self.scratch.clear();
        push_capitalised(&mut self.scratch, folded);
        if self.scratch == written.as_bytes() {
            self.tokens.push((self.vocabulary.number(entry), flags | Token::CAPITAL));
        } else {
            self.add_spelled(entry, written, flags);
        }
    }

    fn add_spelled(&mut self, entry: &[u8], written: &str, flags: u16) {
        self.scratch.clear();
        push_item(&mut self.scratch, entry, END);
        self.scratch.extend_from_slice(written.as_bytes());
        self.tokens.push((self.vocabulary.number(&self.scratch), flags));
    }

    fn finish(self) -> Option<Vec<u8>> {
        let items = self.vocabulary.items();
        if items.len() >= Token::ENTRIES.into() {
            return None;
        }
        let mut uses = vec![0_usize; items.len()];
        self.tokens.iter().for_each(|(item, _)| uses[*item] += 1);
        let mut entries: Vec<_> = (items.iter().enumerate())
            .map(|(item, bytes)| {
                let mut halves = bytes.split(|byte| *byte == END);
                (item, halves.next().unwrap_or_default(), halves.next())
            })
            .collect();
        // With common words together, a token's high byte takes few values. Sorted words compress better too.
        entries.sort_by_key(|(item, entry, spelling)| {
            (!entry.is_empty(), spelling.is_none(), Reverse(uses[*item].ilog2()), *entry)
        });

        let (mut vocabulary, mut spellings, mut labels) = (Vec::new(), Vec::new(), Vec::new());
        let mut numbers = vec![0; items.len()];
        for (number, (item, entry, spelling)) in (0_u16..).zip(entries) {
            numbers[item] = number;
            push_item(&mut vocabulary, entry, SEPARATOR);
            spelling.inspect(|spelling| push_item(&mut spellings, spelling, END));
        }
        self.labels.items().iter().for_each(|label| push_item(&mut labels, label, END));
        let mut columns = Vec::new();
        for cell in self.columns.iter().flatten() {
            columns.extend(u16::try_from(*cell).ok()?.to_le_bytes());
        }
        let (low, high) = (self.tokens.iter())
            .map(|(item, flags)| <(u8, u8)>::from((numbers[*item] | flags).to_le_bytes()))
            .unzip();

        let mut bytes = MAGIC.to_vec();
        for part in [vocabulary, spellings, self.ids, labels, columns, low, high] {
            bytes.extend((part.len() as u32).to_le_bytes());
            bytes.extend(part);
        }
        bytes.shrink_to_fit();
        Some(bytes)
    }
}
