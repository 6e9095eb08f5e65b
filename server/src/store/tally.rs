//! Counts by story, and their packed form.
//!
//! A period's counts are one value rather than a row for each story, so a commit writes one row,
//! and a month's figures are thirty reads however many stories there are.

use std::ops::AddAssign;

use anyhow::Context;
use foldhash::HashMap;

/// A story's row in `stories`.
pub type Key = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    pub impressions: u64,
    pub viewable: u64,
    pub prefetches: u64,
    pub reads: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.impressions += other.impressions;
        self.viewable += other.viewable;
        self.prefetches += other.prefetches;
        self.reads += other.reads;
    }
}

#[derive(Debug, Default)]
pub struct Tally {
    pub batches: u64,
    stories: HashMap<Key, Counts>,
}

impl Tally {
    pub fn story(&mut self, key: Key) -> &mut Counts {
        self.stories.entry(key).or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.batches == 0 && self.stories.is_empty()
    }

    pub fn total(&self) -> Counts {
        let mut total = Counts::default();
        self.stories.values().for_each(|counts| total += *counts);
        total
    }

    pub fn add(&mut self, other: &Self) {
        self.batches += other.batches;
        other.stories.iter().for_each(|(key, counts)| *self.story(*key) += *counts);
    }

    pub fn add_packed(&mut self, batches: u64, packed: &[u8]) -> anyhow::Result<()> {
        self.batches += batches;
        unpack(packed, |key, counts| *self.story(key) += counts)
    }

    /// Five LEB128 numbers for each story, in order of key: the step from the last key, then the counts.
    pub fn pack(&self) -> Vec<u8> {
        let mut stories: Vec<_> = self.stories.iter().map(|(key, counts)| (*key, counts)).collect();
        stories.sort_unstable_by_key(|(key, _)| *key);
        let mut packed = Vec::with_capacity(stories.len() * 6);
        let mut last = 0;
        for (key, counts) in stories {
            let step = u64::from(key - last);
            for number in [step, counts.impressions, counts.viewable, counts.prefetches, counts.reads] {
                write_number(&mut packed, number);
            }
            last = key;
        }
        packed
    }
}

/// Reads a count from a column. SQLite's integers are signed.
pub fn count(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<u64> {
    row.get(column).map(i64::cast_unsigned)
}

/// Calls `each` with every story of a packed tally.
pub fn unpack(mut packed: &[u8], mut each: impl FnMut(Key, Counts)) -> anyhow::Result<()> {
    let mut key = 0;
    while !packed.is_empty() {
        let counts;
        (key, counts) = read_story(&mut packed, key).context("the store holds a damaged tally")?;
        each(key, counts);
    }
    Ok(())
}

fn read_story(packed: &mut &[u8], last: Key) -> Option<(Key, Counts)> {
    let mut next = || read_number(packed);
    let key = last.checked_add(next()?.try_into().ok()?)?;
    Some((key, Counts { impressions: next()?, viewable: next()?, prefetches: next()?, reads: next()? }))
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
