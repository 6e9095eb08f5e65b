//! Puts stories in the order that a selection asks for.

use std::cmp::Ordering;

use idlewire_app::stats::{Column, Counts, Order, Rate, Selection};

use crate::store::{Article, Figures, Key, Snapshot};

/// The range's figures, and every story that has a count in it, in order.
pub fn read_all(selection: Selection, snapshot: &Snapshot) -> anyhow::Result<(Figures, Vec<Article>)> {
    let figures = snapshot.figures(selection.range)?;
    // Titles are read in order of key, which is the order that they are stored in.
    let mut articles = snapshot.articles(&figures.stories)?;
    articles.sort_by(|a, b| compare(selection, &a.counts, &b.counts));
    Ok((figures, articles))
}

/// The stories of ranks `first..first + count`, in order, found without sorting the rest.
pub fn ranks(
    selection: Selection,
    stories: &mut [(Key, Counts)],
    first: usize,
    count: usize,
) -> &[(Key, Counts)] {
    let compare = |a: &(Key, Counts), b: &(Key, Counts)| compare(selection, &a.1, &b.1).then(a.0.cmp(&b.0));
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

/// A rate from a small sample comes last in either order: one click on one impression is no record.
fn compare(selection: Selection, a: &Counts, b: &Counts) -> Ordering {
    let of_rate = |rate: Rate| (rate.is_small_sample(), rate.fraction().unwrap_or(0.0));
    let figure = |counts: &Counts| match selection.sort {
        Column::Impressions => (false, counts.impressions as f64),
        Column::Viewable => of_rate(counts.viewable_share()),
        Column::Prefetches => (false, counts.prefetches as f64),
        Column::Clicks => (false, counts.clicks as f64),
        Column::Reads => (false, counts.reads as f64),
        Column::Ctr => of_rate(counts.click_through()),
    };
    let ((a_is_small, a_figure), (b_is_small, b_figure)) = (figure(a), figure(b));
    let by_figure = match selection.order {
        Order::Descending => b_figure.total_cmp(&a_figure),
        Order::Ascending => a_figure.total_cmp(&b_figure),
    };
    a_is_small.cmp(&b_is_small).then(by_figure).then(b.impressions.cmp(&a.impressions))
}
