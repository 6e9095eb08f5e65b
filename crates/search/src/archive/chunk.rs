//! One chunk of the archive, which is searched as it came. `[x]` is a 32-bit length and then `x`.
//!
//! ```text
//! chunk      = "IWA2" [vocabulary] [spellings] [ids] [labels] [columns] [low] [high]
//! vocabulary = each entry and a space; first the gaps, which are empty, then the words that have a spelling
//! spellings  = how each gap and each of those words is written, and END
//! ids        = each story's id, and END
//! labels     = each section, date, language and revision, and END
//! columns    = for each `Column`, a 16-bit number for each story
//! low, high  = the two bytes of each `Token` of each title and summary; apart, they compress better
//! ```
//!
//! A gap is what stands between two words, where that is not the usual one space or nothing.

use std::ops::Range;

use memchr::memchr_iter;

use crate::Story;
use crate::index::SEGMENT_STORIES;
use crate::rank::Field;
use crate::text::{Entry, SEPARATOR};

pub const MAGIC: &[u8] = b"IWA2";
/// Never a part of UTF-8.
pub const END: u8 = 0xff;

#[derive(Clone, Copy)]
pub enum Column {
    TitleTokens,
    SummaryTokens,
    Section,
    Date,
    Language,
    Revision,
}

pub const COLUMNS: usize = 6;

/// The number of an entry of the vocabulary, and two flags.
#[derive(Clone, Copy)]
pub struct Token(pub u16);

impl Token {
    pub const ENTRIES: u16 = 1 << 14;
    pub const CAPITAL: u16 = 1 << 14;
    pub const JOINED: u16 = 1 << 15;

    #[inline]
    pub fn entry(self) -> usize {
        usize::from(self.0 % Self::ENTRIES)
    }

    #[inline]
    pub fn is_joined(self) -> bool {
        self.0 & Self::JOINED != 0
    }
}

pub struct Chunk {
    bytes: Vec<u8>,
    vocabulary: List<4>,
    spellings: List<2>,
    ids: List<8>,
    labels: List<1>,
    columns: Range<usize>,
    low: Range<usize>,
    high: Range<usize>,
    gaps: usize,
    /// The first token of each title and summary, and then the number of tokens.
    field_starts: Vec<u32>,
    /// What it was written from, if that was done here.
    #[cfg(feature = "encode")]
    pub sources: Vec<super::encode::Source>,
}

impl Chunk {
    /// Checks every number, so that nothing read later is out of range.
    pub fn read(bytes: Vec<u8>) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let mut part = || {
            let (length, after) = rest.split_first_chunk()?;
            let start = bytes.len() - after.len();
            rest = after.get(u32::from_le_bytes(*length) as usize..)?;
            Some(start..bytes.len() - rest.len())
        };
        let vocabulary = List::new(&bytes, part()?, SEPARATOR);
        let mut chunk = Self {
            gaps: bytes[vocabulary.range.clone()].iter().take_while(|byte| **byte == SEPARATOR).count(),
            vocabulary,
            spellings: List::new(&bytes, part()?, END),
            ids: List::new(&bytes, part()?, END),
            labels: List::new(&bytes, part()?, END),
            columns: part()?,
            low: part()?,
            high: part()?,
            field_starts: Vec::new(),
            bytes,
            #[cfg(feature = "encode")]
            sources: Vec::new(),
        };
        let stories = chunk.stories();
        if stories > SEGMENT_STORIES || chunk.columns.len() != stories * COLUMNS * 2 {
            return None;
        }
        let (mut starts, mut tokens) = (Vec::with_capacity(stories * 2 + 1), 0);
        for (title, summary) in
            chunk.column(Column::TitleTokens, 0).zip(chunk.column(Column::SummaryTokens, 0))
        {
            starts.extend([tokens as u32, (tokens + title) as u32]);
            tokens += title + summary;
        }
        starts.push(tokens as u32);
        chunk.field_starts = starts;
        let is_sound = [chunk.low.len(), chunk.high.len()] == [tokens; 2]
            && chunk.column(Column::Section, 0).all(|label| label < chunk.labels())
            && chunk.tokens(0..tokens).fold(0, |most, token| most.max(token.entry() + 1)) <= chunk.entries();
        is_sound.then_some(chunk)
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn stories(&self) -> usize {
        self.ids.len
    }

    pub fn vocabulary(&self) -> &[u8] {
        &self.bytes[self.vocabulary.range.clone()]
    }

    pub fn entries(&self) -> usize {
        self.vocabulary.len
    }

    pub fn labels(&self) -> usize {
        self.labels.len
    }

    pub fn label(&self, number: usize) -> &str {
        str::from_utf8(self.labels.get(&self.bytes, number).unwrap_or_default()).unwrap_or_default()
    }

    /// Its numbers, from the story `first` on.
    #[inline]
    pub fn column(&self, column: Column, first: usize) -> impl Iterator<Item = usize> {
        self.cells(column)[first..].iter().map(|cell| u16::from_le_bytes(*cell).into())
    }

    /// The tokens of a field, without its gaps.
    #[inline]
    pub fn words(&self, story: usize, field: Field) -> impl Iterator<Item = Token> + Clone {
        self.tokens(self.field(story, field)).filter(|token| token.entry() >= self.gaps)
    }

    pub fn story(&self, story: usize) -> Story {
        let label = |column| self.label(u16::from_le_bytes(self.cells(column)[story]).into());
        Story {
            id: String::from_utf8(self.ids.get(&self.bytes, story).unwrap_or_default().into())
                .unwrap_or_default(),
            title: self.spell(story, Field::Title),
            summary: self.spell(story, Field::Summary),
            section: label(Column::Section).into(),
            date: label(Column::Date).into(),
            language: label(Column::Language).into(),
            revision: label(Column::Revision).parse().unwrap_or_default(),
        }
    }

    fn spell(&self, story: usize, field: Field) -> String {
        let tokens = self.field(story, field);
        let mut text = Vec::with_capacity(tokens.len() * 8);
        let mut follows_word = false;
        for token in self.tokens(tokens) {
            let is_word = token.entry() >= self.gaps;
            if is_word && follows_word && !token.is_joined() {
                text.push(b' ');
            }
            follows_word = is_word;
            let folded = || Some(Entry::new(self.vocabulary.get(&self.bytes, token.entry())?).folded);
            let word = self.spellings.get(&self.bytes, token.entry()).or_else(folded).unwrap_or_default();
            match token.0 & Token::CAPITAL {
                0 => text.extend_from_slice(word),
                _ => push_capitalised(&mut text, word),
            }
        }
        String::from_utf8(text).unwrap_or_default()
    }

    #[inline]
    fn cells(&self, column: Column) -> &[[u8; 2]] {
        &self.bytes[self.columns.clone()].as_chunks().0[column as usize * self.stories()..][..self.stories()]
    }

    #[inline]
    fn field(&self, story: usize, field: Field) -> Range<usize> {
        let number = story * 2 + field as usize;
        self.field_starts[number] as usize..self.field_starts[number + 1] as usize
    }

    #[inline]
    fn tokens(&self, range: Range<usize>) -> impl Iterator<Item = Token> + Clone {
        let part = |part: &Range<usize>| &self.bytes[part.start + range.start..part.start + range.end];
        part(&self.low)
            .iter()
            .zip(part(&self.high))
            .map(|(low, high)| Token(u16::from_le_bytes([*low, *high])))
    }
}

/// Knows the plain alphabets of Latin, Greek and Cyrillic, whose capitals are 32 places before their small letters.
/// Any other word with a capital has a spelling.
pub fn push_capitalised(text: &mut Vec<u8>, word: &[u8]) {
    let word = str::from_utf8(word).unwrap_or_default();
    let mut letters = word.chars();
    if let Some(capital) = letters.next().and_then(|first| char::from_u32(u32::from(first).checked_sub(32)?))
    {
        text.extend_from_slice(capital.encode_utf8(&mut [0; 4]).as_bytes());
    }
    text.extend_from_slice(letters.as_str().as_bytes());
}

/// A part of a chunk whose items each end with one byte. A shorter `STRIDE` spends memory on quicker reads.
struct List<const STRIDE: usize> {
    range: Range<usize>,
    end: u8,
    len: usize,
    /// Where every `STRIDE`th item starts.
    starts: Vec<u32>,
}

impl<const STRIDE: usize> List<STRIDE> {
    fn new(bytes: &[u8], range: Range<usize>, end: u8) -> Self {
        let part = &bytes[range.clone()];
        let len = memchr_iter(end, part).count();
        // Without a branch, since items are too short for one to be predicted.
        let (mut starts, mut ended) = (vec![0; len / STRIDE + 2], STRIDE);
        for (at, byte) in part.iter().enumerate() {
            starts[ended / STRIDE] = at as u32 + 1;
            ended += usize::from(*byte == end);
        }
        Self { range, end, len, starts }
    }

    fn get<'a>(&self, bytes: &'a [u8], number: usize) -> Option<&'a [u8]> {
        let start = (number < self.len).then(|| self.starts[number / STRIDE])?;
        bytes[self.range.clone()][start as usize..].split(|byte| *byte == self.end).nth(number % STRIDE)
    }
}
