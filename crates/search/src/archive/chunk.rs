//! One chunk of the archive, as it is sent. `[x]` is a 32-bit length and then `x`.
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

use crate::index::SEGMENT_STORIES;
use crate::text::SEPARATOR;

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
/// The columns whose numbers are those of labels.
pub const LABELS: [Column; 4] = [Column::Section, Column::Date, Column::Language, Column::Revision];

/// The number of an entry of the vocabulary, and two flags.
#[derive(Clone, Copy)]
pub struct Token(pub u16);

impl Token {
    pub const ENTRIES: u16 = 1 << 14;
    pub const CAPITAL: u16 = 1 << 14;
    pub const JOINED: u16 = 1 << 15;
    /// How many tokens can stand for one entry.
    pub const VARIANTS: usize = 4;

    #[inline]
    pub fn entry(self) -> usize {
        usize::from(self.0 % Self::ENTRIES)
    }

    /// Its flags, as a number below `VARIANTS`.
    #[inline]
    pub fn variant(self) -> usize {
        usize::from(self.0 / Self::ENTRIES)
    }

    #[inline]
    pub fn has(self, flag: u16) -> bool {
        self.0 & flag != 0
    }
}

pub struct Chunk<'a> {
    pub vocabulary: Vec<&'a [u8]>,
    pub spellings: Vec<&'a [u8]>,
    pub ids: &'a [u8],
    pub labels: Vec<&'a [u8]>,
    columns: &'a [[u8; 2]],
    low: &'a [u8],
    high: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// Checks every number, so that nothing read later is out of range, and that it fits an empty segment.
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let mut rest = bytes.strip_prefix(MAGIC)?;
        let mut part = || {
            let (length, after) = rest.split_first_chunk()?;
            let part;
            (part, rest) = after.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            Some(part)
        };
        let chunk = Self {
            vocabulary: items(part()?, SEPARATOR).collect(),
            spellings: items(part()?, END).collect(),
            ids: part()?,
            labels: items(part()?, END).collect(),
            columns: part()?.as_chunks().0,
            low: part()?,
            high: part()?,
        };
        let cells = |column| chunk.column(column).map(usize::from);
        let tokens: usize = cells(Column::TitleTokens).chain(cells(Column::SummaryTokens)).sum();
        let entries_used = chunk.tokens().fold(0, |most, token| most.max(token.entry() + 1));
        let is_sound = chunk.stories() <= SEGMENT_STORIES
            && items(chunk.ids, END).count() == chunk.stories()
            && [chunk.low.len(), chunk.high.len()] == [tokens; 2]
            && (entries_used..Token::ENTRIES.into()).contains(&chunk.vocabulary.len())
            && chunk.labels.len() <= u16::MAX.into()
            && LABELS.into_iter().flat_map(cells).all(|label| label < chunk.labels.len());
        is_sound.then_some(chunk)
    }

    pub fn stories(&self) -> usize {
        self.columns.len() / COLUMNS
    }

    /// Its number for each story.
    pub fn column(&self, column: Column) -> impl Iterator<Item = u16> {
        let cells = &self.columns[column as usize * self.stories()..][..self.stories()];
        cells.iter().copied().map(u16::from_le_bytes)
    }

    /// Those of each title and summary, in turn.
    #[inline]
    pub fn tokens(&self) -> impl Iterator<Item = Token> {
        self.low.iter().zip(self.high).map(|(low, high)| Token(u16::from_le_bytes([*low, *high])))
    }
}

/// The items of a list in which each is followed by `end`.
pub fn items(list: &[u8], end: u8) -> impl Iterator<Item = &[u8]> {
    list.split_inclusive(move |byte| *byte == end).map(|item| &item[..item.len() - 1])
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
