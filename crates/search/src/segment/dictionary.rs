//! The words and labels that a segment's stories share.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::vocabulary::Vocabulary;
use crate::archive::chunk::{Chunk, Token, push_capitalised};
use crate::text::Entry;

/// The empty word, which is that of every gap.
const GAP: u16 = 0;

/// One way in which a word is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Form {
    pub word: u16,
    /// It runs on from the word before.
    pub is_joined: bool,
    is_capitalised: bool,
    /// Without one, it is written as it is folded.
    spelling: Option<u16>,
}

#[derive(Clone)]
pub struct Dictionary {
    /// Folded.
    pub words: Vocabulary,
    pub labels: Vocabulary,
    spellings: Vocabulary,
    forms: Vec<Form>,
    form_numbers: HashTable<u16>,
    hasher: RandomState,
}

impl Default for Dictionary {
    fn default() -> Self {
        let mut words = Vocabulary::default();
        words.intern(b"");
        Self {
            words,
            labels: Vocabulary::default(),
            spellings: Vocabulary::default(),
            forms: Vec::new(),
            form_numbers: HashTable::new(),
            hasher: RandomState::default(),
        }
    }
}

impl Dictionary {
    /// Whether numbers stay within 16 bits, even if all of the chunk is new.
    pub fn has_room_for(&self, chunk: &Chunk) -> bool {
        let forms = self.forms.len() + chunk.vocabulary.len() * Token::VARIANTS;
        forms.max(self.labels.len() + chunk.labels.len()) <= u16::MAX.into()
    }

    /// The chunk's text, as the number of each token's form.
    pub fn add_text(&mut self, chunk: &Chunk) -> Box<[u16]> {
        let mut known = vec![[None; Token::VARIANTS]; chunk.vocabulary.len()];
        let number = |token: Token| {
            *known[token.entry()][token.variant()].get_or_insert_with(|| self.add_form(chunk, token))
        };
        chunk.tokens().map(number).collect()
    }

    /// The forms of a text, without its gaps.
    #[inline]
    pub fn words_in(&self, text: &[u16]) -> impl Iterator<Item = &Form> + Clone {
        text.iter().map(|number| &self.forms[usize::from(*number)]).filter(|form| form.word != GAP)
    }

    pub fn label(&self, number: u16) -> &str {
        str::from_utf8(self.labels.get(number.into())).unwrap_or_default()
    }

    /// The text as it was written.
    pub fn spell(&self, text: &[u16]) -> String {
        let mut written = Vec::with_capacity(text.len() * 8);
        let mut follows_word = false;
        for form in text.iter().map(|number| self.forms[usize::from(*number)]) {
            let is_word = form.word != GAP;
            if is_word && follows_word && !form.is_joined {
                written.push(b' ');
            }
            follows_word = is_word;
            let word = match form.spelling {
                Some(spelling) => self.spellings.get(spelling.into()),
                None => Entry::new(self.words.get(form.word.into())).folded,
            };
            if form.is_capitalised {
                push_capitalised(&mut written, word);
            } else {
                written.extend_from_slice(word);
            }
        }
        String::from_utf8(written).unwrap_or_default()
    }

    fn add_form(&mut self, chunk: &Chunk, token: Token) -> u16 {
        let form = Form {
            word: self.words.intern(chunk.vocabulary[token.entry()]),
            is_joined: token.has(Token::JOINED),
            is_capitalised: token.has(Token::CAPITAL),
            spelling: chunk.spellings.get(token.entry()).map(|spelling| self.spellings.intern(spelling)),
        };
        let Self { forms, form_numbers, hasher, .. } = self;
        let entry = form_numbers.entry(
            hasher.hash_one(form),
            |number| forms[usize::from(*number)] == form,
            |number| hasher.hash_one(forms[usize::from(*number)]),
        );
        let push = || {
            forms.push(form);
            (forms.len() - 1) as u16
        };
        *entry.or_insert_with(push).get()
    }
}
