//! The answer to a search. It keeps a byte for each story, and spells only those asked for.

use std::cmp::Reverse;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use memchr::memchr_iter;

use crate::archive::Contents;
use crate::rank::{LAST_TIER, TIERS, any_match};
use crate::segment::Segment;
use crate::{Request, Sort, Story};

const MAX_SECTIONS: usize = 12;

#[derive(Clone)]
pub struct Matches(Arc<Answer>);

struct Answer {
    found: Found,
    sections: Vec<String>,
    suggestion: Option<String>,
}

impl Matches {
    pub(super) fn new(mut found: Found, suggestion: Option<String>) -> Self {
        // Only the first few are wanted, so each is put in its place.
        let mut best: Vec<(Reverse<usize>, String)> = Vec::new();
        for (section, count) in std::mem::take(&mut found.sections) {
            let new = (Reverse(count), section);
            best.insert(best.partition_point(|old| *old < new), new);
            best.truncate(MAX_SECTIONS);
        }
        let sections = best.into_iter().map(|(_, section)| section).collect();
        Self(Arc::new(Answer { found, sections, suggestion }))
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
        !self.0.found.contents.is_indexed()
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
    contents: Contents,
    /// For each segment that is done, the bit of each story's best tier, or 0.
    best: Vec<Vec<u8>>,
    sections: HashMap<String, usize>,
    pub total: usize,
    pub is_in_any_section: bool,
}

impl Found {
    pub fn new(request: &Request, contents: Contents) -> Self {
        Self {
            sort: request.sort,
            section: request.section.clone(),
            contents,
            best: Vec::new(),
            sections: HashMap::default(),
            total: 0,
            is_in_any_section: false,
        }
    }

    /// The first whose tiers have not been added.
    pub fn next_segment(&self) -> Option<&Segment> {
        self.contents.segments.get(self.best.len()).map(Arc::as_ref)
    }

    pub fn add(&mut self, mut tiers: Vec<u8>) {
        let Segment { dictionary, sections, .. } = &*self.contents.segments[self.best.len()];
        let mut by_label = vec![0; dictionary.labels.len()];
        for (tiers, labels) in tiers.chunks(64).zip(sections.chunks(64)).filter(|(tiers, _)| any_match(tiers))
        {
            for (tiers, label) in tiers.iter().zip(labels) {
                by_label[usize::from(*label)] += usize::from(*tiers != 0);
            }
        }
        for (label, count) in by_label.into_iter().enumerate().filter(|(_, count)| *count > 0) {
            let section = dictionary.label(label as u16);
            self.is_in_any_section = true;
            if self.section.as_deref().is_none_or(|wanted| wanted == section) {
                self.total += count;
            }
            if !section.is_empty() {
                *self.sections.entry(section.to_owned()).or_default() += count;
            }
        }

        match self.sort {
            Sort::Best => tiers.iter_mut().for_each(|tiers| *tiers &= tiers.wrapping_neg()),
            Sort::Newest => tiers.iter_mut().for_each(|tiers| *tiers &= LAST_TIER),
        }
        if let Some(section) = &self.section {
            let wanted = dictionary.labels.number(section.as_bytes());
            tiers
                .iter_mut()
                .zip(sections)
                .for_each(|(best, label)| *best *= u8::from(Some(*label) == wanted));
        }
        self.best.push(tiers);
    }

    /// Every segment must have been added.
    pub fn stories(&self, ranks: Range<usize>) -> Vec<Story> {
        let in_tier = |tier: usize| {
            self.contents.chunks.iter().flatten().flat_map(move |chunk| {
                let best = &self.best[chunk.segment][chunk.stories.clone()];
                memchr_iter(1 << tier, best).map(move |story| (chunk, story))
            })
        };
        ((0..TIERS).flat_map(in_tier).take(ranks.end.min(self.total)).skip(ranks.start))
            .map(|(chunk, story)| chunk.rows.story(story, &self.contents.segments[chunk.segment].dictionary))
            .collect()
    }
}
