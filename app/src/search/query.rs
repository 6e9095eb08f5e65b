//! What was typed, as the words that a story must hold.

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
        if self.is_blank() {
            return each(text, false);
        }
        let folded = fold(text);
        let mut marked = vec![false; folded.len()];
        for word in &self.0 {
            let mut from = 0;
            while let Some(offset) = word.find(&folded.as_bytes()[from..]) {
                marked[from + offset..][..word.needle().len()].fill(true);
                from += offset + 1;
            }
        }
        if !marked.contains(&true) {
            return each(text, false);
        }

        let mut so_far = String::with_capacity(folded.len());
        let (mut start, mut in_match) = (0, false);
        for (at, letter) in text.char_indices() {
            let before = so_far.len();
            fold_char(letter, &mut so_far);
            // An accent that folds to nothing stays with its letter.
            if so_far.len() > before && marked[before..so_far.len()].contains(&true) != in_match {
                each(&text[start..at], in_match);
                (start, in_match) = (at, !in_match);
            }
        }
        each(&text[start..], in_match);
    }
}
