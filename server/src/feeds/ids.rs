//! Gives each story an id, and recognises the story when its feed is read again.

use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::hash::Hash;

use foldhash::HashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::formats::Entry;
use crate::story::{Story, id_from};

/// The parts of a story by which items that share a key, or have none, are told apart.
#[derive(Clone, Copy)]
enum Part {
    Link,
    Date,
    Summary,
    Title,
}
use Part::{Date, Link, Summary, Title};

/// An id is made from the first of these that no other item of the document shares. The title comes last,
/// because headlines get edited.
const ID_PARTS: [&[Part]; 4] = [&[], &[Link, Date], &[Link, Date, Summary], &[Link, Date, Summary, Title]];

/// Without a key of its own, an item is an earlier one if at most one of its date, summary and title changed.
const MATCHING_PARTS: [&[Part]; 4] =
    [&[Link, Date, Summary, Title], &[Link, Date, Title], &[Link, Date, Summary], &[Link, Summary, Title]];

/// Every id that has been given, with the likeness of its story.
#[derive(Default)]
pub struct Ids(HashMap<u64, u64>);

impl Ids {
    pub fn insert(&mut self, id: &str, likeness: u64) {
        self.0.insert(xxh3_64(id.as_bytes()), likeness);
    }

    /// An id made from `seed` that no different story has. A copy of a story gets the id of the original.
    pub fn give(&mut self, mut seed: u64, story: &Story) -> String {
        let likeness = likeness(story);
        loop {
            let id = id_from(seed);
            match self.0.entry(xxh3_64(id.as_bytes())) {
                Occupied(taken) if *taken.get() != likeness => {}
                Occupied(_) => return id,
                Vacant(free) => {
                    free.insert(likeness);
                    return id;
                }
            }
            seed = xxh3_64_with_seed(&likeness.to_le_bytes(), seed);
        }
    }
}

/// Equal for copies of one story.
pub fn likeness(story: &Story) -> u64 {
    hash(0, story, ID_PARTS[3])
}

/// What each entry's id is made from, in a feed that calls itself `identity`.
pub fn seeds(identity: &str, entries: &[Entry]) -> Vec<u64> {
    let mut seeds = vec![0; entries.len()];
    let mut undecided: Vec<usize> = (0..entries.len()).collect();
    for parts in ID_PARTS {
        for &index in &undecided {
            let Entry { key, story } = &entries[index];
            seeds[index] = hash(xxh3_64_with_seed(identity.as_bytes(), key.unwrap_or(0)), story, parts);
        }
        let lone = lone_positions(undecided.iter().map(|&index| seeds[index]));
        undecided.retain(|&index| lone[&seeds[index]].is_none() || !can_identify(&entries[index], parts));
    }
    seeds
}

/// For each of `fresh`, the position in `known` of the story that it is a new reading of.
pub fn recognise(known: &[Entry], fresh: &[Entry]) -> Vec<Option<usize>> {
    if known.is_empty() {
        return vec![None; fresh.len()];
    }
    let [known_keys, fresh_keys] =
        [known, fresh].map(|entries| lone_positions(entries.iter().map(|e| e.key)));
    let by_key = |key: Option<u64>| key.and(fresh_keys[&key]).and(*known_keys.get(&key)?);
    let is_reused = |position: &usize, entry: &Entry| are_unrelated(&known[*position].story, &entry.story);
    let mut matches: Vec<_> =
        fresh.iter().map(|entry| by_key(entry.key).filter(|at| !is_reused(at, entry))).collect();

    let mut is_matched = vec![false; known.len()];
    matches.iter().flatten().for_each(|&position| is_matched[position] = true);
    for parts in MATCHING_PARTS {
        // A story that is the same in every part may have a new key, as where guids number the positions.
        let is_whole = parts.len() == MATCHING_PARTS[0].len();
        let print = |entry: &Entry| hash(entry.key.filter(|_| !is_whole).unwrap_or(0), &entry.story, parts);
        let mut candidates: HashMap<_, _> = (known.iter().enumerate().rev())
            .filter(|(position, entry)| !is_matched[*position] && is_telling(&entry.story, parts))
            .map(|(position, entry)| (print(entry), position))
            .collect();
        for (entry, found) in fresh.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
            *found = candidates.remove(&print(entry)).inspect(|&position| is_matched[position] = true);
        }
    }
    matches
}

/// Whether nothing but a key joins them.
fn are_unrelated(old: &Story, new: &Story) -> bool {
    let differ_in_date = old.published != new.published || old.published.is_none();
    let differ_in_link = matches!((&old.link, &new.link), (Some(old), Some(new)) if old != new);
    differ_in_link && old.title != new.title && old.summary != new.summary && differ_in_date
}

fn can_identify(entry: &Entry, parts: &[Part]) -> bool {
    entry.key.is_some() || is_telling(&entry.story, parts)
}

/// Whether these parts of `story` say anything about it. A link does not: it may be the home page.
fn is_telling(story: &Story, parts: &[Part]) -> bool {
    parts.iter().any(|part| match part {
        Link => false,
        Date => story.published.is_some(),
        Summary => !story.summary.is_empty(),
        Title => true,
    })
}

/// The position of each value that occurs once, and `None` for each that repeats.
fn lone_positions<T: Hash + Eq>(values: impl Iterator<Item = T>) -> HashMap<T, Option<usize>> {
    let mut positions = HashMap::default();
    for (position, value) in values.enumerate() {
        positions.entry(value).and_modify(|lone| *lone = None).or_insert(Some(position));
    }
    positions
}

fn hash(seed: u64, story: &Story, parts: &[Part]) -> u64 {
    let date = story.published.map_or(0, |date| date.timestamp()).to_le_bytes();
    parts.iter().fold(seed, |seed, part| {
        let bytes = match part {
            Link => story.link.as_deref().unwrap_or_default().as_bytes(),
            Date => &date,
            Summary => story.summary.as_bytes(),
            Title => story.title.as_bytes(),
        };
        xxh3_64_with_seed(bytes, seed)
    })
}
