//! What is counted of a story, and the shares that are worked out from that.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// A figure that rests on fewer cases than this is marked.
pub const SMALL_SAMPLE: u64 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub impressions: u64,
    pub viewable: u64,
    pub prefetches: u64,
    pub reads: u64,
    pub clicks: u64,
    pub prefetches_used: u64,
    /// Those of `impressions` that version 0.1 stored. It counted no clicks.
    pub early_impressions: u64,
    /// Those of `prefetches` that version 0.1 stored. It did not count their use.
    pub early_prefetches: u64,
}

impl Counts {
    pub fn viewable_share(&self) -> Rate {
        Rate { part: self.viewable, whole: self.impressions }
    }

    pub fn click_through(&self) -> Rate {
        Rate { part: self.clicks, whole: self.impressions.saturating_sub(self.early_impressions) }
    }

    pub fn prefetch_use(&self) -> Rate {
        Rate { part: self.prefetches_used, whole: self.prefetches.saturating_sub(self.early_prefetches) }
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.impressions += other.impressions;
        self.viewable += other.viewable;
        self.prefetches += other.prefetches;
        self.reads += other.reads;
        self.clicks += other.clicks;
        self.prefetches_used += other.prefetches_used;
        self.early_impressions += other.early_impressions;
        self.early_prefetches += other.early_prefetches;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub part: u64,
    pub whole: u64,
}

impl Rate {
    /// At most 1, though a range may begin between an impression and its click.
    pub fn fraction(self) -> Option<f64> {
        (self.whole > 0).then(|| self.part.min(self.whole) as f64 / self.whole as f64)
    }

    pub fn is_small_sample(self) -> bool {
        self.whole < SMALL_SAMPLE
    }
}
