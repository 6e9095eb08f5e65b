//! From words to the stories that hold them.
//!
//! The index is a few segments, each of many chunks, so a query reads a few vocabularies and not hundreds.
//! Chunks are only ever appended, to the last segment.

mod vocabulary;

use self::vocabulary::Vocabulary;
use crate::archive::chunk::Chunk;
use crate::query::Pattern;
use crate::rank::{ALL_TIERS, Field, Fit, TIERS};
use crate::text::{Entry, SEPARATOR, is_spaceless};

/// A posting is 16 bits: a story's number in its segment, and a field.
pub const SEGMENT_STORIES: usize = 1 << 15;
const PAIR_BUCKETS: usize = 1024;

/// For each [`Fit`], the letters of a segment's alphabet that fit a word at least so well.
type Letters = [u32; Fit::ALL.len()];

#[derive(Clone, Default)]
pub struct Segment {
    vocabulary: Vocabulary,
    /// For each word.
    postings: Vec<Vec<u16>>,
    /// By code point, a bit for each of the first 32 letters seen. Those are in too many words to look them all up.
    alphabet: Vec<u32>,
    alphabet_len: u32,
    word_letters: Vec<Letters>,
    /// For each tier and story, the letters that would put it there.
    story_letters: [Vec<u32>; TIERS],
    /// For each hash of two joined words, a bit for each story. Single letters of Thai or kana rule out too few.
    pairs: Vec<Vec<u8>>,
}

impl Segment {
    pub fn stories(&self) -> usize {
        self.story_letters[0].len()
    }

    pub fn has_room_for(&self, chunk: &Chunk) -> bool {
        self.stories() + chunk.stories() <= SEGMENT_STORIES
    }

    pub fn add(&mut self, chunk: &Chunk) {
        let entries = chunk.vocabulary().split(|byte| *byte == SEPARATOR).take(chunk.entries());
        let mut words = Vec::with_capacity(chunk.entries());
        words.extend(entries.map(|entry| self.add_word(entry)));
        for story in 0..chunk.stories() {
            let number = self.stories();
            let mut by_tier = [0; TIERS];
            for field in Field::ALL {
                let posting = (number * 2 + field as usize) as u16;
                let (mut letters, mut before) = (Letters::default(), 0);
                for token in chunk.words(story, field) {
                    let word = words[token.entry()];
                    let postings = &mut self.postings[word];
                    // Without a branch, since a repeated word cannot be predicted.
                    let is_repeat = postings.last() == Some(&posting);
                    postings.push(posting);
                    postings.truncate(postings.len() - usize::from(is_repeat));
                    letters.iter_mut().zip(self.word_letters[word]).for_each(|(all, own)| *all |= own);
                    if token.is_joined() {
                        self.add_pair(before, word, number);
                    }
                    before = word;
                }
                for (fit, letters) in Fit::ALL.into_iter().zip(letters) {
                    (0..TIERS)
                        .filter(|tier| fit.tiers(field) >> tier & 1 == 1)
                        .for_each(|tier| by_tier[tier] |= letters);
                }
            }
            self.story_letters.iter_mut().zip(by_tier).for_each(|(column, letters)| column.push(letters));
        }
    }

    /// Gives back the room that was kept for more stories.
    pub fn shrink_to_fit(&mut self) {
        self.postings.iter_mut().for_each(Vec::shrink_to_fit);
        self.postings.shrink_to_fit();
        self.word_letters.shrink_to_fit();
    }

    /// Narrows each story's tiers to those that `pattern` allows.
    pub fn narrow(&self, pattern: &Pattern, tiers: &mut [u8]) {
        let mut allowed = vec![0; self.stories()];
        if let Some(bit) = pattern.letter().and_then(|letter| self.bit(letter)) {
            for (tier, column) in self.story_letters.iter().enumerate() {
                for (story, letters) in allowed.iter_mut().zip(column) {
                    *story |= if letters & bit == 0 { 0 } else { 1 << tier };
                }
            }
        } else {
            for (word, fit) in self.vocabulary.holding(pattern) {
                let by_field = Field::ALL.map(|field| fit.tiers(field));
                for posting in &self.postings[word] {
                    allowed[usize::from(posting / 2)] |= by_field[usize::from(posting % 2)];
                }
            }
        }
        tiers.iter_mut().zip(allowed).for_each(|(story, allowed)| *story &= allowed);
    }

    /// Rules out most of the stories in which one spaceless letter does not follow the other.
    pub fn narrow_to_pair(&self, first: &Pattern, second: &Pattern, tiers: &mut [u8]) {
        let words = self.vocabulary.number(first.folded()).zip(self.vocabulary.number(second.folded()));
        let bits = words.and_then(|(first, second)| self.pairs.get(bucket(first, second)));
        let bits = bits.into_iter().flatten().chain(std::iter::repeat(&0));
        for (stories, bits) in tiers.chunks_mut(8).zip(bits) {
            stories.iter_mut().zip(0..8).for_each(|(story, bit)| *story &= (bits >> bit & 1) * ALL_TIERS);
        }
    }

    /// The words that may be within `edits` of `folded`, going by their letters, with their stories.
    pub fn words_like(
        &self,
        folded: &str,
        edits: usize,
    ) -> impl Iterator<Item = (&str, impl Iterator<Item = usize>)> {
        let wanted = folded.chars().filter_map(|letter| self.bit(letter)).fold(0, |all, bit| all | bit);
        let are_few = move |letters: u32| letters.count_ones() as usize <= edits;
        (self.word_letters.iter().map(|letters| letters[Fit::Inside as usize]).enumerate())
            .filter(move |(_, own)| are_few(wanted & !own) && are_few(own & !wanted))
            .map(|(word, _)| {
                let stories = self.postings[word].iter().map(|posting| usize::from(posting / 2));
                (Entry::new(self.vocabulary.get(word)).text(), stories)
            })
    }

    fn bit(&self, letter: char) -> Option<u32> {
        self.alphabet.get(letter as usize).copied().filter(|bit| *bit != 0)
    }

    #[inline]
    fn add_word(&mut self, entry: &[u8]) -> usize {
        self.vocabulary.number(entry).unwrap_or_else(|| {
            let letters = self.add_letters(Entry::new(entry));
            self.word_letters.push(letters);
            self.postings.push(Vec::new());
            self.vocabulary.push(entry)
        })
    }

    fn add_letters(&mut self, entry: Entry) -> Letters {
        let mut letters = Letters::default();
        for (at, letter) in entry.text().char_indices() {
            if self.bit(letter).is_none() && self.alphabet_len < u32::BITS && has_alphabet(letter) {
                self.alphabet.resize(self.alphabet.len().max(letter as usize + 1), 0);
                self.alphabet[letter as usize] = 1 << self.alphabet_len;
                self.alphabet_len += 1;
            }
            let Some(bit) = self.bit(letter) else { continue };
            let fit = Fit::of(entry, at..at + letter.len_utf8());
            letters[..=fit as usize].iter_mut().for_each(|letters| *letters |= bit);
        }
        letters
    }

    fn add_pair(&mut self, first: usize, second: usize, story: usize) {
        self.pairs.resize(PAIR_BUCKETS, Vec::new());
        let bits = &mut self.pairs[bucket(first, second)];
        if bits.len() <= story / 8 {
            bits.resize((story / 8 + 1).next_power_of_two(), 0);
        }
        bits[story / 8] |= 1 << (story % 8);
    }
}

/// The alphabets in wide use end with the letters of Hangul.
fn has_alphabet(letter: char) -> bool {
    letter < '\u{1200}' && letter.is_alphabetic() && !is_spaceless(letter)
}

/// Fibonacci hashing.
fn bucket(first: usize, second: usize) -> usize {
    let pair = (first as u64) << 32 | second as u64;
    (pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - PAIR_BUCKETS.ilog2())) as usize
}
