//! The stories that an archive holds: their segments, and their order. A clone is cheap, and never changes.

use std::ops::Range;
use std::sync::Arc;

use super::chunk::Chunk;
use crate::segment::{Rows, Segment};

#[derive(Clone, Default)]
pub struct Contents {
    /// One for each chunk of the manifest.
    pub chunks: Arc<Vec<Option<Loaded>>>,
    pub segments: Vec<Arc<Segment>>,
}

#[derive(Clone)]
pub struct Loaded {
    pub rows: Arc<Rows>,
    pub segment: usize,
    /// The numbers of its stories in the segment.
    pub stories: Range<usize>,
}

impl Contents {
    /// Puts the manifest's chunk of this number in the first segment that has room.
    pub fn load(&mut self, number: usize, chunk: &Chunk) {
        let segment =
            self.segments.iter().position(|segment| segment.has_room_for(chunk)).unwrap_or_else(|| {
                self.segments.push(Arc::default());
                self.segments.len() - 1
            });
        let target = Arc::make_mut(&mut self.segments[segment]);
        let rows = target.translate(chunk);
        let stories = target.push(&rows);
        Arc::make_mut(&mut self.chunks)[number] = Some(Loaded { rows, segment, stories });
    }

    /// Keeps only `chunks`, in their order. A segment that loses none keeps its index.
    pub fn keep(self, mut chunks: Vec<Option<Loaded>>) -> Self {
        let mut by_segment: Vec<Vec<&mut Loaded>> = self.segments.iter().map(|_| Vec::new()).collect();
        chunks.iter_mut().flatten().for_each(|loaded| by_segment[loaded.segment].push(loaded));
        let mut segments = Vec::new();
        for (mut segment, mut kept) in
            self.segments.into_iter().zip(by_segment).filter(|(_, kept)| !kept.is_empty())
        {
            if kept.len() < segment.chunks.len() {
                let mut smaller = segment.emptied();
                kept.iter_mut().for_each(|loaded| loaded.stories = smaller.push(&loaded.rows));
                segment = Arc::new(smaller);
            }
            kept.iter_mut().for_each(|loaded| loaded.segment = segments.len());
            segments.push(segment);
        }
        Self { chunks: Arc::new(chunks), segments }
    }

    pub fn is_indexed(&self) -> bool {
        self.segments.iter().all(|segment| segment.index.is_some())
    }
}
