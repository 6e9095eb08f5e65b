//! The shares that are worked out from counts.

use crate::store::{Counts, Key};

/// A figure that rests on fewer cases than this is marked.
pub const SMALL_SAMPLE: u64 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    part: u64,
    whole: u64,
}

impl Rate {
    pub fn viewable(counts: &Counts) -> Self {
        Self { part: counts.viewable, whole: counts.impressions }
    }

    pub fn click_through(counts: &Counts) -> Self {
        Self { part: counts.reads, whole: counts.impressions }
    }

    /// Nothing links a read to a prefetch, so each read is taken to have used one of its own story's.
    pub fn prefetches_used(stories: &[(Key, Counts)]) -> Self {
        Self {
            part: stories.iter().map(|(_, counts)| counts.reads.min(counts.prefetches)).sum(),
            whole: stories.iter().map(|(_, counts)| counts.prefetches).sum(),
        }
    }

    pub fn fraction(self) -> Option<f64> {
        (self.whole > 0).then(|| self.part as f64 / self.whole as f64)
    }

    pub fn is_small_sample(self) -> bool {
        self.whole < SMALL_SAMPLE
    }
}
