//! How page views went, and the 75th percentile of each group of them.

use std::ops::{Range, RangeInclusive};

use idlewire_app::counting::wire::{Group, Vitals};
use idlewire_app::mode::Mode;
use idlewire_app::stats::report::{COHORT_VIEWS, Cohort, Percentile};
use rusqlite::Connection;

use super::entry::Receipt;
use super::time::Time;

/// The most that a page could report as `inp_ms`, `long_tasks` and `index_ms`. A higher figure is left out.
const POSSIBLE: [u32; 3] = [60_000, 10_000, 3_600_000];

/// Keeps the report with a view's highest `seq`, in whatever order they come.
pub fn record(
    db: &Connection,
    receipt: Option<&Receipt>,
    report: &Vitals,
    now: Time,
) -> rusqlite::Result<()> {
    db.prepare_cached(
        "INSERT INTO vitals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)
         ON CONFLICT (view) DO UPDATE
         SET seq = ?2, at = ?3, mode = ?4, cohort = ?5, inp_ms = ?6, long_tasks = ?7, index_ms = ?8
         WHERE seq < ?2",
    )?
    .execute((
        receipt.map(|receipt| &receipt.view),
        receipt.map(|receipt| receipt.seq.cast_signed()),
        now,
        report.mode.name(),
        report.group.name(),
        report.inp_ms,
        report.long_tasks,
        report.index_ms,
    ))?;
    Ok(())
}

/// Erases the ids of up to `limit` views whose last report came `within`, and returns how many.
pub fn forget_views(db: &Connection, within: Range<Time>, limit: u32) -> rusqlite::Result<usize> {
    db.prepare_cached(
        "UPDATE vitals SET view = NULL, seq = NULL WHERE rowid IN
         (SELECT rowid FROM vitals INDEXED BY vitals_still_named
          WHERE view IS NOT NULL AND at >= ? AND at < ? LIMIT ?)",
    )?
    .execute((within.start, within.end, limit))
}

/// Deletes up to `limit` reports of each cohort, from `before`, that are too far back to be read again.
pub fn drop_superseded(db: &Connection, before: Time, now: Time, limit: u32) -> rusqlite::Result<()> {
    let mut delete = db.prepare_cached(
        "DELETE FROM vitals WHERE rowid IN (
             SELECT rowid FROM vitals WHERE cohort = ?1 AND mode = ?2 AND at < min(?3, (
                 SELECT at FROM vitals WHERE cohort = ?1 AND mode = ?2 AND at <= ?6 ORDER BY at DESC LIMIT 1 OFFSET ?4
             )) LIMIT ?5
         )",
    )?;
    for (group, mode) in cohorts() {
        delete.execute((group.name(), mode.name(), before, COHORT_VIEWS - 1, limit, now))?;
    }
    Ok(())
}

/// Every cohort, group by group.
pub fn cohorts() -> impl Iterator<Item = (Group, Mode)> {
    let groups = [Group::Assigned, Group::Picked, Group::Synthetic];
    groups.into_iter().flat_map(|group| Mode::ALL.into_iter().rev().map(move |mode| (group, mode)))
}

pub fn cohort(
    db: &Connection,
    group: Group,
    mode: Mode,
    times: RangeInclusive<Time>,
) -> rusqlite::Result<Cohort> {
    let mut select = db.prepare_cached(
        "SELECT inp_ms, long_tasks, index_ms FROM vitals
         WHERE cohort = ? AND mode = ? AND at BETWEEN ? AND ? ORDER BY at DESC LIMIT ?",
    )?;
    let mut rows = select.query((group.name(), mode.name(), times.start(), times.end(), COHORT_VIEWS))?;
    let mut views = 0;
    let mut columns: [Vec<u32>; 3] = Default::default();
    while let Some(row) = rows.next()? {
        views += 1;
        for (index, column) in columns.iter_mut().enumerate() {
            column.extend(row.get::<_, Option<u32>>(index)?.filter(|figure| *figure <= POSSIBLE[index]));
        }
    }
    let [inp_ms, long_tasks, index_ms] = columns.map(percentile);
    Ok(Cohort { views, inp_ms, long_tasks, index_ms })
}

/// By nearest rank: the least value that three quarters of the samples do not exceed.
fn percentile(mut values: Vec<u32>) -> Option<Percentile> {
    let rank = (values.len() * 3).div_ceil(4).checked_sub(1)?;
    Some(Percentile { p75: *values.select_nth_unstable(rank).1, samples: values.len() as u64 })
}
