//! Splits folded letters into words. In a script without spaces, each letter is a word.

use std::ops::Range;

use super::fold::{Class, Letter, fold};

/// Ends each entry of a vocabulary.
pub const SEPARATOR: u8 = b' ';
/// The distance that stands for "this far, and no break yet".
const SKIP: u8 = SEPARATOR - 1;

/// A word in a vocabulary: its folded letters, then the distances between the breaks inside it, where a dash or
/// an apostrophe ends a word for ranking. Those are control bytes, so no query finds them.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub folded: &'a [u8],
    breaks: &'a [u8],
}

impl<'a> Entry<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        let breaks = bytes.iter().rev().take_while(|byte| **byte < SEPARATOR).count();
        let (folded, breaks) = bytes.split_at(bytes.len() - breaks);
        Self { folded, breaks }
    }

    pub fn text(self) -> &'a str {
        str::from_utf8(self.folded).unwrap_or_default()
    }

    #[inline]
    pub fn has_breaks(self) -> bool {
        !self.breaks.is_empty()
    }

    /// Whether a word starts or ends at this offset, for ranking.
    #[inline]
    pub fn is_boundary(self, at: usize) -> bool {
        let mut offset = 0;
        let is_here = |distance: &u8| {
            offset += usize::from(*distance);
            offset == at && *distance != SKIP
        };
        at == 0 || at == self.folded.len() || self.breaks.iter().any(is_here)
    }
}

#[derive(Clone, Debug)]
pub struct Word {
    /// Its bytes in the text, without the punctuation around it.
    pub written: Range<usize>,
    /// Whether it runs on from the word before, as in a script without spaces.
    pub is_joined: bool,
    pub follows_space: bool,
    pub is_spaceless: bool,
    entry: Range<usize>,
}

/// The words of one text. It can be used again, to save allocating.
#[derive(Default)]
pub struct Words {
    pub list: Vec<Word>,
    entries: Vec<u8>,
    /// For each byte of `entries`, the bytes of the text that it came from.
    sources: Vec<Range<usize>>,
    /// Those of the word being read.
    breaks: Vec<usize>,
}

impl Words {
    pub fn new(text: &str) -> Self {
        let mut words = Self::default();
        words.entries.reserve(text.len());
        words.sources.reserve(text.len());
        words.read(text);
        words
    }

    pub fn read(&mut self, text: &str) {
        self.list.clear();
        self.entries.clear();
        self.sources.clear();
        let mut letters = Vec::with_capacity(text.len());
        fold(text, &mut letters);

        let mut last: Option<usize> = None;
        for (place, (letter, source)) in letters.iter().enumerate() {
            if matches!(letter.class, Class::Space | Class::Dash | Class::Dot | Class::Punctuation) {
                continue;
            }
            let gap = &letters[last.map_or(0, |last| last + 1)..place];
            let before = last.map(|last| letters[last].0.class);
            let is_spaceless = |class| matches!(class, Class::Spaceless | Class::Voicing);
            let follows_space = gap.iter().any(|(between, _)| between.class == Class::Space);
            match before {
                Some(Class::Spaceless) if letter.class == Class::Voicing && gap.is_empty() => {}
                Some(before) if !follows_space && !is_spaceless(before) && !is_spaceless(letter.class) => {
                    self.push_gap(gap, before == Class::Digit && letter.class == Class::Digit);
                }
                _ => {
                    self.end_word();
                    let is_ignored = matches!(gap, [(Letter { class: Class::Dot, .. }, _)])
                        || gap.iter().all(|(between, _)| between.class == Class::Dash);
                    self.list.push(Word {
                        written: source.clone(),
                        is_joined: before.is_some() && is_ignored,
                        follows_space,
                        is_spaceless: is_spaceless(letter.class),
                        entry: self.entries.len()..self.entries.len(),
                    });
                }
            }
            self.push(letter.value, source);
            last = Some(place);
        }
        self.end_word();
    }

    /// The bytes of a word's [`Entry`].
    pub fn entry(&self, word: &Word) -> &[u8] {
        &self.entries[word.entry.clone()]
    }

    /// The bytes of the text that a part of a folded word came from.
    pub fn source(&self, word: &Word, part: Range<usize>) -> Range<usize> {
        let sources = &self.sources[word.entry.clone()];
        sources[part.start].start..sources[part.end - 1].end
    }

    /// Adds the punctuation that lies inside a word.
    #[inline]
    fn push_gap(&mut self, gap: &[(Letter, Range<usize>)], is_in_number: bool) {
        for (letter, source) in gap {
            let is_kept = is_in_number || letter.class == Class::Punctuation;
            // As in "U.S.", "3.5" and "1,000".
            let is_one_word = gap.len() == 1
                && (letter.class == Class::Dot || is_in_number && !matches!(letter.value, '-' | '\''));
            let start = self.entries.len();
            if is_kept {
                self.push(letter.value, source);
            }
            if !is_one_word {
                self.breaks.extend([start, self.entries.len()]);
            }
        }
    }

    #[inline]
    fn push(&mut self, letter: char, source: &Range<usize>) {
        for byte in letter.encode_utf8(&mut [0; 4]).bytes() {
            self.entries.push(byte);
            self.sources.push(source.clone());
        }
    }

    fn end_word(&mut self) {
        let (Some(word), Some(last)) = (self.list.last_mut(), self.sources.last()) else { return };
        word.written.end = last.end;
        let mut offset = word.entry.start;
        self.breaks.dedup();
        for next in self.breaks.drain(..) {
            let (distance, skip) = (next - offset, usize::from(SKIP));
            self.entries.extend(std::iter::repeat_n(SKIP, distance / skip).chain([(distance % skip) as u8]));
            offset = next;
        }
        self.sources.resize(self.entries.len(), 0..0);
        word.entry.end = self.entries.len();
    }
}
