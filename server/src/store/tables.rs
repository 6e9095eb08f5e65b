//! Every change to the store. The time is a parameter, so that tests can set it.

use std::mem;

use foldhash::{HashMap, HashSet};
use idlewire_app::place::Place;
use idlewire_app::stats::Counts;
use idlewire_leptos::delivery::RESEND_FOR;
use jiff::tz::TimeZone;
use rusqlite::{Connection, TransactionBehavior};

use super::entry::{Batch, Entry, Receipt};
use super::stories::Keys;
use super::tally::Tally;
use super::time::{DAY, EARLIEST, Time};
use super::{journal, places, vitals};
use crate::catalogue::Catalogue;

/// How long a batch is remembered: twice as long as a page may resend it.
pub const RECEIPT_LIFE: Time = 2 * RESEND_FOR.as_secs() as Time;

/// The most rows that one tidying prunes, so that batches never wait long behind it.
const PRUNE_ROWS: u32 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Stored,
    Repeat,
}

pub struct Tables {
    pub(super) db: Connection,
    keys: Keys,
    zone: TimeZone,
}

impl Tables {
    pub fn new(db: Connection, zone: TimeZone) -> Self {
        Self { db, keys: Keys::default(), zone }
    }

    /// Stores a group of entries in one transaction: all of them, or none.
    pub fn commit(&mut self, entries: &mut [Entry], now: Time) -> anyhow::Result<Vec<Outcome>> {
        let db = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Put back only after the commit, since a rollback takes new keys with it.
        let mut keys = mem::take(&mut self.keys);
        let mut group =
            Group { db: &db, keys: &mut keys, tally: Tally::default(), places: Tally::default(), now };
        let outcomes = entries.iter_mut().map(|entry| group.add(entry)).collect::<anyhow::Result<_>>()?;
        journal::append(&db, &group.tally, &group.places, now)?;
        db.commit()?;
        self.keys = keys;
        Ok(outcomes)
    }

    /// Rolls the journal up and prunes what has expired. Returns whether there is more to prune.
    pub fn tidy(&mut self, now: Time) -> anyhow::Result<bool> {
        let db = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if journal::is_due(&db, now)? {
            journal::roll_up(&db, now, &self.zone)?;
        }
        let more = now >= EARLIEST && prune(&db, now)?;
        db.commit()?;
        Ok(more)
    }
}

/// Forgets the oldest views, and returns whether there may be more.
fn prune(db: &Connection, now: Time) -> rusqlite::Result<bool> {
    let (expired, ahead) = (now - RECEIPT_LIFE, now + DAY);
    // A receipt from a wrong clock may be a moment old, so its life starts now.
    let redated = db
        .prepare_cached(
            "UPDATE receipts SET at = ? WHERE rowid IN (SELECT rowid FROM receipts WHERE at < ? OR at > ? LIMIT ?)",
        )?
        .execute((now, EARLIEST, ahead, PRUNE_ROWS))?;
    let receipts = db
        .prepare_cached(
            "DELETE FROM receipts WHERE rowid IN (SELECT rowid FROM receipts WHERE at >= ? AND at < ? LIMIT ?)",
        )?
        .execute((EARLIEST, expired, PRUNE_ROWS))?;
    let views = vitals::forget_views(db, Time::MIN..expired, PRUNE_ROWS)?
        + vitals::forget_views(db, ahead..Time::MAX, PRUNE_ROWS)?;
    if views > 0 {
        vitals::drop_superseded(db, expired, now, PRUNE_ROWS)?;
    }
    Ok(redated.max(receipts).max(views) >= PRUNE_ROWS as usize)
}

/// The entries of one open transaction, and their counts so far.
struct Group<'a> {
    db: &'a Connection,
    keys: &'a mut Keys,
    tally: Tally,
    places: Tally,
    now: Time,
}

impl Group<'_> {
    fn add(&mut self, entry: &mut Entry) -> anyhow::Result<Outcome> {
        match entry {
            Entry::Batch(batch, _) if self.is_repeat(batch)? => return Ok(Outcome::Repeat),
            Entry::Batch(batch, catalogue) => {
                self.tally.batches += 1;
                let (none, nowhere) = (Counts::default(), &HashMap::default());
                for (ids, places, one) in [
                    (&mut batch.impressions, &batch.places, Counts { impressions: 1, ..none }),
                    (&mut batch.viewable, nowhere, Counts { viewable: 1, ..none }),
                    (&mut batch.clicks, &batch.click_places, Counts { clicks: 1, ..none }),
                    (&mut batch.reads, nowhere, Counts { reads: 1, ..none }),
                    (&mut batch.prefetches_used, nowhere, Counts { prefetches_used: 1, ..none }),
                ] {
                    self.count(ids, places, one, catalogue)?;
                }
                if let Some(report) = &batch.vitals {
                    vitals::record(self.db, batch.receipt.as_ref(), report, self.now)?;
                }
            }
            Entry::Prefetch(story) => self.tally.entry(self.keys.of(self.db, story)?).prefetches += 1,
            Entry::Titles(catalogue) => self.keys.follow(self.db, catalogue)?,
        }
        Ok(Outcome::Stored)
    }

    /// Files the batch's receipt, and tells whether it was there already.
    fn is_repeat(&self, batch: &Batch) -> rusqlite::Result<bool> {
        let Some(Receipt { view, seq }) = &batch.receipt else { return Ok(false) };
        let mut insert = self.db.prepare_cached("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)")?;
        Ok(insert.execute((view, seq.cast_signed(), self.now))? == 0)
    }

    /// Counts each story that the ids name, once, and removes the other ids.
    fn count(
        &mut self,
        ids: &mut Vec<String>,
        places: &HashMap<String, Place>,
        one: Counts,
        catalogue: &Catalogue,
    ) -> rusqlite::Result<()> {
        let mut counted = HashSet::default();
        for index in 0..ids.len() {
            if let Some(key) = self.keys.find(self.db, &ids[index], catalogue)?
                && counted.insert(key)
            {
                *self.tally.entry(key) += one;
                if let Some(place) = places.get(&ids[index]) {
                    places::count(&mut self.places, key, *place, one);
                }
                ids.swap(counted.len() - 1, index);
            }
        }
        ids.truncate(counted.len());
        Ok(())
    }
}
