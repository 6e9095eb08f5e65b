//! Every story's card, in the form that is sent to the browser and searched there.
//!
//! Text is a run of numbers, each a word of one vocabulary. The archive comes in chunks, newest stories first,
//! and each chunk brings the words that no earlier one had. A chunk is searched as it arrives, unparsed.

mod chunk;
#[cfg(not(target_arch = "wasm32"))]
mod encode;
mod numbers;

pub(super) use self::chunk::Chunk;
pub use self::chunk::{Header, Totals};
#[cfg(not(target_arch = "wasm32"))]
pub use self::encode::{FIRST_CHUNK_BYTES, encode};
use crate::card::Card;

/// The bytes are not the next chunk of this archive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damaged;

pub fn chunk_path(edition: &str, number: usize) -> String {
    ["/archive/", edition, "/", &number.to_string()].concat()
}

/// The chunks that have been loaded.
#[derive(Debug, Default)]
pub struct Archive {
    chunks: Vec<Chunk>,
}

impl Archive {
    /// Adds the next chunk. If it is damaged, nothing changes.
    pub fn add(&mut self, bytes: Vec<u8>) -> Result<(), Damaged> {
        let chunk = Chunk::read(bytes, self.chunks.last()).ok_or(Damaged)?;
        self.chunks.push(chunk);
        Ok(())
    }

    pub fn chunks(&self) -> usize {
        self.chunks.len()
    }

    pub fn stories(&self) -> usize {
        self.chunks.last().map_or(0, |chunk| chunk.stories.end)
    }

    /// The size of the whole archive, once its first chunk is here.
    pub fn totals(&self) -> Totals {
        self.chunks.first().map(|chunk| chunk.header.totals).unwrap_or_default()
    }

    pub fn is_complete(&self) -> bool {
        !self.chunks.is_empty() && self.chunks.len() == self.totals().chunks
    }

    pub fn id(&self, story: usize) -> Option<&str> {
        Some(self.chunk_with_story(story)?.labels(story)?.0)
    }

    pub fn card(&self, story: usize) -> Option<Card<'_>> {
        let chunk = self.chunk_with_story(story)?;
        let (id, mut labels) = chunk.labels(story)?;
        let mut text = chunk.text(story);
        let title_words = labels.next()?;
        Some(Card {
            id: id.into(),
            title: self.spell(&mut text, title_words)?.into(),
            summary: self.spell(&mut text, usize::MAX)?.into(),
            section: self.spell(&mut labels, 1)?.into(),
            date: self.spell(&mut labels, 1)?.into(),
            language: self.spell(&mut labels, 1)?.into(),
        })
    }

    pub(super) fn words(&self) -> usize {
        self.chunks.last().map_or(0, |chunk| chunk.words.end)
    }

    pub(super) fn folded(&self, word: usize) -> &[u8] {
        self.chunk_with_word(word).map_or(&[], |chunk| chunk.folded(word))
    }

    pub(super) fn chunk_with_story(&self, story: usize) -> Option<&Chunk> {
        self.chunks.get(self.chunks.partition_point(|chunk| chunk.stories.end <= story))
    }

    pub(super) fn chunk_with_word(&self, word: usize) -> Option<&Chunk> {
        self.chunks.get(self.chunks.partition_point(|chunk| chunk.words.end <= word))
    }

    fn spell(&self, words: &mut numbers::Reader, most: usize) -> Option<String> {
        let mut text = Vec::with_capacity(words.rest().len().min(most.saturating_mul(2)) * 4);
        for word in words.take(most) {
            text.extend_from_slice(self.chunk_with_word(word)?.written(word));
            text.push(b' ');
        }
        text.pop();
        String::from_utf8(text).ok()
    }
}
