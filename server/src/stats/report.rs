//! Everything that the page shows, read from one snapshot.

use idlewire_app::counting::wire::Group;
use idlewire_app::mode::Mode;

use super::Config;
use super::rate::Rate;
use super::selection::Selection;
use crate::feeds::SourceState;
use crate::store::{self, Article, Batch, Cohort, Counts, Series, Snapshot, Time};

pub const PAGE_STORIES: usize = 25;

pub struct Report {
    /// With its page brought within bounds.
    pub selection: Selection,
    pub now: Time,
    pub batches: u64,
    pub total: Counts,
    pub prefetches_used: Rate,
    pub series: Series,
    /// How many stories have a count, on all pages together.
    pub stories: usize,
    pub rows: Vec<Row>,
    pub naive_share: f64,
    pub cohorts: Vec<(Group, Mode, Cohort)>,
    pub latest: Vec<(Time, Batch)>,
    pub sources: Vec<SourceState>,
    pub problems: Vec<String>,
}

pub struct Row {
    pub article: Article,
    pub is_published: bool,
    /// Its impressions in the last periods of the series.
    pub trend: Vec<u64>,
}

impl Report {
    pub fn read(snapshot: &Snapshot, mut selection: Selection, config: &Config) -> anyhow::Result<Self> {
        let mut figures = snapshot.figures(selection.range)?;
        let stories = figures.stories.len();
        selection.page = selection.page.min(stories.div_ceil(PAGE_STORIES)).max(1);
        let page = selection.ranks(&mut figures.stories, (selection.page - 1) * PAGE_STORIES, PAGE_STORIES);
        let catalogue = config.catalogue.load();
        let series = snapshot.series(selection.range)?;
        let row = |(article, trend): (Article, _)| Row {
            is_published: catalogue.get(&article.id).is_some(),
            article,
            trend,
        };
        let rows =
            snapshot.articles(page)?.into_iter().zip(snapshot.trends(&series, page)?).map(row).collect();
        let mut cohorts = Vec::new();
        for (group, mode) in store::cohorts() {
            cohorts.push((group, mode, snapshot.cohort(selection.range, group, mode)?));
        }
        Ok(Self {
            selection,
            now: snapshot.now(),
            batches: figures.batches,
            total: figures.total,
            prefetches_used: Rate::prefetches_used(&figures.stories),
            series,
            stories,
            rows,
            naive_share: config.naive_share,
            cohorts,
            latest: config.store.latest_batches(),
            problems: config.problems(),
            sources: (config.sources)(),
        })
    }
}
