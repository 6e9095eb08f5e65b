//! From the words of a segment to the stories that hold them.

mod bitsets;
mod build;

use self::bitsets::Bitsets;
pub use self::build::Builder;
use crate::query::Pattern;
use crate::rank::{ALL_TIERS, Field, TIERS};
use crate::segment::Vocabulary;
use crate::text::Entry;

/// A posting is 16 bits: a story's number in its segment, and a field.
pub const SEGMENT_STORIES: usize = 1 << 15;
const PAIR_BUCKETS: usize = 1024;

/// Each method takes the `words` of the segment that it was built for.
#[derive(Clone)]
pub struct Index {
    /// Those of each word in turn.
    postings: Vec<u16>,
    /// Where each word's postings start, and then where they all end.
    starts: Vec<u32>,
    /// By code point, a bit for each of the first 32 letters seen. Those are in too many words to look them all up.
    alphabet: Vec<u32>,
    /// The letters in each word.
    word_letters: Vec<u32>,
    /// For each letter and tier, the stories that the letter would put there.
    by_letter: Bitsets,
    /// For each hash of two joined words, the stories that hold them. Single letters of Thai or kana rule out too few.
    by_pair: Bitsets,
}

impl Index {
    /// Narrows each story's tiers to those that `pattern` allows.
    pub fn narrow(&self, words: &Vocabulary, pattern: &Pattern, tiers: &mut [u8]) {
        if let Some(bit) = pattern.letter().and_then(|letter| self.bit(letter)) {
            return (0..TIERS)
                .for_each(|tier| self.by_letter.narrow(letter_set(bit, tier), 1 << tier, tiers));
        }
        // Every posting is within this length, so the loop has no bounds check.
        let mut allowed = [0; SEGMENT_STORIES];
        for (word, fit) in words.holding(pattern) {
            let by_field = Field::ALL.map(|field| fit.tiers(field));
            for posting in self.postings(word) {
                allowed[usize::from(posting / 2)] |= by_field[usize::from(posting % 2)];
            }
        }
        tiers.iter_mut().zip(&allowed).for_each(|(story, allowed)| *story &= allowed);
    }

    /// Rules out most of the stories in which one spaceless letter does not follow the other.
    pub fn narrow_to_pair(&self, words: &Vocabulary, first: &Pattern, second: &Pattern, tiers: &mut [u8]) {
        match words.number(first.folded()).zip(words.number(second.folded())) {
            Some((first, second)) => self.by_pair.narrow(pair_set(first, second), ALL_TIERS, tiers),
            None => tiers.fill(0),
        }
    }

    /// The words that may be within `edits` of `folded`, going by their letters, and how many fields hold each.
    pub fn words_like<'a>(
        &'a self,
        words: &'a Vocabulary,
        folded: &str,
        edits: usize,
    ) -> impl Iterator<Item = (&'a str, usize)> {
        let wanted = folded.chars().filter_map(|letter| self.bit(letter)).fold(0, |all, bit| all | bit);
        let are_few = move |letters: u32| letters.count_ones() as usize <= edits;
        (self.word_letters.iter().enumerate())
            .filter(move |(_, own)| are_few(wanted & !*own) && are_few(*own & !wanted))
            .map(|(word, _)| (Entry::new(words.get(word)).text(), self.postings(word).len()))
    }

    #[inline]
    fn postings(&self, word: usize) -> &[u16] {
        &self.postings[self.starts[word] as usize..self.starts[word + 1] as usize]
    }

    fn bit(&self, letter: char) -> Option<u32> {
        self.alphabet.get(letter as usize).copied().filter(|bit| *bit != 0)
    }
}

/// The set of the lowest of `letters`.
#[inline]
fn letter_set(letters: u32, tier: usize) -> usize {
    letters.trailing_zeros() as usize * TIERS + tier
}

/// Fibonacci hashing.
fn pair_set(first: u16, second: u16) -> usize {
    let pair = u64::from(first) << 32 | u64::from(second);
    (pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - PAIR_BUCKETS.ilog2())) as usize
}
