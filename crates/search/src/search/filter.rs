//! Finds the tiers of every story, segment by segment. The text is scanned for what the index cannot say: the
//! order of words, or anything if there is no index yet.

use super::matches::Found;
use super::scan::Scan;
use crate::archive::Contents;
use crate::query::Pattern;
use crate::rank::any_match;
use crate::segment::Segment;
use crate::{Query, Request};

pub struct Filter {
    query: Query,
    /// The tiers of the stories of the segment in hand.
    tiers: Vec<u8>,
    /// What is left to do for that segment, the next job last. `None` between segments.
    jobs: Option<Vec<Job>>,
    pub found: Found,
}

enum Job {
    /// One pattern of a term.
    LookUp {
        term: usize,
        pattern: usize,
    },
    Scan {
        term: usize,
        scan: Scan,
    },
}

impl Filter {
    pub fn new(request: &Request, contents: &Contents) -> Self {
        let found = Found::new(request, contents.clone());
        Self { query: Query::new(&request.text), tiers: Vec::new(), jobs: None, found }
    }

    /// Returns whether more is left.
    pub fn step(&mut self) -> bool {
        let Some(segment) = self.found.next_segment() else { return false };
        let jobs = self.jobs.get_or_insert_with(|| {
            self.tiers = segment.all_tiers();
            plan(&self.query, segment)
        });
        let (terms, tiers) = (&self.query.terms, &mut self.tiers);
        let is_done = match jobs.last_mut() {
            Some(Job::LookUp { term, pattern }) => {
                look_up(segment, &terms[*term][..=*pattern], tiers);
                true
            }
            Some(Job::Scan { term, scan }) => !scan.step(segment, &terms[*term], tiers),
            None => {
                self.found.add(std::mem::take(tiers));
                self.jobs = None;
                return true;
            }
        };
        if is_done {
            jobs.truncate(if any_match(tiers) { jobs.len() - 1 } else { 0 });
        }
        true
    }
}

fn plan(query: &Query, segment: &Segment) -> Vec<Job> {
    let (mut scans, mut look_ups) = (Vec::new(), Vec::new());
    for (term, patterns) in query.terms.iter().enumerate().rev() {
        if segment.index.is_some() {
            look_ups.extend((0..patterns.len()).rev().map(|pattern| Job::LookUp { term, pattern }));
        }
        if segment.index.is_none() || patterns.len() > 1 {
            scans.push(Job::Scan { term, scan: Scan::default() });
        }
    }
    scans.extend(look_ups);
    scans
}

/// Looks up the last of a term's first `patterns`.
fn look_up(segment: &Segment, patterns: &[Pattern], tiers: &mut [u8]) {
    let (Some(index), [before @ .., last]) = (&segment.index, patterns) else { return };
    let words = &segment.dictionary.words;
    index.narrow(words, last, tiers);
    if let Some(first) =
        before.last().filter(|first| first.is_spaceless && last.is_spaceless && last.is_joined)
    {
        index.narrow_to_pair(words, first, last, tiers);
    }
}
