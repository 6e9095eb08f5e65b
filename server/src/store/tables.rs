//! Every change to the store. It is told the time, and knows nothing of threads.

use std::mem;

use foldhash::HashSet;
use idlewire_leptos::delivery::RESEND_FOR;
use rusqlite::{Connection, TransactionBehavior};

use super::entry::{Batch, Entry, Receipt};
use super::stories::Keys;
use super::tally::{Counts, Tally};
use super::time::{DAY, EARLIEST, Time};
use super::{journal, vitals};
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
}

impl Tables {
    pub fn new(db: Connection) -> Self {
        Self { db, keys: Keys::default() }
    }

    /// Stores a group of entries in one transaction: all of them, or none.
    pub fn commit(&mut self, entries: &mut [Entry], now: Time) -> anyhow::Result<Vec<Outcome>> {
        let db = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Put back only after the commit, since a rollback takes new keys with it.
        let mut keys = mem::take(&mut self.keys);
        let mut group = Group { db: &db, keys: &mut keys, tally: Tally::default(), now };
        let outcomes = entries.iter_mut().map(|entry| group.add(entry)).collect::<anyhow::Result<_>>()?;
        journal::append(&db, &group.tally, now)?;
        db.commit()?;
        self.keys = keys;
        Ok(outcomes)
    }

    /// Rolls the journal up and prunes what has expired. Returns whether there is more to prune.
    pub fn tidy(&mut self, now: Time) -> anyhow::Result<bool> {
        let db = self.db.transaction_with_behavior(TransactionBehavior::Immediate)?;
        if journal::is_due(&db, now)? {
            journal::roll_up(&db, now)?;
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

/// A transaction in the making.
struct Group<'a> {
    db: &'a Connection,
    keys: &'a mut Keys,
    tally: Tally,
    now: Time,
}

impl Group<'_> {
    fn add(&mut self, entry: &mut Entry) -> anyhow::Result<Outcome> {
        match entry {
            Entry::Batch(batch, _) if self.is_repeat(batch)? => return Ok(Outcome::Repeat),
            Entry::Batch(batch, catalogue) => {
                self.tally.batches += 1;
                self.count(&mut batch.impressions, catalogue, |counts| counts.impressions += 1)?;
                self.count(&mut batch.viewable, catalogue, |counts| counts.viewable += 1)?;
                self.count(&mut batch.reads, catalogue, |counts| counts.reads += 1)?;
                if let Some(report) = &batch.vitals {
                    vitals::record(self.db, batch.receipt.as_ref(), report, self.now)?;
                }
            }
            Entry::Prefetch(story) => self.tally.story(self.keys.of(self.db, story)?).prefetches += 1,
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
        catalogue: &Catalogue,
        add_one: impl Fn(&mut Counts),
    ) -> rusqlite::Result<()> {
        let mut counted = HashSet::default();
        for index in 0..ids.len() {
            if let Some(key) = self.keys.find(self.db, &ids[index], catalogue)?
                && counted.insert(key)
            {
                add_one(self.tally.story(key));
                ids.swap(counted.len() - 1, index);
            }
        }
        ids.truncate(counted.len());
        Ok(())
    }
}
