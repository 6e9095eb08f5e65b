//! Reads the figures as they stood at one instant.

use std::mem;
use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Context;
use foldhash::HashMap;
use idlewire_app::counting::wire::Group;
use idlewire_app::mode::Mode;
use rusqlite::Connection;

use super::tally::{self, Counts, Key, Tally};
use super::time::{EARLIEST, Range, Span, Time};
use super::vitals::{self, Cohort};
use super::{MIGRATIONS, journal, stories};
use crate::database;

/// The most bars in a plot of all time. Past it, each stands for several days.
const MAX_PERIODS: Time = 366;

/// One read transaction. It adds the journal to the periods, so it holds every commit made before it.
pub struct Snapshot {
    db: Connection,
    journal: HashMap<Time, Tally>,
    merges: HashMap<Key, Key>,
    now: Time,
}

/// The counts of a range.
#[derive(Debug, Default)]
pub struct Figures {
    pub batches: u64,
    pub total: Counts,
    /// Every story that has a count, in order of key.
    pub stories: Vec<(Key, Counts)>,
}

#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Article {
    pub id: String,
    pub title: String,
    #[serde(flatten)]
    pub counts: Counts,
}

/// The whole site's counts in consecutive periods, the last of which is still running.
#[derive(Debug)]
pub struct Series {
    pub span: Span,
    /// The seconds in each period: one `span`, or several.
    pub step: Time,
    pub start: Time,
    pub periods: Vec<Counts>,
}

impl Snapshot {
    pub fn open(path: &Path, now: Time) -> anyhow::Result<Self> {
        let db = database::open_to_read(path, MIGRATIONS)?;
        db.execute_batch("BEGIN")?;
        Ok(Self { journal: journal::minutes(&db)?, merges: stories::merges(&db)?, db, now })
    }

    pub fn now(&self) -> Time {
        self.now
    }

    pub fn figures(&self, range: Range) -> anyhow::Result<Figures> {
        let last: Option<Key> = self.db.query_one("SELECT max(key) FROM stories", [], |row| row.get(0))?;
        let mut by_key = vec![Counts::default(); last.map_or(0, |key| key as usize + 1)];
        let mut figures = Figures::default();
        self.each_tally(range.periods(self.now).0, range.times(self.now), |_, batches, packed| {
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

    /// All time is shown by the day, or more finely while the store is young. What was stored under a clock
    /// that was unset or ahead has no place in it.
    pub fn series(&self, range: Range) -> anyhow::Result<Series> {
        let (span, start) = match range {
            Range::All => self.periods_that_hold_everything()?,
            _ => range.periods(self.now),
        };
        let step = span.seconds() * ((self.now - start) / span.seconds() / MAX_PERIODS + 1);
        let index = |at: Time| usize::try_from((at - start).div_euclid(step)).ok();
        let mut periods = vec![Counts::default(); index(self.now).map_or(0, |last| last + 1)];
        for (at, counts) in self.totals(span, start)? {
            if let Some(period) = index(at).and_then(|index| periods.get_mut(index)) {
                *period += counts;
            }
        }
        Ok(Series { span, step, start, periods })
    }

    /// Each story's impressions in the last periods of `series`: all of them, or the last month of days.
    pub fn trends(&self, series: &Series, stories: &[(Key, Counts)]) -> anyhow::Result<Vec<Vec<u64>>> {
        let span = series.span;
        let since = series.start.max(Range::Month.periods(self.now).1);
        let index = |at: Time| ((at - since) / span.seconds()) as usize;
        let mut trends = vec![vec![0; index(self.now) + 1]; stories.len()];
        let mut rows: Vec<_> = stories.iter().map(|(key, _)| *key).zip(0_usize..).collect();
        let row_of = HashMap::from_iter(rows.iter().copied());
        rows.extend(self.merges.iter().filter_map(|(merged, into)| Some((*merged, *row_of.get(into)?))));
        rows.sort_unstable();
        self.each_tally(span, since..=self.now, |at, _, packed| {
            // A tally is in order of key too, so one pass over both finds the stories.
            let mut rows = &rows[..];
            tally::unpack(packed, |key, counts| {
                while let [(wanted, row), rest @ ..] = rows
                    && *wanted <= key
                {
                    if *wanted == key
                        && let Some(period) = trends[*row].get_mut(index(at))
                    {
                        *period += counts.impressions;
                    }
                    rows = rest;
                }
            })
        })?;
        Ok(trends)
    }

    pub fn cohort(&self, range: Range, group: Group, mode: Mode) -> anyhow::Result<Cohort> {
        Ok(vitals::cohort(&self.db, group, mode, range.times(self.now))?)
    }

    /// Gives `each` the start, batches and packed tally of every period of `span` that starts in `times`, and of
    /// every such minute of the journal.
    fn each_tally(
        &self,
        span: Span,
        times: RangeInclusive<Time>,
        mut each: impl FnMut(Time, u64, &[u8]) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut select = self.db.prepare_cached(
            "SELECT start, batches, tally FROM periods WHERE span = ? AND start BETWEEN ? AND ?",
        )?;
        let mut rows = select.query((span.seconds(), times.start(), times.end()))?;
        while let Some(row) = rows.next()? {
            each(row.get(0)?, tally::count(row, 1)?, row.get_ref(2)?.as_blob()?)?;
        }
        let mut recent = self.journal.iter().filter(|(minute, _)| times.contains(minute));
        recent.try_for_each(|(minute, tally)| each(*minute, tally.batches, &tally.pack()))
    }

    fn periods_that_hold_everything(&self) -> anyhow::Result<(Span, Time)> {
        let days = self.totals(Span::Day, EARLIEST)?;
        let everything = sum(&days);
        for range in [Range::Hour, Range::Day, Range::Month] {
            let (span, start) = range.periods(self.now);
            if sum(&self.totals(span, start)?) == everything {
                return Ok((span, start));
            }
        }
        let first = days.iter().map(|(at, _)| *at).fold(self.now, Time::min);
        Ok((Span::Day, Span::Day.start(first)))
    }

    /// The site's counts from `since` until now: each stored period of `span`, and each minute of the journal.
    fn totals(&self, span: Span, since: Time) -> rusqlite::Result<Vec<(Time, Counts)>> {
        let mut select = self.db.prepare_cached(
            "SELECT start, impressions, viewable, prefetches, reads FROM periods
             WHERE span = ? AND start BETWEEN ? AND ?",
        )?;
        let stored = select.query_map((span.seconds(), since, self.now), |row| {
            let count = |column| tally::count(row, column);
            Ok((
                row.get(0)?,
                Counts {
                    impressions: count(1)?,
                    viewable: count(2)?,
                    prefetches: count(3)?,
                    reads: count(4)?,
                },
            ))
        })?;
        let recent = self.journal.iter().filter(|(minute, _)| (since..=self.now).contains(minute));
        stored.chain(recent.map(|(minute, tally)| Ok((*minute, tally.total())))).collect()
    }
}

fn sum(totals: &[(Time, Counts)]) -> Counts {
    let mut sum = Counts::default();
    totals.iter().for_each(|(_, counts)| sum += *counts);
    sum
}
