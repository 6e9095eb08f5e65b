//! What was typed, as the terms that a story must hold.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use memchr::memmem::Finder;

use crate::MAX_QUERY_CHARS;
use crate::rank::Fit;
use crate::text::{Entry, Words, is_double_quote, is_spaceless};

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// Longest first, since those leave the fewest stories.
    pub(crate) terms: Arc<[Term]>,
}

/// Words that must follow one another in one field: a single word, a phrase, or letters of a spaceless script.
pub type Term = Vec<Pattern>;

/// What one word of a story must hold.
#[derive(Clone, Debug)]
pub struct Pattern {
    finder: Finder<'static>,
    /// Its bytes in the query.
    pub written: Range<usize>,
    /// Whether the word must run on from the one before, or stand apart from it.
    pub is_joined: bool,
    pub is_spaceless: bool,
    at_start: bool,
    at_end: bool,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let text = text.char_indices().nth(MAX_QUERY_CHARS).map_or(text, |(end, _)| &text[..end]);
        let mut terms: Vec<Term> = Vec::new();
        for (number, part) in between_quotes(text).into_iter().enumerate() {
            let is_phrase = number % 2 == 1;
            let words = Words::new(&text[part.clone()]);
            for run in words.list.chunk_by(|_, next| is_phrase || !next.follows_space) {
                let patterns = run.iter().enumerate().map(|(place, word)| Pattern {
                    finder: Finder::new(Entry::new(words.entry(word)).folded).into_owned(),
                    written: part.start + word.written.start..part.start + word.written.end,
                    is_joined: word.is_joined,
                    is_spaceless: word.is_spaceless,
                    at_start: word.is_spaceless || place > 0,
                    at_end: word.is_spaceless || place + 1 < run.len(),
                });
                let term: Term = patterns.collect();
                let order = |term: &Term| Reverse(term.iter().map(|own| own.folded().len()).sum::<usize>());
                if !terms.contains(&term) {
                    terms.insert(terms.partition_point(|old| order(old) <= order(&term)), term);
                }
            }
        }
        Self { terms: terms.into() }
    }

    /// Whether it has no word, as when it is punctuation alone. Every story matches a blank query.
    pub fn is_blank(&self) -> bool {
        self.terms.is_empty()
    }

    /// The bytes of `text` to mark, in order and joined where they touch.
    pub fn highlight(&self, text: &str) -> Vec<Range<usize>> {
        let mut marks: Vec<Range<usize>> = Vec::new();
        if self.is_blank() {
            return marks;
        }
        let words = Words::new(text);
        for term in self.terms.iter() {
            // Marking every "e" would only be noise.
            let is_lone_letter = matches!(&term[..], [only] if only.letter().is_some());
            let mut found = Vec::new();
            find_term(term, &words, &mut found);
            for mut new in found.into_iter().take(if is_lone_letter { 1 } else { usize::MAX }) {
                let place = marks.partition_point(|old| old.end < new.start);
                while marks.get(place).is_some_and(|old| old.start <= new.end) {
                    let old = marks.remove(place);
                    new = new.start.min(old.start)..new.end.max(old.end);
                }
                marks.insert(place, new);
            }
        }
        marks
    }
}

/// Adds the bytes as written of each place where `term` occurs.
fn find_term(term: &Term, words: &Words, found: &mut Vec<Range<usize>>) {
    let (first, rest) = (&term[0], &term[1..]);
    let folded = |word| Entry::new(words.entry(word)).folded;
    for run in words.list.windows(term.len()) {
        for place in first.places(folded(&run[0])) {
            let start = words.source(&run[0], place);
            let end = rest.iter().zip(&run[1..]).try_fold(start.end, |_, (pattern, word)| {
                let place =
                    pattern.places(folded(word)).next().filter(|_| word.is_joined == pattern.is_joined)?;
                Some(words.source(word, place).end)
            });
            found.extend(end.map(|end| start.start..end));
        }
    }
}

/// Splits at double quotes, but not at one inside a word, as in a Hebrew abbreviation.
fn between_quotes(text: &str) -> Vec<Range<usize>> {
    let is_letter = |letter: char| letter.is_alphabetic() && !is_spaceless(letter);
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, quote) in text.match_indices(is_double_quote) {
        let end = at + quote.len();
        if !(text[..at].ends_with(is_letter) && text[end..].starts_with(is_letter)) {
            parts.push(start..at);
            start = end;
        }
    }
    parts.push(start..text.len());
    parts
}

/// Wherever in the query they were typed.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        (self.folded(), self.is_joined) == (other.folded(), other.is_joined)
    }
}

impl Pattern {
    pub fn folded(&self) -> &[u8] {
        self.finder.needle()
    }

    /// The letter, if it is just one that may lie anywhere in a word.
    pub fn letter(&self) -> Option<char> {
        let letter = str::from_utf8(self.folded()).ok()?.parse().ok()?;
        (!self.at_start && !self.at_end).then_some(letter)
    }

    /// Where its letters first occur in a vocabulary.
    #[inline]
    pub fn find(&self, vocabulary: &[u8]) -> Option<usize> {
        self.finder.find(vocabulary)
    }

    /// How well it fits an entry in which its letters first occur at the offset `first`.
    #[inline]
    pub fn fit(&self, entry: Entry, first: usize) -> Option<Fit> {
        if entry.has_breaks() || self.at_start || self.at_end {
            return self.places(entry.folded).map(|place| Fit::of(entry, place)).max();
        }
        Some(Fit::ALL[usize::from(first == 0) + usize::from(entry.folded.len() == self.folded().len())])
    }

    #[inline]
    fn places(&self, word: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let wanted = self.folded();
        let count = (word.len() + 1).saturating_sub(wanted.len());
        let first = if self.at_end { count.saturating_sub(1) } else { 0 };
        let end = if self.at_start { count.min(1) } else { count };
        (first..end)
            .filter(move |at| word[*at] == wanted[0] && word[*at..].iter().zip(wanted).all(|(a, b)| a == b))
            .map(|at| at..at + wanted.len())
    }
}
