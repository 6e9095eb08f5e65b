//! Finds the tiers of every story: first from each segment of the index, then chunk by chunk, newest first.
//! A chunk is scanned for what the index cannot say: the order of words, or anything if it is not yet indexed.

use std::sync::Arc;

use super::matches::Found;
use super::scan::scan;
use crate::archive::{Loaded, Place};
use crate::index::Segment;
use crate::query::Pattern;
use crate::rank::{ALL_TIERS, any_match};
use crate::{Archive, Query, Request};

/// In bytes of a chunk to scan. Counting one story's match takes about as long as one byte.
const WORK_PER_STEP: usize = 64 * 1024;

pub struct Filter {
    query: Query,
    /// Each term's patterns, by their positions.
    patterns: Vec<(usize, usize)>,
    segments: Vec<Arc<Segment>>,
    /// The tiers of the stories of each segment that has been begun.
    by_segment: Vec<Vec<u8>>,
    /// How many patterns have narrowed the last of those.
    patterns_done: usize,
    /// The next one last.
    chunks: Vec<Loaded>,
    /// The tiers of the next chunk's stories, and how many terms have narrowed them.
    tiers: Vec<u8>,
    terms_done: usize,
    pub found: Found,
}

impl Filter {
    pub fn new(request: &Request, archive: &Archive) -> Self {
        let query = Query::new(&request.text);
        let terms = query.terms.iter().enumerate();
        let patterns: Vec<_> =
            terms.flat_map(|(n, term)| (0..term.len()).map(move |place| (n, place))).collect();
        let mut chunks: Vec<Loaded> = archive.loaded().cloned().collect();
        chunks.reverse();
        Self {
            query,
            patterns_done: patterns.len(),
            patterns,
            segments: archive.segments.clone(),
            by_segment: Vec::new(),
            chunks,
            tiers: Vec::new(),
            terms_done: 0,
            found: Found::new(request),
        }
    }

    /// Returns whether more is left.
    pub fn step(&mut self) -> bool {
        if let Some(&(term, place)) = self.patterns.get(self.patterns_done) {
            self.look_up(term, place);
        } else if let Some(segment) = self.segments.get(self.by_segment.len()) {
            self.by_segment.push(vec![ALL_TIERS; segment.stories()]);
            self.patterns_done = 0;
        } else {
            let mut work = 0;
            while work < WORK_PER_STEP {
                let Some(done) = self.advance_chunk() else { return false };
                work += done;
            }
        }
        true
    }

    fn look_up(&mut self, term: usize, place: usize) {
        let number = self.by_segment.len() - 1;
        let (segment, tiers) = (&self.segments[number], &mut self.by_segment[number]);
        let patterns = &self.query.terms[term][..=place];
        segment.narrow(&patterns[place], tiers);
        if let [.., first @ Pattern { is_spaceless: true, .. }, second] = patterns
            && second.is_spaceless
            && second.is_joined
        {
            segment.narrow_to_pair(first, second, tiers);
        }
        self.patterns_done = if any_match(tiers) { self.patterns_done + 1 } else { self.patterns.len() };
    }

    /// Scans the next chunk for one term, or records its matches. Returns the work that took.
    fn advance_chunk(&mut self) -> Option<usize> {
        let Loaded { chunk, place } = self.chunks.last()?;
        if self.terms_done == 0 {
            self.tiers.clear();
            match *place {
                Some(Place { segment, first }) => {
                    self.tiers.extend_from_slice(&self.by_segment[segment][first..][..chunk.stories()]);
                }
                None => self.tiers.resize(chunk.stories(), ALL_TIERS),
            }
        }
        if any_match(&self.tiers) {
            while let Some(term) = self.query.terms.get(self.terms_done) {
                self.terms_done += 1;
                if place.is_none() || term.len() > 1 {
                    scan(chunk, term, &mut self.tiers);
                    return Some(chunk.bytes().len());
                }
            }
            self.found.add(chunk, &self.tiers);
        }
        self.chunks.pop();
        self.terms_done = 0;
        Some(self.tiers.len())
    }
}
