//! Which figures a URL asks for, and in what order.

use std::cmp::Ordering;

use serde::Deserialize;

use super::rate::Rate;
use crate::store::{Article, Counts, Figures, Key, Range, Snapshot};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
pub struct Selection {
    pub range: Range,
    pub sort: Column,
    pub order: Order,
    /// Counted from 1. One that is out of bounds means the nearest.
    pub page: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Column {
    #[default]
    Impressions,
    Viewable,
    Prefetches,
    Reads,
    Ctr,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Order {
    #[default]
    Descending,
    Ascending,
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

impl Selection {
    /// `path` with the query that asks for this selection.
    pub fn url(self, path: &str) -> String {
        let Self { range, sort, order, page } = self;
        // Each value is named for its variant.
        let query = format!("range={range:?}&sort={sort:?}&order={order:?}").to_ascii_lowercase();
        if page > 1 { format!("{path}?{query}&page={page}") } else { format!("{path}?{query}") }
    }

    /// The range's figures, and every story that has a count in it, in order.
    pub fn read_all(self, snapshot: &Snapshot) -> anyhow::Result<(Figures, Vec<Article>)> {
        let figures = snapshot.figures(self.range)?;
        // Titles are read in order of key, which is the order that they are stored in.
        let mut articles = snapshot.articles(&figures.stories)?;
        articles.sort_by(|a, b| self.compare(&a.counts, &b.counts));
        Ok((figures, articles))
    }

    /// The stories of ranks `first..first + count`, in order, found without sorting the rest.
    pub fn ranks(self, stories: &mut [(Key, Counts)], first: usize, count: usize) -> &[(Key, Counts)] {
        let compare = |a: &(Key, Counts), b: &(Key, Counts)| self.compare(&a.1, &b.1).then(a.0.cmp(&b.0));
        if first >= stories.len() {
            return &[];
        }
        stories.select_nth_unstable_by(first, compare);
        let rest = &mut stories[first..];
        let count = count.min(rest.len());
        rest.select_nth_unstable_by(count - 1, compare);
        rest[..count].sort_unstable_by(compare);
        &rest[..count]
    }

    /// A rate from a small sample comes last in either order: one read of one impression is no record.
    fn compare(self, a: &Counts, b: &Counts) -> Ordering {
        let of_rate = |rate: Rate| (rate.is_small_sample(), rate.fraction().unwrap_or(0.0));
        let figure = |counts: &Counts| match self.sort {
            Column::Impressions => (false, counts.impressions as f64),
            Column::Viewable => of_rate(Rate::viewable(counts)),
            Column::Prefetches => (false, counts.prefetches as f64),
            Column::Reads => (false, counts.reads as f64),
            Column::Ctr => of_rate(Rate::click_through(counts)),
        };
        let ((a_is_small, a_figure), (b_is_small, b_figure)) = (figure(a), figure(b));
        let by_figure = match self.order {
            Order::Descending => b_figure.total_cmp(&a_figure),
            Order::Ascending => a_figure.total_cmp(&b_figure),
        };
        a_is_small.cmp(&b_is_small).then(by_figure).then(b.impressions.cmp(&a.impressions))
    }
}
