//! Every story that one feed has had.

use std::cmp::Reverse;

use chrono::{DateTime, Utc};
use foldhash::{HashMap, HashSet};

use super::ids::{self, Id};
use super::matching::recognise;
use super::record::{Life, Presence, Record};
use crate::formats::{Document, Entry};

/// What a feed says of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    /// A hash of its id or its own address, which may hold a token.
    pub id: Option<u64>,
    /// Empty when it has none.
    pub title: String,
    pub language: Option<String>,
}

#[derive(Debug, Default)]
pub struct History {
    /// None until the feed has been read.
    head: Option<Head>,
    /// The latest document's stories in its order, then those that have left it, the latest to leave first.
    pub(super) records: Vec<Record>,
    pub(super) unsaved: Changes,
}

/// How a history differs from what was last saved of it.
#[derive(Debug, Default)]
pub struct Changes {
    /// The stories that are new or changed, and those that are gone.
    pub stories: HashSet<Id>,
    /// Whether anything differs, if only the order or the head.
    pub any: bool,
}

impl Changes {
    fn note(&mut self, id: Id) {
        self.stories.insert(id);
        self.any = true;
    }
}

impl History {
    /// Restores a history from its parts.
    pub fn new(head: Head, records: Vec<Record>) -> Self {
        Self { head: Some(head), records, unsaved: Changes::default() }
    }

    pub fn head(&self) -> Option<&Head> {
        self.head.as_ref()
    }

    pub fn records(&self) -> &[Record] {
        &self.records
    }

    pub fn unsaved(&self) -> &Changes {
        &self.unsaved
    }

    /// How many of its stories `document` has, if it is this same feed: they share an id, or most items.
    pub fn kinship(&self, document: &Document) -> Option<usize> {
        let matches = recognise(&self.records, &document.entries).into_iter().zip(&document.entries);
        // Unrelated feeds may use the same guids.
        let is_shared = |(at, entry): &(Option<usize>, &Entry)| {
            at.is_some_and(|at| self.records[at].prints.title == entry.prints.title)
        };
        let shared = matches.filter(is_shared).count();
        let listed = self.records.iter().filter(|record| record.life.presence == Presence::Listed).count();
        let share_an_id = document.head.id.is_some() && document.head.id == self.head.as_ref()?.id;
        (share_an_id || 2 * shared > listed.max(document.entries.len())).then_some(shared)
    }

    /// Takes in a new reading of the feed, and says whether anything changed.
    pub(super) fn update(&mut self, document: Document, taken: &mut HashSet<Id>, now: DateTime<Utc>) -> bool {
        let matches = recognise(&self.records, &document.entries);
        let new = new_entries(&document.entries, &matches);
        let mut seeds = ids::seeds(&document.name, &document.entries, &new);
        let seeds: HashMap<_, _> = new.iter().filter_map(|position| seeds.remove_entry(position)).collect();
        let deleted: HashSet<_> = document.deleted.into_iter().map(Some).collect();
        let life = Life {
            presence: Presence::Listed,
            first_seen: now,
            was_imported: self.head.is_none(),
            changed: None,
        };

        let mut changes = Changes { any: self.head.as_ref() != Some(&document.head), ..Changes::default() };
        // The positions of the document's stories among the records, and the dates of those that it had
        // before.
        let (mut order, mut stayed) = (Vec::with_capacity(self.records.len() + new.len()), Vec::new());
        for (position, (entry, known)) in document.entries.into_iter().zip(matches).enumerate() {
            let presence =
                if deleted.contains(&entry.prints.key) { Presence::Deleted } else { Presence::Listed };
            if let Some(at) = known {
                let record = &mut self.records[at];
                stayed.extend(record.published.filter(|_| record.is_listed()));
                if record.revise(entry, now) | record.set_presence(presence, now) {
                    changes.note(record.id);
                }
                order.push(at);
            } else if let Some(&seed) = seeds.get(&position) {
                let mut record = Record::first(Id::take(seed, taken, &entry), entry, life, now);
                record.set_presence(presence, now);
                changes.note(record.id);
                order.push(self.records.len());
                self.records.push(record);
            }
        }

        let mut is_absent = vec![true; self.records.len()];
        order.iter().for_each(|&at| is_absent[at] = false);
        stayed.sort_unstable();
        for (at, record) in self.records.iter_mut().enumerate().filter(|(at, _)| is_absent[*at]) {
            let presence = match record.life.presence {
                _ if deleted.contains(&record.prints.key) => Presence::Deleted,
                _ if record.is_listed() && is_newer_than_half(record.published, &stayed) => Presence::Pulled,
                _ if record.is_listed() => Presence::Expired,
                presence => presence,
            };
            if record.set_presence(presence, now) {
                changes.note(record.id);
            }
            order.push(at);
        }

        if !order.is_sorted() {
            self.records = order.into_iter().map(|at| self.records[at].clone()).collect();
            changes.any = true;
        }
        self.head = Some(document.head);
        self.unsaved.stories.extend(changes.stories);
        self.unsaved.any |= changes.any;
        changes.any
    }

    /// Keeps the newest `limit` stories, and returns how many that leaves out.
    pub(super) fn limit(&mut self, limit: usize) -> usize {
        let excess = self.records.len().saturating_sub(limit);
        if excess > 0 {
            self.records.sort_by_key(|record| Reverse(record.published));
            self.records.drain(limit..).for_each(|record| self.unsaved.note(record.id));
        }
        excess
    }

    /// Gives merged stories their new ids. Of two records that then share one, the first stays.
    pub(super) fn rename(&mut self, new_id: impl Fn(Id) -> Option<Id>) {
        let mut renamed = HashMap::default();
        for record in &mut self.records {
            if let Some(id) = new_id(record.id) {
                self.unsaved.note(record.id);
                self.unsaved.note(id);
                record.rename(id);
                renamed.insert(id, false);
            }
        }
        self.records
            .retain(|record| renamed.get_mut(&record.id).is_none_or(|seen| !std::mem::replace(seen, true)));
    }
}

/// The positions of the entries that are neither known nor a copy of another entry.
fn new_entries(entries: &[Entry], matches: &[Option<usize>]) -> Vec<usize> {
    let unmatched = || (0..entries.len()).filter(|&position| matches[position].is_none());
    let mut firsts: HashMap<_, _> = unmatched().rev().map(|at| (entries[at].prints.copy(), at)).collect();
    for (entry, _) in entries.iter().zip(matches).filter(|(_, known)| known.is_some()) {
        firsts.remove(&entry.prints.copy());
    }
    firsts.into_values().collect()
}

fn is_newer_than_half(date: Option<DateTime<Utc>>, sorted: &[DateTime<Utc>]) -> bool {
    let older = sorted.partition_point(|other| Some(*other) < date);
    older > 0 && 2 * older >= sorted.len()
}
