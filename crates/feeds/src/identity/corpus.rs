//! The histories of all configured feeds, and the one list of stories that they make.

use std::cmp::Reverse;
use std::collections::hash_map::Entry::{Occupied, Vacant};
use std::sync::Arc;

use chrono::{DateTime, Utc};
use foldhash::{HashMap, HashMapExt, HashSet};

use super::history::{Changes, History};
use super::ids::Id;
use super::record::{Presence, Record};
use crate::{Document, MAX_STORIES, Story};

/// The stories as their sources have them, before any decision of the site's editor.
#[derive(Clone, Debug, Default)]
pub struct Listing {
    /// Each is that of the first feed that has one.
    pub title: Option<String>,
    pub language: Option<String>,
    /// Newest first. Undated stories come last, and ties keep their feed's order.
    pub stories: Vec<Arc<Story>>,
    /// Which of them a feed has had a tombstone for, and since when.
    pub deleted: HashMap<String, DateTime<Utc>>,
    /// From each id that was merged into another to the id that the story has now.
    pub aliases: Arc<HashMap<String, String>>,
    /// How many of the oldest did not fit.
    pub left_out: usize,
}

/// Feeds are known by a key of the caller's choice.
pub struct Corpus {
    histories: HashMap<String, History>,
    /// Every id that was ever given. A story that has left the site still has figures, and may come back.
    taken: HashSet<Id>,
    aliases: HashMap<Id, Id>,
    unsaved_aliases: Vec<(Id, Id)>,
    /// `aliases` as a listing holds them, until they change.
    shared_aliases: Option<Arc<HashMap<String, String>>>,
    limit: usize,
}

impl Default for Corpus {
    fn default() -> Self {
        Self::new(HashSet::default(), HashMap::default())
    }
}

impl Corpus {
    /// Goes on from the ids that an earlier corpus gave, and the aliases that it made.
    pub fn new(mut taken: HashSet<Id>, aliases: HashMap<Id, Id>) -> Self {
        taken.extend(aliases.keys());
        let (histories, unsaved_aliases) = Default::default();
        Self { histories, taken, aliases, unsaved_aliases, shared_aliases: None, limit: MAX_STORIES }
    }

    #[cfg(test)]
    pub(super) fn with_limit(limit: usize) -> Self {
        Self { limit, ..Self::default() }
    }

    pub fn history(&self, key: &str) -> Option<&History> {
        self.histories.get(key)
    }

    pub fn insert(&mut self, key: &str, mut history: History) {
        history.rename(|id| current(&self.aliases, id));
        self.histories.insert(key.into(), history);
    }

    pub fn remove(&mut self, key: &str) {
        self.histories.remove(key);
    }

    /// How many stories of `history` no feed here has.
    pub fn count_missing(&self, history: &History) -> usize {
        let ids: HashSet<_> = self.histories.values().flat_map(History::records).map(Record::id).collect();
        history.records.iter().filter(|record| !ids.contains(&record.id)).count()
    }

    /// Takes in a new reading of a feed. If anything changed, returns how many old stories no longer fit.
    pub fn update(&mut self, key: &str, document: Document, now: DateTime<Utc>) -> Option<usize> {
        let history = self.histories.entry(key.into()).or_default();
        history.update(document, &mut self.taken, now).then(|| history.limit(self.limit))
    }

    /// Gives the copies of a story in these feeds one id: the one that was given first.
    pub fn merge_copies(&mut self, keys: &[&str]) {
        let mut firsts = HashMap::with_capacity(self.count(keys));
        for record in records(&self.histories, keys) {
            let first: &mut &Record = firsts.entry(record.prints.copy()).or_insert(record);
            if first.id == record.id {
                continue;
            }
            let later = if record.life.first_seen < first.life.first_seen {
                std::mem::replace(first, record)
            } else {
                record
            };
            let [old, new] = [later.id, first.id].map(|id| current(&self.aliases, id).unwrap_or(id));
            if old != new {
                self.aliases.insert(old, new);
                self.unsaved_aliases.push((old, new));
                self.shared_aliases = None;
            }
        }
        if self.shared_aliases.is_none() && !self.aliases.is_empty() {
            self.histories.values_mut().for_each(|history| history.rename(|id| current(&self.aliases, id)));
        }
    }

    /// The stories of these feeds, each once. Those that have not changed are shared with earlier listings.
    pub fn listing(&mut self, keys: &[&str]) -> Listing {
        self.merge_copies(keys);
        let (mut shown, mut deleted) = (Vec::<&Record>::new(), HashMap::default());
        let mut positions = HashMap::with_capacity(self.count(keys));
        for record in records(&self.histories, keys) {
            match positions.entry(record.id) {
                Occupied(at) if precedence(record) > precedence(shown[*at.get()]) => {
                    shown[*at.get()] = record
                }
                Occupied(_) => {}
                Vacant(free) => {
                    free.insert(shown.len());
                    shown.push(record);
                }
            }
            if let (Presence::Deleted, Some(since)) = (record.life.presence, record.life.changed) {
                deleted.entry(record.story.id.clone()).or_insert(since);
            }
        }
        // The sort is stable, and `None` is less than any date.
        shown.sort_by_key(|record| Reverse(record.published));

        let heads = || keys.iter().filter_map(|key| self.histories.get(*key)?.head());
        let aliases = self.shared_aliases.get_or_insert_with(|| {
            let pair = |old: &Id| Some((old.to_string(), current(&self.aliases, *old)?.to_string()));
            Arc::new(self.aliases.keys().filter_map(pair).collect())
        });
        Listing {
            title: heads().map(|head| head.title.clone()).find(|title| !title.is_empty()),
            language: heads().find_map(|head| head.language.clone()),
            stories: shown.iter().take(self.limit).map(|record| Arc::clone(&record.story)).collect(),
            deleted,
            aliases: Arc::clone(aliases),
            left_out: shown.len().saturating_sub(self.limit),
        }
    }

    /// Pairs of an old id and the id that it was merged into.
    pub fn unsaved_aliases(&self) -> &[(Id, Id)] {
        &self.unsaved_aliases
    }

    pub fn mark_saved(&mut self) {
        self.unsaved_aliases.clear();
        self.histories.values_mut().for_each(|history| history.unsaved = Changes::default());
    }

    fn count(&self, keys: &[&str]) -> usize {
        keys.iter().filter_map(|key| self.history(key)).map(|history| history.records.len()).sum()
    }
}

fn records<'a>(histories: &'a HashMap<String, History>, keys: &[&str]) -> impl Iterator<Item = &'a Record> {
    keys.iter().filter_map(|key| histories.get(*key)).flat_map(History::records)
}

/// The id that `id` was merged into, through any number of merges.
fn current(aliases: &HashMap<Id, Id>, id: Id) -> Option<Id> {
    std::iter::successors(aliases.get(&id), |id| aliases.get(*id)).last().copied()
}

/// Which copy of a story is shown: one that is still in its feed, with the latest correction. When it has
/// left them all, the last to leave says whether it was pulled.
fn precedence(record: &Record) -> impl Ord + use<> {
    (record.is_listed(), record.life.changed, record.life.presence == Presence::Pulled)
}
