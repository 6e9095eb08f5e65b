//! From words to the stories that hold them.
//!
//! The index is a few segments, each of many chunks, so a query reads a few vocabularies and not hundreds.
//! Chunks are only ever appended, to the last segment.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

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
    /// The first 32 letters seen, which are the common ones. Each is in too many words to look them all up.
    alphabet: Vec<char>,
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
                    if postings.last() != Some(&posting) {
                        postings.push(posting);
                    }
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
            pattern.find_entries(&self.vocabulary.entries, |word, fit| {
                let by_field = Field::ALL.map(|field| fit.tiers(field));
                for posting in &self.postings[word] {
                    allowed[usize::from(posting / 2)] |= by_field[usize::from(posting % 2)];
                }
            });
        }
        tiers.iter_mut().zip(allowed).for_each(|(story, allowed)| *story &= allowed);
    }

    /// Rules out most of the stories in which one spaceless letter does not follow the other.
    pub fn narrow_to_pair(&self, first: &Pattern, second: &Pattern, tiers: &mut [u8]) {
        let words = self.vocabulary.find(first.folded()).zip(self.vocabulary.find(second.folded()));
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
        self.alphabet.iter().position(|own| *own == letter).map(|place| 1 << place)
    }

    #[inline]
    fn add_word(&mut self, entry: &[u8]) -> usize {
        self.vocabulary.find(entry).unwrap_or_else(|| {
            let letters = self.add_letters(Entry::new(entry));
            self.word_letters.push(letters);
            self.postings.push(Vec::new());
            self.vocabulary.push(entry)
        })
    }

    fn add_letters(&mut self, entry: Entry) -> Letters {
        let mut letters = Letters::default();
        for (at, letter) in entry.text().char_indices() {
            let has_room = self.alphabet.len() < u32::BITS as usize;
            if has_room && letter.is_alphabetic() && !is_spaceless(letter) && self.bit(letter).is_none() {
                self.alphabet.push(letter);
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

/// Fibonacci hashing.
fn bucket(first: usize, second: usize) -> usize {
    let pair = (first as u64) << 32 | second as u64;
    (pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - PAIR_BUCKETS.ilog2())) as usize
}

/// Distinct entries in one run of bytes, which can be searched with SIMD.
#[derive(Clone)]
struct Vocabulary {
    entries: Vec<u8>,
    /// Where each entry starts, and then where the next one will.
    starts: Vec<u32>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            starts: vec![0],
            numbers: HashTable::new(),
            hasher: RandomState::default(),
        }
    }
}

impl Vocabulary {
    #[inline]
    fn get(&self, number: usize) -> &[u8] {
        &self.entries[self.starts[number] as usize..self.starts[number + 1] as usize - 1]
    }

    #[inline]
    fn find(&self, entry: &[u8]) -> Option<usize> {
        let is_it = |number: &u32| self.get(*number as usize) == entry;
        self.numbers.find(self.hasher.hash_one(entry), is_it).map(|number| *number as usize)
    }

    fn push(&mut self, entry: &[u8]) -> usize {
        let number = self.numbers.len();
        self.entries.extend_from_slice(entry);
        self.entries.push(SEPARATOR);
        self.starts.push(self.entries.len() as u32);
        let mut numbers = std::mem::take(&mut self.numbers);
        let hash = |number: &u32| self.hasher.hash_one(self.get(*number as usize));
        numbers.insert_unique(self.hasher.hash_one(entry), number as u32, hash);
        self.numbers = numbers;
        number
    }
}
