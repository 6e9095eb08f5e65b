//! What was typed, as the words that a story must hold.

use std::ops::Range;

use memchr::memmem::Finder;

use super::fold::{fold, fold_char};

/// Folded words, longest first. None lies within another, which would add nothing.
#[derive(Clone, Debug, Default)]
pub struct Query(Vec<Finder<'static>>);

impl Query {
    pub fn new(text: &str) -> Self {
        let mut words: Vec<Finder> = Vec::new();
        for word in fold(text).split_whitespace() {
            let word = Finder::new(word).into_owned();
            if !words.iter().any(|kept| word.find(kept.needle()).is_some()) {
                words.retain(|kept| kept.find(word.needle()).is_none());
                words.insert(words.partition_point(|kept| kept.needle().len() >= word.needle().len()), word);
            }
        }
        Self(words)
    }

    pub fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn words(&self) -> &[Finder<'static>] {
        &self.0
    }

    /// Whether every story that matches this query holds `word`.
    pub(super) fn implies(&self, word: &Finder) -> bool {
        self.0.iter().any(|own| word.find(own.needle()).is_some())
    }

    /// Gives `each` the pieces of `text` in order, and whether each is part of a match.
    pub fn split(&self, text: &str, each: &mut dyn FnMut(&str, bool)) {
        let mut written = Cursor { text, at: 0, folded_at: 0, letter: String::new() };
        let mut start = 0;
        for found in self.places(text) {
            written.pass_before(found.start);
            each(&text[start..written.at], false);
            start = written.at;
            written.pass_through(found.end);
            each(&text[start..written.at], true);
            start = written.at;
        }
        each(&text[start..], false);
    }

    /// Where the words lie in `text` once it is folded, in order and joined where they touch.
    fn places(&self, text: &str) -> Vec<Range<usize>> {
        let folded = if self.is_blank() { String::new() } else { fold(text) };
        let mut places: Vec<Range<usize>> = Vec::new();
        for word in &self.0 {
            let mut from = 0;
            while let Some(offset) = word.find(&folded.as_bytes()[from..]) {
                let mut new = from + offset..from + offset + word.needle().len();
                from = if is_one_letter(word.needle()) { folded.len() } else { new.start + 1 };
                let place = places.partition_point(|old| old.end < new.start);
                while places.get(place).is_some_and(|old| old.start <= new.end) {
                    let old = places.remove(place);
                    new = new.start.min(old.start)..new.end.max(old.end);
                }
                places.insert(place, new);
            }
        }
        places
    }
}

/// Marking every "e" would only be noise, so a lone letter is marked once. Alphabets such as Latin, Cyrillic and
/// Arabic take at most two bytes a letter; a longer character is more often a word.
fn is_one_letter(word: &[u8]) -> bool {
    matches!(word, [_] | [0xc0..=0xdf, _])
}

/// One place in a text as written, and in the same text folded.
struct Cursor<'a> {
    text: &'a str,
    at: usize,
    folded_at: usize,
    /// Room to fold the next letter in.
    letter: String,
}

impl Cursor<'_> {
    /// Passes every letter that ends by `limit`. An accent folds to nothing, so it stays with its letter.
    fn pass_before(&mut self, limit: usize) {
        while let Some((written, folded)) =
            self.next_widths().filter(|(_, folded)| self.folded_at + folded <= limit)
        {
            (self.at, self.folded_at) = (self.at + written, self.folded_at + folded);
        }
    }

    /// Also passes a letter that `limit` falls within.
    fn pass_through(&mut self, limit: usize) {
        self.pass_before(limit);
        if let Some((_, folded)) = self.next_widths().filter(|_| self.folded_at < limit) {
            self.pass_before(self.folded_at + folded);
        }
    }

    fn next_widths(&mut self) -> Option<(usize, usize)> {
        if self.text.as_bytes().get(self.at)?.is_ascii() {
            return Some((1, 1));
        }
        let letter = self.text[self.at..].chars().next()?;
        self.letter.clear();
        fold_char(letter, &mut self.letter);
        Some((letter.len_utf8(), self.letter.len()))
    }
}
