//! The answer to a search. It keeps a byte for each story of a chunk with a match, and spells only those asked for.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use memchr::memchr_iter;

use crate::archive::chunk::{Chunk, Column};
use crate::rank::{LAST_TIER, TIERS, any_match};
use crate::{Request, Sort, Story};

const MAX_SECTIONS: usize = 12;

#[derive(Clone)]
pub struct Matches(Arc<Answer>);

struct Answer {
    found: Found,
    sections: Vec<String>,
    suggestion: Option<String>,
    was_scanned: bool,
}

impl Matches {
    pub(super) fn new(mut found: Found, suggestion: Option<String>, was_scanned: bool) -> Self {
        // Only the first few are wanted, so each is put in its place.
        let mut best: Vec<(Reverse<usize>, String)> = Vec::new();
        for (section, count) in std::mem::take(&mut found.sections) {
            let new = (Reverse(count), section);
            best.insert(best.partition_point(|old| *old < new), new);
            best.truncate(MAX_SECTIONS);
        }
        let sections = best.into_iter().map(|(_, section)| section).collect();
        Self(Arc::new(Answer { found, sections, suggestion, was_scanned }))
    }

    pub fn total(&self) -> usize {
        self.0.found.total
    }

    /// In their final order. Ranks past the last match are left out.
    pub fn stories(&self, ranks: Range<usize>) -> Vec<Story> {
        self.0.found.stories(ranks)
    }

    /// The sections with the most matches before the request's own section narrowed them.
    pub fn sections(&self) -> Vec<String> {
        self.0.sections.clone()
    }

    /// If nothing matches in any section, a near spelling of the whole query that has a match.
    pub fn suggestion(&self) -> Option<&str> {
        self.0.suggestion.as_deref()
    }

    /// Whether some loaded story was not yet indexed.
    pub fn was_scanned(&self) -> bool {
        self.0.was_scanned
    }
}

impl fmt::Debug for Matches {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Matches").field("total", &self.total()).finish_non_exhaustive()
    }
}

/// The matches so far.
pub struct Found {
    sort: Sort,
    section: Option<String>,
    chunks: Vec<Ranked>,
    sections: HashMap<String, usize>,
    pub total: usize,
    pub is_in_any_section: bool,
}

struct Ranked {
    chunk: Arc<Chunk>,
    /// The bit of each story's best tier, or 0.
    best: Vec<u8>,
    counts: [usize; TIERS],
}

impl Found {
    pub fn new(request: &Request) -> Self {
        let (sort, section) = (request.sort, request.section.clone());
        Self {
            sort,
            section,
            chunks: Vec::new(),
            sections: HashMap::default(),
            total: 0,
            is_in_any_section: false,
        }
    }

    /// Adds the next chunk that has a match.
    pub fn add(&mut self, chunk: &Arc<Chunk>, tiers: &[u8]) {
        self.is_in_any_section = true;
        let mut by_label = vec![0; chunk.labels()];
        for (block, tiers) in tiers.chunks(16).enumerate().filter(|(_, tiers)| any_match(tiers)) {
            for (label, tiers) in chunk.column(Column::Section, block * 16).zip(tiers) {
                by_label[label] += usize::from(*tiers != 0);
            }
        }
        let mut wanted = None;
        for (label, count) in by_label.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            let section = chunk.label(label);
            if self.section.as_deref() == Some(section) {
                wanted = Some(label);
            }
            match self.sections.get_mut(section) {
                Some(total) => *total += count,
                None if section.is_empty() => {}
                None => _ = self.sections.insert(section.to_owned(), count),
            }
        }

        let mut best: Vec<u8> = match self.sort {
            Sort::Best => tiers.iter().map(|tiers| tiers & tiers.wrapping_neg()).collect(),
            Sort::Newest => tiers.iter().map(|tiers| tiers & LAST_TIER).collect(),
        };
        if self.section.is_some() {
            for (best, label) in best.iter_mut().zip(chunk.column(Column::Section, 0)) {
                *best *= u8::from(Some(label) == wanted);
            }
        }
        let counts = std::array::from_fn(|tier| {
            best.iter().map(|best| u16::from(*best == 1 << tier)).sum::<u16>().into()
        });
        self.total += counts.iter().sum::<usize>();
        self.chunks.push(Ranked { chunk: chunk.clone(), best, counts });
    }

    pub fn stories(&self, ranks: Range<usize>) -> Vec<Story> {
        let (mut stories, mut skip) = (Vec::new(), ranks.start);
        for tier in 0..TIERS {
            for Ranked { chunk, best, counts } in &self.chunks {
                if skip < counts[tier] && stories.len() < ranks.len() {
                    let places = memchr_iter(1 << tier, best).skip(skip).take(ranks.len() - stories.len());
                    stories.extend(places.map(|story| chunk.story(story)));
                }
                skip = skip.saturating_sub(counts[tier]);
            }
        }
        stories
    }
}
