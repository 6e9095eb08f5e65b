//! Every change to the store. It is told the time, and knows nothing of threads.

use std::mem;

use idlewire_app::impressions::wire::RESEND_HOURS;
use rusqlite::{Connection, TransactionBehavior};

use super::entry::{Batch, Entry, Receipt};
use super::stories::{self, Keys};
use super::tally::{Counts, Tally};
use super::time::{HOUR, Time};
use super::{journal, vitals};
use crate::catalogue::Catalogue;

/// How long a batch is remembered: twice as long as a page may resend it.
pub const RECEIPT_LIFE: Time = 2 * RESEND_HOURS as Time * HOUR;

/// The most rows that one tidying prunes, so that batches never wait long behind it.
const PRUNE_ROWS: u32 = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Stored,
    Repeat,
}

pub struct Ledger {
    pub(super) db: Connection,
    keys: Keys,
}

impl Ledger {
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
        let expired = now - RECEIPT_LIFE;
        let receipts = db
            .prepare_cached(
                "DELETE FROM receipts WHERE at < ? AND rowid IN (SELECT rowid FROM receipts ORDER BY rowid LIMIT ?)",
            )?
            .execute((expired, PRUNE_ROWS))?;
        let views = vitals::forget_views(&db, expired, PRUNE_ROWS)?;
        if views > 0 {
            vitals::drop_superseded(&db, expired, PRUNE_ROWS)?;
        }
        db.commit()?;
        Ok(receipts.max(views) == PRUNE_ROWS as usize)
    }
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
            Entry::Titles(catalogue) => stories::retitle(self.db, catalogue)?,
        }
        Ok(Outcome::Stored)
    }

    /// Files the batch's receipt, and tells whether it was there already.
    fn is_repeat(&self, batch: &Batch) -> rusqlite::Result<bool> {
        let Some(Receipt { view, seq }) = &batch.receipt else { return Ok(false) };
        let mut insert = self.db.prepare_cached("INSERT OR IGNORE INTO receipts VALUES (?, ?, ?)")?;
        Ok(insert.execute((view, seq.cast_signed(), self.now))? == 0)
    }

    /// Counts the ids that name a story, and removes the others.
    fn count(
        &mut self,
        ids: &mut Vec<String>,
        catalogue: &Catalogue,
        add_one: impl Fn(&mut Counts),
    ) -> rusqlite::Result<()> {
        let mut known = 0;
        for index in 0..ids.len() {
            if let Some(key) = self.keys.find(self.db, &ids[index], catalogue)? {
                add_one(self.tally.story(key));
                ids.swap(known, index);
                known += 1;
            }
        }
        ids.truncate(known);
        Ok(())
    }
}
