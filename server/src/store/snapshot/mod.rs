//! Reads the figures as they stood at one instant.

mod series;

use std::mem;
use std::path::Path;

use anyhow::Context;
use foldhash::HashMap;
use idlewire_app::counting::wire::Group;
use idlewire_app::mode::Mode;
use idlewire_app::place::Surface;
use idlewire_app::stats::report::Cohort;
use idlewire_app::stats::{Counts, Range};
use jiff::tz::TimeZone;
use rusqlite::Connection;

pub use self::series::Series;
use super::tally::{self, Key, Tally};
use super::time::{Periods, Time};
use super::{MIGRATIONS, journal, places, stories, vitals};
use crate::database;

/// One read transaction. It adds the journal to the periods, so it holds every commit made before it.
pub struct Snapshot {
    db: Connection,
    journal: HashMap<Time, Tally>,
    merges: HashMap<Key, Key>,
    now: Time,
    zone: TimeZone,
}

/// The counts of a range.
#[derive(Debug, Default)]
pub struct Figures {
    pub batches: u64,
    pub total: Counts,
    /// Every story that has a count, in order of key.
    pub stories: Vec<(Key, Counts)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Article {
    pub id: String,
    pub title: String,
    pub counts: Counts,
}

/// Impressions and clicks in each place, for all time.
pub type ByPlace = HashMap<Key, Counts>;

impl Snapshot {
    pub fn open(path: &Path, now: Time, zone: TimeZone) -> anyhow::Result<Self> {
        let db = database::open_to_read(path, MIGRATIONS)?;
        db.execute_batch("BEGIN")?;
        Ok(Self { journal: journal::minutes(&db)?, merges: stories::merges(&db)?, db, now, zone })
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }

    pub fn figures(&self, range: Range) -> anyhow::Result<Figures> {
        let last: Option<Key> = self.db.query_one("SELECT max(key) FROM stories", [], |row| row.get(0))?;
        let mut by_key = vec![Counts::default(); last.map_or(0, |key| key as usize + 1)];
        let mut figures = Figures::default();
        self.each_tally(self.periods(range), |_, batches, packed| {
            figures.batches += batches;
            tally::unpack(packed, |key, counts| {
                if let Some(sum) = by_key.get_mut(key as usize) {
                    *sum += counts;
                }
            })
        })?;
        for (&merged, &into) in &self.merges {
            let counts = by_key.get_mut(merged as usize).map(mem::take).unwrap_or_default();
            *by_key.get_mut(into as usize).context("a story was merged into one that is gone")? += counts;
        }
        figures.stories = (0..).zip(by_key).filter(|(_, counts)| *counts != Counts::default()).collect();
        figures.stories.iter().for_each(|(_, counts)| figures.total += *counts);
        Ok(figures)
    }

    /// Gives stories their ids and titles.
    pub fn articles(&self, stories: &[(Key, Counts)]) -> anyhow::Result<Vec<Article>> {
        let mut select = self.db.prepare("SELECT id, title FROM stories WHERE key = ?")?;
        let article = |&(key, counts): &(Key, Counts)| {
            select.query_row([key], |row| Ok(Article { id: row.get(0)?, title: row.get(1)?, counts }))
        };
        stories.iter().map(article).collect::<Result<_, _>>().context("cannot read a story's title")
    }

    /// `None` for a story that has never had a count.
    pub fn key(&self, id: &str) -> anyhow::Result<Option<Key>> {
        Ok(stories::stored_key(&self.db, id)?)
    }

    /// The counts of some stories, for all time.
    pub fn counts(&self, stories: &[Key]) -> anyhow::Result<Vec<Counts>> {
        let mut sums = vec![Counts::default(); stories.len()];
        self.each_count(self.periods(Range::All), stories, |_, index, counts| sums[index] += counts)?;
        Ok(sums)
    }

    /// For each story, what `judge` makes of the whole site's counts by place, and of the story's own.
    pub fn by_place<T>(
        &self,
        stories: &[Key],
        judge: impl Fn(&ByPlace, &ByPlace) -> T,
    ) -> anyhow::Result<Vec<T>> {
        let recent = places::in_journal(&self.db)?;
        let site = self.places_of([places::SITE], &recent)?;
        let sources = self.with_merged(stories);
        let of_story = |index| {
            let keys = sources.iter().filter(|(_, of)| *of == index).map(|(key, _)| *key);
            Ok(judge(&site, &self.places_of(keys, &recent)?))
        };
        (0..stories.len()).map(of_story).collect()
    }

    /// Impressions and clicks on each surface, for all time.
    pub fn surfaces(&self) -> anyhow::Result<Vec<(Surface, Counts)>> {
        let mut sums = Surface::ALL.map(|surface| (surface, Counts::default()));
        for (place, counts) in self.places_of([places::SITE], &places::in_journal(&self.db)?)? {
            sums.iter_mut()
                .filter(|(surface, _)| places::is_on(*surface, place))
                .for_each(|(_, sum)| *sum += counts);
        }
        Ok(sums.into())
    }

    pub fn cohort(&self, range: Range, group: Group, mode: Mode) -> anyhow::Result<Cohort> {
        Ok(vitals::cohort(&self.db, group, mode, self.periods(range).times(self.now, &self.zone))?)
    }

    fn periods(&self, range: Range) -> Periods {
        Periods::of(range, self.now, &self.zone)
    }

    fn places_of(
        &self,
        stories: impl IntoIterator<Item = Key>,
        recent: &HashMap<Key, Tally>,
    ) -> anyhow::Result<ByPlace> {
        let mut sums = ByPlace::default();
        let mut add = |place, counts| *sums.entry(place).or_default() += counts;
        for story in stories {
            places::each_stored(&self.db, story, &mut add)?;
            recent
                .get(&story)
                .into_iter()
                .flat_map(Tally::iter)
                .for_each(|(place, counts)| add(place, counts));
        }
        Ok(sums)
    }

    /// The keys of `stories` and of those merged into them, in order, each with its story's index.
    fn with_merged(&self, stories: &[Key]) -> Vec<(Key, usize)> {
        let index: HashMap<Key, usize> = stories.iter().copied().zip(0..).collect();
        let merged = self.merges.iter().filter_map(|(merged, into)| Some((*merged, *index.get(into)?)));
        let mut keys: Vec<_> = stories.iter().copied().zip(0..).chain(merged).collect();
        keys.sort_unstable();
        keys
    }

    /// Gives `each` a period's start, the index of one of `stories`, and counts of that story in that period.
    fn each_count(
        &self,
        periods: Periods,
        stories: &[Key],
        mut each: impl FnMut(Time, usize, Counts),
    ) -> anyhow::Result<()> {
        let keys = self.with_merged(stories);
        self.each_tally(periods, |start, _, packed| {
            // A tally is in order of key too, so one pass over both finds the stories.
            let mut keys = &keys[..];
            tally::unpack(packed, |key, counts| {
                while let [(wanted, index), rest @ ..] = keys
                    && *wanted <= key
                {
                    if *wanted == key {
                        each(start, *index, counts);
                    }
                    keys = rest;
                }
            })
        })
    }

    /// Gives `each` the start, batches and packed tally of every period, and of the journal's share of it.
    fn each_tally(
        &self,
        periods: Periods,
        mut each: impl FnMut(Time, u64, &[u8]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut select = self.db.prepare_cached(
            "SELECT start, batches, tally FROM periods WHERE span = ? AND start BETWEEN ? AND ?",
        )?;
        let mut rows = select.query((periods.span.seconds(), periods.first, *periods.starts().end()))?;
        while let Some(row) = rows.next()? {
            each(row.get(0)?, tally::count(row, 1)?, row.get_ref(2)?.as_blob()?)?;
        }
        self.in_journal(periods).try_for_each(|(start, tally)| each(start, tally.batches, &tally.pack()))
    }

    /// The journal's minutes that fall in `periods`, each with its period's start.
    fn in_journal(&self, periods: Periods) -> impl Iterator<Item = (Time, &Tally)> {
        let minutes =
            self.journal.iter().map(move |(minute, tally)| (periods.span.start(*minute, &self.zone), tally));
        minutes.filter(move |(start, _)| periods.starts().contains(start))
    }
}
