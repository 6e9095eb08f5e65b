//! Finds the stories that match a query, in small steps.
//!
//! A query word holds no white space, so it lies within one word of a story. Each is looked for in the
//! vocabulary, and the index says which stories hold the words found. Stories that the index does not hold yet
//! are scanned, as are the last few in doubt when that is quicker than finishing the vocabulary.

use memchr::memmem::Finder;

use super::story_set::StorySet;
use super::{Archive, Index, Query};

const WORDS_PER_STEP: usize = 16 * 1024;
const ENTRIES_PER_STEP: usize = 32 * 1024;
const STORIES_PER_STEP: usize = 256;
/// Scanning one story takes about as long as looking through this many words of the vocabulary.
const WORDS_PER_SCAN: usize = 100;

/// The answer to a query, among the stories that were loaded when it was asked.
#[derive(Clone, Debug, Default)]
pub struct Matches {
    pub query: Query,
    /// How many stories were searched.
    pub among: usize,
    set: StorySet,
}

impl Matches {
    pub fn count(&self) -> usize {
        self.set.count()
    }

    /// Newest first.
    pub fn stories(&self) -> impl Iterator<Item = usize> {
        self.set.iter()
    }
}

pub struct Search {
    matches: Matches,
    /// The query's words that have yet to narrow the matches, by position, the next one last.
    words_left: Vec<usize>,
    pass: Option<Pass>,
}

impl Search {
    /// If `query` only adds to that of the `last` search of this archive, it starts from those matches.
    pub fn new(query: Query, archive: &Archive, last: Option<&Matches>) -> Self {
        let among = archive.stories();
        let last = last
            .filter(|last| last.among == among && last.query.words().iter().all(|word| query.implies(word)));
        let is_open = |n: &usize| !last.is_some_and(|last| last.query.implies(&query.words()[*n]));
        let words_left = (0..query.words().len()).rev().filter(is_open).collect();
        let set = last.map_or_else(|| StorySet::all_of(among), |last| last.set.clone());
        Self { matches: Matches { query, among, set }, words_left, pass: None }
    }

    /// Does a fraction of a millisecond of work, and returns whether more is left.
    /// The archive and the index may grow between steps.
    pub fn step(&mut self, archive: &Archive, index: &Index) -> bool {
        let Some(&word) = self.words_left.last() else { return false };
        let Matches { query, among, set } = &mut self.matches;
        let pass = self.pass.get_or_insert_with(|| Pass {
            holds: vec![None; archive.words()],
            found: StorySet::none_of(*among),
            indexed: index.stories(),
            stage: Stage::Vocabulary(0),
        });
        pass.stage = match pass.stage {
            Stage::Vocabulary(from) => pass.look_up(from, &query.words()[word], set, archive, index),
            Stage::Scan(from) => pass.scan(from, &query.words()[word], set, archive),
            Stage::Done => {
                set.keep_only(&pass.found);
                self.pass = None;
                self.words_left.pop();
                return true;
            }
        };
        true
    }

    /// Does all the work that is left, in one go.
    pub fn finish(mut self, archive: &Archive, index: &Index) -> Matches {
        while self.step(archive, index) {}
        self.matches
    }
}

/// The search for one word of the query.
struct Pass {
    /// For each word of the vocabulary, whether it holds the query's word, once that is known.
    holds: Vec<Option<bool>>,
    found: StorySet,
    /// The stories that were in the index when the pass began.
    indexed: usize,
    stage: Stage,
}

#[derive(Clone, Copy)]
enum Stage {
    Vocabulary(usize),
    Scan(usize),
    Done,
}

impl Pass {
    fn look_up(
        &mut self,
        from: usize,
        wanted: &Finder,
        candidates: &StorySet,
        archive: &Archive,
        index: &Index,
    ) -> Stage {
        let words_left = self.holds.len() - from;
        let Some(chunk) = archive.chunk_with_word(from).filter(|_| words_left > 0) else {
            return Stage::Scan(self.indexed);
        };
        if candidates.count_outside(&self.found) * WORDS_PER_SCAN < words_left {
            return Stage::Scan(0);
        }
        let end = chunk.words.end.min(from + WORDS_PER_STEP);
        let (mut next, mut entries) = (from, 0);
        while next < end && entries < ENTRIES_PER_STEP {
            let hit = chunk.first_word_holding(wanted, next..end);
            self.holds[next..hit.unwrap_or(end)].fill(Some(false));
            if let Some(word) = hit {
                self.holds[word] = Some(true);
                entries += index.add_holders(word, &mut self.found);
            }
            next = hit.map_or(end, |word| word + 1);
        }
        Stage::Vocabulary(next)
    }

    fn scan(&mut self, mut from: usize, wanted: &Finder, candidates: &StorySet, archive: &Archive) -> Stage {
        for _ in 0..STORIES_PER_STEP {
            let Some(story) = candidates.next_outside(&self.found, from) else { return Stage::Done };
            let Some(chunk) = archive.chunk_with_story(story) else { return Stage::Done };
            for word in chunk.text(story) {
                let Some(holds) = self.holds.get_mut(word) else { continue };
                if *holds.get_or_insert_with(|| wanted.find(archive.folded(word)).is_some()) {
                    self.found.insert(story);
                    break;
                }
            }
            from = story + 1;
        }
        Stage::Scan(from)
    }
}
