//! Which figures a URL asks for, and in what order.

use serde::{Deserialize, Serialize};

pub const PAGE_STORIES: usize = 25;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Selection {
    pub range: Range,
    pub sort: Column,
    pub order: Order,
    /// Counted from 1. One that is out of bounds means the nearest.
    pub page: usize,
}

/// A stretch of time that ends now: some whole periods, the last of which is still running.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Range {
    Hour,
    Day,
    Week,
    Month,
    #[default]
    All,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Column {
    #[default]
    Impressions,
    Viewable,
    Prefetches,
    Clicks,
    Reads,
    Ctr,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    #[default]
    Descending,
    Ascending,
}

impl Selection {
    /// `path` with the query that asks for this selection.
    pub fn url(self, path: &str) -> String {
        let Self { range, sort, order, page } = self;
        // Each value is named for its variant.
        let query = format!("range={range:?}&sort={sort:?}&order={order:?}").to_ascii_lowercase();
        if page > 1 { format!("{path}?{query}&page={page}") } else { format!("{path}?{query}") }
    }
}

impl Range {
    pub const ALL: [Self; 5] = [Self::Hour, Self::Day, Self::Week, Self::Month, Self::All];

    pub fn label(self) -> &'static str {
        match self {
            Self::Hour => "Last hour",
            Self::Day => "24 hours",
            Self::Week => "7 days",
            Self::Month => "30 days",
            Self::All => "All time",
        }
    }
}

impl Order {
    /// Also its value for `aria-sort`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Descending => "descending",
            Self::Ascending => "ascending",
        }
    }
}
