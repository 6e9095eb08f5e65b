//! The counts over time.

use idlewire_app::stats::{Counts, Range};

use super::Snapshot;
use crate::store::tally::{self, Key};
use crate::store::time::{EARLIEST, Periods, Span, Time};

/// The most bars in a plot of all time. Past it, each stands for several days.
const MAX_BARS: Time = 366;

/// Values for consecutive stretches of time, the last of which is still running.
#[derive(Clone, Debug)]
pub struct Series<T> {
    pub periods: Periods,
    /// The seconds that each value stands for: one period, or several.
    pub step: Time,
    pub values: Vec<T>,
}

impl<T: Clone + Default> Series<T> {
    fn empty(periods: Periods) -> Self {
        let (length, span) = (periods.last - periods.first, periods.span.seconds());
        let step = span * (length / span / MAX_BARS + 1);
        Self { periods, step, values: vec![T::default(); (length / step) as usize + 1] }
    }

    fn at(&mut self, start: Time) -> &mut T {
        &mut self.values[((start.min(self.periods.last) - self.periods.first) / self.step) as usize]
    }

    pub fn start_of(&self, index: usize) -> Time {
        self.periods.first + index as Time * self.step
    }
}

impl Snapshot {
    /// The whole site's impressions, viewable, prefetches, reads and clicks. All time is shown by the day, or
    /// more finely while the store is young, and without what was stored under a clock that was unset or
    /// ahead.
    pub fn series(&self, range: Range) -> anyhow::Result<Series<Counts>> {
        let periods =
            if range == Range::All { self.periods_that_hold_everything()? } else { self.periods(range) };
        let mut series = Series::empty(periods);
        self.totals(periods)?.into_iter().for_each(|(start, counts)| *series.at(start) += counts);
        Ok(series)
    }

    /// Each story's impressions in `periods`, or in the last month of them.
    pub fn trends(&self, periods: Periods, stories: &[Key]) -> anyhow::Result<Vec<Series<u64>>> {
        let periods = Periods { first: periods.first.max(self.periods(Range::Month).first), ..periods };
        let mut trends = vec![Series::empty(periods); stories.len()];
        self.each_count(periods, stories, |start, index, counts| {
            *trends[index].at(start) += counts.impressions
        })?;
        Ok(trends)
    }

    fn periods_that_hold_everything(&self) -> anyhow::Result<Periods> {
        let month = self.periods(Range::Month);
        let days = self.totals(Periods { span: Span::Day, first: EARLIEST, last: month.last })?;
        let everything = sum(&days);
        for periods in [self.periods(Range::Hour), self.periods(Range::Day), month] {
            if sum(&self.totals(periods)?) == everything {
                return Ok(periods);
            }
        }
        Ok(Periods { first: days.iter().map(|(start, _)| *start).fold(month.first, Time::min), ..month })
    }

    /// The site's counts in each stored period, and in each minute of the journal.
    fn totals(&self, periods: Periods) -> rusqlite::Result<Vec<(Time, Counts)>> {
        let mut select = self.db.prepare_cached(
            "SELECT start, impressions, viewable, prefetches, reads, clicks FROM periods
             WHERE span = ? AND start BETWEEN ? AND ?",
        )?;
        let stored =
            select.query_map((periods.span.seconds(), periods.first, *periods.starts().end()), |row| {
                let [impressions, viewable, prefetches, reads, clicks] =
                    [1, 2, 3, 4, 5].map(|column| tally::count(row, column));
                let counts = Counts {
                    impressions: impressions?,
                    viewable: viewable?,
                    prefetches: prefetches?,
                    reads: reads?,
                    clicks: clicks?,
                    ..Counts::default()
                };
                Ok((row.get(0)?, counts))
            })?;
        stored.chain(self.in_journal(periods).map(|(start, tally)| Ok((start, tally.total())))).collect()
    }
}

fn sum(totals: &[(Time, Counts)]) -> u64 {
    totals
        .iter()
        .map(|(_, counts)| {
            counts.impressions + counts.viewable + counts.prefetches + counts.reads + counts.clicks
        })
        .sum()
}
