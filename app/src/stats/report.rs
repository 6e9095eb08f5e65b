//! Everything that the page shows. Times come as text, since only the server knows the site's time zone.

use serde::{Deserialize, Serialize};

use super::{Counts, Selection};
use crate::counting::wire::Group;
use crate::mode::Mode;
use crate::place::Surface;

/// A cohort's figures come from its latest views, up to this many.
pub const COHORT_VIEWS: u32 = 10_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// With its page brought within bounds.
    pub selection: Selection,
    /// What is wrong with the store or a feed.
    pub problems: Vec<String>,
    pub batches: u64,
    pub total: Counts,
    pub plot: Plot,
    /// How many stories have a count, on all pages together.
    pub stories: usize,
    pub rows: Vec<Row>,
    /// For all time.
    pub surfaces: Vec<(Surface, Counts)>,
    pub sources: Vec<Activity>,
    /// The percentage of page views that are served naive mode.
    pub naive_share: f64,
    pub cohorts: Vec<(Group, Mode, Cohort)>,
    pub latest_batches: Vec<Activity>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plot {
    /// What a bar stands for, as `1 hour`.
    pub period: String,
    pub time_zone: String,
    pub bars: Vec<Bar>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bar {
    pub label: String,
    pub impressions: u64,
    pub viewable: u64,
    pub clicks: u64,
    pub reads: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub id: String,
    pub title: String,
    pub is_published: bool,
    pub counts: Counts,
    /// Its impressions in the latest periods.
    pub trend: Vec<u64>,
    /// When the most of those were.
    pub peak: String,
}

/// A batch or a feed, as one item of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    pub name: String,
    pub when: String,
    pub detail: String,
}

/// The views that had one mode, and came by it in one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cohort {
    pub views: u64,
    pub inp_ms: Option<Percentile>,
    pub long_tasks: Option<Percentile>,
    pub index_ms: Option<Percentile>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Percentile {
    pub p75: u32,
    /// The views that reported this figure.
    pub samples: u64,
}
