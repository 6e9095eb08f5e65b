//! Builds a segment's index in short steps. Postings are counted first, so that they take one exact allocation.

use super::bitsets::Bitsets;
use super::{Index, PAIR_BUCKETS, letter_set, pair_set};
use crate::rank::{Field, Fit, TIERS};
use crate::segment::{Dictionary, Rows, Segment};
use crate::text::{Entry, is_spaceless};

const WORDS_PER_STEP: usize = 2048;

/// For each [`Fit`], the letters of the alphabet that fit a word at least so well.
type Letters = [u32; Fit::ALL.len()];

#[derive(Clone)]
pub struct Builder {
    index: Index,
    alphabet_len: u32,
    words: Vec<Word>,
    /// Of the segment's chunks.
    counted: Done,
    filled: Done,
}

#[derive(Clone, Copy, Default)]
struct Done {
    chunks: usize,
    stories: usize,
}

#[derive(Clone, Copy)]
struct Word {
    letters: Letters,
    last_posting: Option<u16>,
    /// How many postings it has so far. Once they are all counted, where those that are written end.
    end: u32,
}

impl Word {
    /// A word has one posting however often a field repeats it. There is no branch, as that cannot be predicted.
    #[inline]
    fn note(&mut self, posting: u16) {
        self.end += u32::from(self.last_posting.replace(posting) != Some(posting));
    }
}

impl Builder {
    pub fn new(segment: &Segment) -> Self {
        let words = segment.dictionary.words.len();
        let index = Index {
            postings: Vec::new(),
            starts: Vec::with_capacity(words + 1),
            alphabet: Vec::new(),
            word_letters: Vec::with_capacity(words),
            by_letter: Bitsets::new(u32::BITS as usize * TIERS, segment.stories()),
            by_pair: Bitsets::new(PAIR_BUCKETS, segment.stories()),
        };
        let (counted, filled) = Default::default();
        Self { index, alphabet_len: 0, words: Vec::with_capacity(words), counted, filled }
    }

    /// Takes the segment that it was made for, and returns whether more is left.
    pub fn step(&mut self, Segment { dictionary, chunks, .. }: &Segment) -> bool {
        if self.words.len() < dictionary.words.len() {
            for word in (self.words.len()..dictionary.words.len()).take(WORDS_PER_STEP) {
                self.add_word(Entry::new(dictionary.words.get(word)));
            }
        } else if let Some(rows) = chunks.get(self.counted.chunks) {
            self.count(rows, dictionary);
        } else if self.index.starts.is_empty() {
            self.allocate();
        } else if let Some(rows) = chunks.get(self.filled.chunks) {
            self.fill(rows, dictionary);
        }
        self.filled.chunks < chunks.len()
    }

    /// How many stories are in the index so far.
    pub fn stories(&self) -> usize {
        self.filled.stories
    }

    pub fn finish(self) -> Index {
        self.index
    }

    fn add_word(&mut self, entry: Entry) {
        let mut letters = Letters::default();
        for (at, letter) in entry.text().char_indices() {
            if self.index.bit(letter).is_none() && self.alphabet_len < u32::BITS && has_alphabet(letter) {
                let alphabet = &mut self.index.alphabet;
                alphabet.resize(alphabet.len().max(letter as usize + 1), 0);
                alphabet[letter as usize] = 1 << self.alphabet_len;
                self.alphabet_len += 1;
            }
            let Some(bit) = self.index.bit(letter) else { continue };
            let fit = Fit::of(entry, at..at + letter.len_utf8());
            letters[..=fit as usize].iter_mut().for_each(|letters| *letters |= bit);
        }
        self.index.word_letters.push(letters[Fit::Inside as usize]);
        self.words.push(Word { letters, last_posting: None, end: 0 });
    }

    fn count(&mut self, rows: &Rows, dictionary: &Dictionary) {
        for (text, posting) in rows.fields().flatten().zip(self.counted.stories * 2..) {
            dictionary
                .words_in(text)
                .for_each(|form| self.words[usize::from(form.word)].note(posting as u16));
        }
        self.counted.advance(rows);
    }

    fn allocate(&mut self) {
        let mut start = 0;
        for word in &mut self.words {
            self.index.starts.push(start);
            start += std::mem::replace(&mut word.end, start);
            word.last_posting = None;
        }
        self.index.starts.push(start);
        self.index.postings = vec![0; start as usize];
    }

    fn fill(&mut self, rows: &Rows, dictionary: &Dictionary) {
        for (fields, story) in rows.fields().zip(self.filled.stories..) {
            let mut by_tier = [0; TIERS];
            for (field, text) in Field::ALL.into_iter().zip(fields) {
                let posting = (story * 2 + field as usize) as u16;
                let (mut letters, mut before) = (Letters::default(), 0);
                for form in dictionary.words_in(text) {
                    let word = &mut self.words[usize::from(form.word)];
                    word.note(posting);
                    self.index.postings[word.end as usize - 1] = posting;
                    letters.iter_mut().zip(word.letters).for_each(|(all, own)| *all |= own);
                    if form.is_joined {
                        self.index.by_pair.insert(pair_set(before, form.word), story);
                    }
                    before = form.word;
                }
                for (fit, letters) in Fit::ALL.into_iter().zip(letters) {
                    (0..TIERS)
                        .filter(|tier| fit.tiers(field) >> tier & 1 == 1)
                        .for_each(|tier| by_tier[tier] |= letters);
                }
            }
            for (tier, mut letters) in by_tier.into_iter().enumerate() {
                while letters != 0 {
                    self.index.by_letter.insert(letter_set(letters, tier), story);
                    letters &= letters - 1;
                }
            }
        }
        self.filled.advance(rows);
    }
}

impl Done {
    fn advance(&mut self, rows: &Rows) {
        self.chunks += 1;
        self.stories += rows.stories();
    }
}

/// The alphabets in wide use end with the letters of Hangul.
fn has_alphabet(letter: char) -> bool {
    letter < '\u{1200}' && letter.is_alphabetic() && !is_spaceless(letter)
}
