//! Writes cards as the chunks of an archive.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;
use xxhash_rust::xxh3::Xxh3;

use super::chunk::MAGIC;
use super::numbers::{write, write_part};
use crate::card::Card;
use crate::search::fold::fold;
use crate::search::index::room;

/// All that a reader who never searches downloads.
pub const FIRST_CHUNK_BYTES: usize = 256 * 1024;
const CHUNK_BYTES: usize = 768 * 1024;

/// Returns the edition's name and its chunks. There is always a first chunk, even with no cards.
pub fn encode<'a>(cards: impl IntoIterator<Item = Card<'a>>) -> (String, Vec<Vec<u8>>) {
    let mut encoder = Encoder::default();
    cards.into_iter().for_each(|card| encoder.add(&card));
    encoder.close_chunk();

    let Encoder { words, closed, stories, .. } = encoder;
    let rooms: Vec<usize> = words.iter().map(|word| room(word.holders, stories)).collect();
    let totals = [closed.len(), stories, words.len(), rooms.iter().sum()];
    // Chunks are cached for ever, so the name is a hash of all that decides their bytes.
    let mut hash = Xxh3::new();
    (MAGIC, &rooms, &closed).hash(&mut hash);
    let edition = format!("{:016x}", hash.digest());
    let finish = |(number, draft): (usize, Draft)| {
        let mut bytes = MAGIC.to_vec();
        write_part(&mut bytes, edition.as_bytes());
        [number].into_iter().chain(totals).for_each(|number| write(&mut bytes, number));
        let mut own_rooms = Vec::new();
        rooms[draft.words].iter().for_each(|room| write(&mut own_rooms, *room));
        for part in [&draft.lengths, &own_rooms, &draft.folded, &draft.written] {
            write_part(&mut bytes, part);
        }
        [bytes, draft.stories].concat()
    };
    let chunks = closed.into_iter().enumerate().map(finish).collect();
    (edition, chunks)
}

#[derive(Default)]
struct Encoder {
    numbers: HashMap<Box<str>, usize>,
    words: Vec<Usage>,
    stories: usize,
    open: Draft,
    closed: Vec<Draft>,
}

#[derive(Default)]
struct Usage {
    holders: usize,
    last_holder: Option<usize>,
}

/// A chunk without its header and rooms, which depend on the stories after it.
#[derive(Default, Hash)]
struct Draft {
    words: Range<usize>,
    lengths: Vec<u8>,
    folded: Vec<u8>,
    written: Vec<u8>,
    stories: Vec<u8>,
}

impl Encoder {
    fn add(&mut self, card: &Card) {
        let limit = if self.closed.is_empty() { FIRST_CHUNK_BYTES } else { CHUNK_BYTES };
        if self.open.most_bytes_with(card) > limit {
            self.close_chunk();
        }
        let mut labels = Vec::with_capacity(64);
        write_part(&mut labels, card.id.as_bytes());
        write(&mut labels, card.title.split_ascii_whitespace().count());
        for label in [&card.section, &card.date, &card.language] {
            write(&mut labels, self.number(label));
        }
        let mut story = Vec::with_capacity(256);
        write_part(&mut story, &labels);
        for word in card.title.split_ascii_whitespace().chain(card.summary.split_ascii_whitespace()) {
            let number = self.number(word);
            let usage = &mut self.words[number];
            usage.holders += usize::from(usage.last_holder.replace(self.stories) != Some(self.stories));
            write(&mut story, number);
        }
        write_part(&mut self.open.stories, &story);
        self.stories += 1;
    }

    fn number(&mut self, word: &str) -> usize {
        if let Some(number) = self.numbers.get(word) {
            return *number;
        }
        let folded = fold(word);
        let written = if folded == word { "" } else { word };
        write(&mut self.open.lengths, folded.len());
        write(&mut self.open.lengths, written.len());
        self.open.folded.extend(folded.bytes().chain([b'\n']));
        self.open.written.extend(written.bytes());
        self.open.words.end += 1;
        self.numbers.insert(word.into(), self.words.len());
        self.words.push(Usage::default());
        self.words.len() - 1
    }

    fn close_chunk(&mut self) {
        let next = Draft { words: self.words.len()..self.words.len(), ..Draft::default() };
        self.closed.push(std::mem::replace(&mut self.open, next));
    }
}

impl Draft {
    /// A bound that holds even if every word of the card is new, and one letter long.
    fn most_bytes_with(&self, card: &Card) -> usize {
        const HEADER: usize = 256;
        let fields = [&card.id, &card.title, &card.summary, &card.section, &card.date, &card.language];
        let own = self.lengths.len() + 4 * self.words.len() + self.folded.len() + self.written.len();
        HEADER + own + self.stories.len() + fields.iter().map(|field| 16 * (field.len() + 1)).sum::<usize>()
    }
}
