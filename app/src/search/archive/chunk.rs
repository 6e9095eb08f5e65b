//! One chunk of the archive. `[x]` is a length and then `x`.
//!
//! ```text
//! chunk   = "IWA1" [edition] number chunks stories words entries [lengths] [rooms] [folded] [written] story*
//! lengths = for each new word, its length in `folded` and in `written`
//! rooms   = for each new word, the entries that it needs in the index
//! folded  = each new word as it is searched, and a line feed
//! written = each new word as it is shown, or nothing if that is the same
//! story   = [ [ [id] words-in-title section date language ] word* ]
//! ```

use std::ops::Range;

use memchr::memmem::Finder;

use super::numbers::Reader;

pub const MAGIC: &[u8] = b"IWA1";

/// The most that a header may claim, since memory is reserved on its word.
const LIMITS: Totals = Totals { chunks: 1 << 14, stories: 1 << 20, words: 1 << 25, entries: 1 << 27 };

/// The size of a whole archive.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    pub chunks: usize,
    pub stories: usize,
    pub words: usize,
    /// In its index.
    pub entries: usize,
}

#[derive(Debug)]
pub struct Header {
    pub edition: String,
    pub number: usize,
    pub totals: Totals,
}

impl Header {
    /// The header, and the bytes after it.
    pub fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let mut reader = Reader(bytes.strip_prefix(MAGIC)?);
        let edition = str::from_utf8(reader.part()?).ok()?.to_owned();
        let mut up_to = |limit| reader.next().filter(|number| *number <= limit);
        let number = up_to(LIMITS.chunks)?;
        let totals = Totals {
            chunks: up_to(LIMITS.chunks)?,
            stories: up_to(LIMITS.stories)?,
            words: up_to(LIMITS.words)?,
            entries: up_to(LIMITS.entries)?,
        };
        (number < totals.chunks).then_some((Self { edition, number, totals }, reader.rest()))
    }
}

/// Its methods take words and stories by their numbers in the whole archive, which must be in its ranges.
#[derive(Debug)]
pub struct Chunk {
    pub header: Header,
    pub words: Range<usize>,
    pub stories: Range<usize>,
    /// The index entries of this chunk and all before it.
    entries: usize,
    bytes: Vec<u8>,
    rooms: Range<usize>,
    // Where in `bytes` each word or story starts, and then where the last one ends.
    folded_starts: Vec<u32>,
    written_starts: Vec<u32>,
    story_starts: Vec<u32>,
}

impl Chunk {
    pub fn read(bytes: Vec<u8>, previous: Option<&Self>) -> Option<Self> {
        let (header, body) = Header::read(&bytes)?;
        let mut reader = Reader(body);
        let mut part = || {
            let length = reader.part()?.len();
            let end = bytes.len() - reader.rest().len();
            Some(end - length..end)
        };
        let (lengths, rooms, folded, written) = (part()?, part()?, part()?, part()?);

        let (mut folded_starts, mut written_starts) = (vec![folded.start as u32], vec![written.start as u32]);
        let (mut folded_end, mut written_end) = (folded.start, written.start);
        let mut entries = previous.map_or(0, |chunk| chunk.entries);
        let mut lengths = Reader(&bytes[lengths]);
        for room in Reader(&bytes[rooms.clone()]) {
            folded_end += lengths.next()? + 1;
            written_end += lengths.next()?;
            entries += room;
            if folded_end > folded.end || written_end > written.end || entries > header.totals.entries {
                return None;
            }
            folded_starts.push(folded_end as u32);
            written_starts.push(written_end as u32);
        }

        let mut story_starts = vec![written.end as u32];
        while !reader.rest().is_empty() {
            reader.part()?;
            story_starts.push((bytes.len() - reader.rest().len()) as u32);
        }
        [&mut folded_starts, &mut written_starts, &mut story_starts].into_iter().for_each(Vec::shrink_to_fit);

        let (first_word, first_story) = previous.map_or((0, 0), |chunk| (chunk.words.end, chunk.stories.end));
        let words = first_word..first_word + folded_starts.len() - 1;
        let stories = first_story..first_story + story_starts.len() - 1;
        let chunk = Self {
            header,
            words,
            stories,
            entries,
            bytes,
            rooms,
            folded_starts,
            written_starts,
            story_starts,
        };
        chunk.follows(previous).then_some(chunk)
    }

    fn follows(&self, previous: Option<&Self>) -> bool {
        let Header { edition, number, totals } = &self.header;
        let is_next = previous.map_or(*number == 0, |Self { header, .. }| {
            header.edition == *edition && header.totals == *totals && header.number + 1 == *number
        });
        let is_last = number + 1 == totals.chunks;
        let fits = |count: usize, total| if is_last { count == total } else { count <= total };
        is_next && fits(self.words.end, totals.words) && fits(self.stories.end, totals.stories)
    }

    pub fn rooms(&self) -> Reader<'_> {
        Reader(&self.bytes[self.rooms.clone()])
    }

    pub fn folded(&self, word: usize) -> &[u8] {
        let line = self.piece(&self.folded_starts, word - self.words.start);
        &line[..line.len() - 1]
    }

    pub fn written(&self, word: usize) -> &[u8] {
        match self.piece(&self.written_starts, word - self.words.start) {
            [] => self.folded(word),
            written => written,
        }
    }

    pub fn first_word_holding(&self, wanted: &Finder, words: Range<usize>) -> Option<usize> {
        let starts = &self.folded_starts[words.start - self.words.start..=words.end - self.words.start];
        let (start, end) = (starts[0] as usize, starts[words.len()] as usize);
        let at = (start + wanted.find(&self.bytes[start..end])?) as u32;
        // Common letters are found a few words on, so the search for the word starts near.
        let mut reach = 4;
        while starts.get(reach).is_some_and(|start| *start <= at) {
            reach *= 4;
        }
        Some(words.start + starts[..reach.min(starts.len())].partition_point(|start| *start <= at) - 1)
    }

    /// The words of a story's title, then of its summary.
    pub fn text(&self, story: usize) -> Reader<'_> {
        self.story(story).map(|(_, text)| text).unwrap_or_default()
    }

    /// A story's id, and the numbers after it.
    pub fn labels(&self, story: usize) -> Option<(&str, Reader<'_>)> {
        let (mut labels, _) = self.story(story)?;
        Some((str::from_utf8(labels.part()?).ok()?, labels))
    }

    fn story(&self, story: usize) -> Option<(Reader<'_>, Reader<'_>)> {
        let mut reader = Reader(Reader(self.piece(&self.story_starts, story - self.stories.start)).part()?);
        Some((Reader(reader.part()?), reader))
    }

    fn piece(&self, starts: &[u32], place: usize) -> &[u8] {
        &self.bytes[starts[place] as usize..starts[place + 1] as usize]
    }
}
