//! Counts by story, and their packed form.
//!
//! A period's counts are one value rather than a row for each story, so a commit writes one row,
//! and a month's figures are thirty reads however many stories there are.

use anyhow::{Context, ensure};
use foldhash::HashMap;
use idlewire_app::stats::Counts;

/// A story's row in `stories`, or a place.
pub type Key = i64;

/// A packed tally's first byte. The first format has only impressions, viewable, prefetches and reads.
const FIRST_FORMAT: u8 = 1;
const FORMAT: u8 = 2;

#[derive(Debug, Default)]
pub struct Tally {
    pub batches: u64,
    counts: HashMap<Key, Counts>,
}

impl Tally {
    pub fn entry(&mut self, key: Key) -> &mut Counts {
        self.counts.entry(key).or_default()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, Counts)> {
        self.counts.iter().map(|(key, counts)| (*key, *counts))
    }

    pub fn is_empty(&self) -> bool {
        self.batches == 0 && self.counts.is_empty()
    }

    pub fn total(&self) -> Counts {
        let mut total = Counts::default();
        self.counts.values().for_each(|counts| total += *counts);
        total
    }

    pub fn add(&mut self, other: &Self) {
        self.batches += other.batches;
        other.iter().for_each(|(key, counts)| *self.entry(key) += counts);
    }

    pub fn add_packed(&mut self, batches: u64, packed: &[u8]) -> anyhow::Result<()> {
        self.batches += batches;
        unpack(packed, |key, counts| *self.entry(key) += counts)
    }

    /// The format, then LEB128 numbers for each key in order: the step from the last key, and the counts.
    pub fn pack(&self) -> Vec<u8> {
        let mut entries: Vec<_> = self.counts.iter().map(|(key, counts)| (*key, counts)).collect();
        entries.sort_unstable_by_key(|(key, _)| *key);
        let mut packed = Vec::with_capacity(1 + entries.len() * 10);
        packed.push(FORMAT);
        let mut last = 0;
        for (key, counts) in entries {
            let numbers = [
                (key - last).cast_unsigned(),
                counts.impressions,
                counts.viewable,
                counts.prefetches,
                counts.reads,
                counts.clicks,
                counts.prefetches_used,
                counts.early_impressions,
                counts.early_prefetches,
            ];
            numbers.into_iter().for_each(|number| write_number(&mut packed, number));
            last = key;
        }
        packed
    }
}

/// Reads a count from a column. SQLite's integers are signed.
pub fn count(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

/// Calls `each` with every key of a packed tally, in order.
pub fn unpack(mut packed: &[u8], mut each: impl FnMut(Key, Counts)) -> anyhow::Result<()> {
    const DAMAGED: &str = "the store holds a damaged tally";
    let format = *packed.split_off_first().context(DAMAGED)?;
    ensure!(matches!(format, FIRST_FORMAT | FORMAT), DAMAGED);
    let mut key = 0;
    while !packed.is_empty() {
        let counts;
        (key, counts) = read_entry(&mut packed, key, format).context(DAMAGED)?;
        each(key, counts);
    }
    Ok(())
}

fn read_entry(packed: &mut &[u8], last: Key, format: u8) -> Option<(Key, Counts)> {
    let mut next = || read_number(packed);
    let key = last.checked_add(next()?.try_into().ok()?)?;
    let [impressions, viewable, prefetches, reads] = [next()?, next()?, next()?, next()?];
    let [clicks, prefetches_used, early_impressions, early_prefetches] = if format == FIRST_FORMAT {
        [0, 0, impressions, prefetches]
    } else {
        [next()?, next()?, next()?, next()?]
    };
    let counts = Counts {
        impressions,
        viewable,
        prefetches,
        reads,
        clicks,
        prefetches_used,
        early_impressions,
        early_prefetches,
    };
    Some((key, counts))
}

fn write_number(packed: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        packed.push(number as u8 | 0x80);
        number >>= 7;
    }
    packed.push(number as u8);
}

fn read_number(packed: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *packed.split_off_first()?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}
