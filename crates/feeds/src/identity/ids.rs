//! Ids. They are hashed from what a feed says, so the same feed gives the same ids on any machine.

use std::fmt::{self, Write};
use std::str::FromStr;

use anyhow::{Context, ensure};
use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::formats::Entry;

const DIGITS: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
const LENGTH: usize = 12;

/// 60 bits, written as 12 characters of base 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

impl Id {
    /// From the low 60 of `bits`.
    pub fn new(bits: u64) -> Self {
        Self(bits & ((1 << (5 * LENGTH)) - 1))
    }

    /// Takes an id made from `seed` that is not `taken` yet.
    pub(super) fn take(mut seed: u64, taken: &mut HashSet<Id>, entry: &Entry) -> Self {
        while !taken.insert(Self::new(seed)) {
            seed = hash(seed, entry, LEVELS - 1);
        }
        Self::new(seed)
    }
}

impl fmt::Display for Id {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (0..LENGTH)
            .try_for_each(|place| formatter.write_char(DIGITS[(self.0 >> (5 * place)) as usize % 32].into()))
    }
}

impl FromStr for Id {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        ensure!(text.len() == LENGTH, "an id has {LENGTH} characters");
        text.bytes().rev().try_fold(Self(0), |id, byte| {
            let digit =
                DIGITS.iter().position(|digit| *digit == byte).context("an id is written in a-z and 2-7")?;
            Ok(Self(id.0 << 5 | digit as u64))
        })
    }
}

/// How many ways there are to hash an item: by its key, then with its link and date, its summary and its
/// title.
const LEVELS: usize = 4;

/// What the ids of `wanted` are made from, in a feed called `name`: the first hash of each that no other of
/// `entries` shares. The title comes last, because headlines get edited.
pub fn seeds(name: &str, entries: &[Entry], wanted: &[usize]) -> HashMap<usize, u64> {
    let keys: HashSet<_> = wanted.iter().map(|&position| entries[position].prints.key).collect();
    let mut undecided: Vec<_> =
        (0..entries.len()).filter(|&at| keys.contains(&entries[at].prints.key)).collect();
    let mut seeds = HashMap::default();
    for level in 0..LEVELS {
        let mut counts = HashMap::<u64, usize>::default();
        for &position in &undecided {
            let entry = &entries[position];
            let seed = hash(xxh3_64_with_seed(name.as_bytes(), entry.prints.key.unwrap_or(0)), entry, level);
            seeds.insert(position, seed);
            *counts.entry(seed).or_default() += 1;
        }
        undecided.retain(|at| counts[&seeds[at]] > 1 || !is_telling(&entries[*at], level));
    }
    seeds
}

/// Whether what is hashed at `level` says anything about the item. A link does not: it may be the home page.
fn is_telling(Entry { prints, story, .. }: &Entry, level: usize) -> bool {
    let parts = [prints.key.is_some(), story.published.is_some(), !story.summary.is_empty(), true];
    parts[..=level].contains(&true)
}

fn hash(seed: u64, Entry { story, .. }: &Entry, level: usize) -> u64 {
    let date = story.published.map_or(0, |date| date.timestamp()).to_le_bytes();
    let link = story.link.as_deref().unwrap_or_default();
    let parts = [link.as_bytes(), &date, story.summary.as_bytes(), story.title.as_bytes()];
    parts[..[0, 2, 3, 4][level]].iter().fold(seed, |seed, part| xxh3_64_with_seed(part, seed))
}
