//! The journal: a commit appends one row to it, and now and then its rows are rolled up into periods.

use foldhash::HashMap;
use jiff::tz::TimeZone;
use rusqlite::Connection;

use super::places;
use super::tally::{Tally, count};
use super::time::{DAY, HOUR, MINUTE, Span, Time};

/// Short periods are dropped some while after the last range that reads them.
const KEPT_FOR: [(Span, Time); 2] = [(Span::Minute, 2 * HOUR), (Span::Hour, 2 * DAY)];

const DUE_ROWS: u32 = 2_000;
const DUE_BYTES: u32 = 512 * 1024;

pub fn append(db: &Connection, tally: &Tally, places: &Tally, now: Time) -> rusqlite::Result<()> {
    if !tally.is_empty() {
        db.prepare_cached("INSERT INTO journal VALUES (?, ?, ?, ?)")?.execute((
            now,
            tally.batches.cast_signed(),
            tally.pack(),
            places.pack(),
        ))?;
    }
    Ok(())
}

/// The journal's rows, summed by the minute that they fall in.
pub fn minutes(db: &Connection) -> anyhow::Result<HashMap<Time, Tally>> {
    let mut minutes = HashMap::<Time, Tally>::default();
    let mut select = db.prepare_cached("SELECT at, batches, tally FROM journal")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let minute = minutes.entry(Span::Minute.start(row.get(0)?, &TimeZone::UTC)).or_default();
        minute.add_packed(count(row, 1)?, row.get_ref(2)?.as_blob()?)?;
    }
    Ok(minutes)
}

/// Rolling up rewrites whole periods, so it waits until the journal is old, or long enough to slow a reader.
pub fn is_due(db: &Connection, now: Time) -> rusqlite::Result<bool> {
    db.prepare_cached(
        "SELECT count(*) > ? OR total(length(tally) + length(places)) > ? OR total(at NOT BETWEEN ? AND ?) > 0 FROM journal",
    )?
    .query_one((DUE_ROWS, DUE_BYTES, now - MINUTE + 1, now), |row| row.get(0))
}

/// Moves the journal's counts into their periods. It must run inside a transaction.
pub fn roll_up(db: &Connection, now: Time, zone: &TimeZone) -> anyhow::Result<()> {
    let mut periods = HashMap::<(Span, Time), Tally>::default();
    for (minute, tally) in minutes(db)? {
        for span in Span::ALL {
            periods.entry((span, span.start(minute, zone))).or_default().add(&tally);
        }
    }
    for ((span, start), tally) in periods {
        add_to_period(db, span, start, tally)?;
    }
    places::roll_up(db)?;
    db.prepare_cached("DELETE FROM journal")?.execute([])?;
    for (span, life) in KEPT_FOR {
        db.prepare_cached("DELETE FROM periods WHERE span = ? AND start < ?")?
            .execute((span.seconds(), now - life))?;
    }
    Ok(())
}

fn add_to_period(db: &Connection, span: Span, start: Time, mut tally: Tally) -> anyhow::Result<()> {
    let mut select = db.prepare_cached("SELECT batches, tally FROM periods WHERE span = ? AND start = ?")?;
    if let Some(row) = select.query((span.seconds(), start))?.next()? {
        tally.add_packed(count(row, 0)?, row.get_ref(1)?.as_blob()?)?;
    }
    let total = tally.total();
    db.prepare_cached("INSERT OR REPLACE INTO periods VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?.execute((
        span.seconds(),
        start,
        tally.batches.cast_signed(),
        total.impressions.cast_signed(),
        total.viewable.cast_signed(),
        total.prefetches.cast_signed(),
        total.reads.cast_signed(),
        tally.pack(),
        total.clicks.cast_signed(),
    ))?;
    Ok(())
}
