//! The stories of many chunks, with one dictionary and one index.
//!
//! A query so reads a few vocabularies and not hundreds, and a common word is not kept once for each chunk.

mod dictionary;
mod rows;
mod vocabulary;

use std::ops::Range;
use std::sync::Arc;

pub use self::dictionary::Dictionary;
pub use self::rows::Rows;
pub use self::vocabulary::Vocabulary;
use crate::archive::chunk::Chunk;
use crate::index::{Builder, Index, SEGMENT_STORIES};
use crate::rank::ALL_TIERS;

#[derive(Clone, Default)]
pub struct Segment {
    pub dictionary: Arc<Dictionary>,
    /// Their stories are numbered in this order.
    pub chunks: Vec<Arc<Rows>>,
    /// Each story's, in one run, since every search counts them.
    pub sections: Vec<u16>,
    /// It is dropped whenever a chunk comes or goes.
    pub index: Option<Arc<Index>>,
}

impl Segment {
    pub fn stories(&self) -> usize {
        self.sections.len()
    }

    pub fn has_room_for(&self, chunk: &Chunk) -> bool {
        self.stories() + chunk.stories() <= SEGMENT_STORIES && self.dictionary.has_room_for(chunk)
    }

    /// Puts a chunk in the terms of this segment's dictionary.
    pub fn translate(&mut self, chunk: &Chunk) -> Arc<Rows> {
        // Copies the dictionary if a search or an older edition still reads it.
        Arc::new(Rows::new(chunk, Arc::make_mut(&mut self.dictionary)))
    }

    /// Returns the numbers that its stories get.
    pub fn push(&mut self, rows: &Arc<Rows>) -> Range<usize> {
        let first = self.stories();
        self.sections.extend(rows.sections());
        self.chunks.push(Arc::clone(rows));
        self.index = None;
        first..self.stories()
    }

    /// Takes one step towards its index. `builder` holds the work between steps.
    pub fn index_step(self: &mut Arc<Self>, builder: &mut Option<Builder>) {
        if !builder.get_or_insert_with(|| Builder::new(self)).step(self) {
            Arc::make_mut(self).index = builder.take().map(|builder| Arc::new(builder.finish()));
        }
    }

    /// One with the same dictionary and no stories.
    pub fn emptied(&self) -> Self {
        Self { dictionary: Arc::clone(&self.dictionary), ..Self::default() }
    }

    /// Every tier for each story. Zeros pad it to a whole number of a bitset's bytes.
    pub fn all_tiers(&self) -> Vec<u8> {
        let mut tiers = vec![0; self.stories().next_multiple_of(8)];
        tiers[..self.stories()].fill(ALL_TIERS);
        tiers
    }
}
