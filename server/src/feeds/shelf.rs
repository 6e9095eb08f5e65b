//! Every story that one feed has had, and how shelves become the site's one list.

use std::cmp::Reverse;
use std::sync::Arc;

use foldhash::HashSet;

use super::formats::{Document, Entry};
use super::ids::{self, Ids};
use crate::story::Collection;

/// The masthead when no feed has a title.
const DEFAULT_TITLE: &str = "Idlewire";

#[derive(Default)]
pub struct Shelf {
    pub title: String,
    /// The latest document's stories in its order, then those that have dropped out of it.
    pub entries: Vec<Entry>,
}

/// How a reading of the feed changed its shelf.
#[derive(Default)]
pub struct Changes {
    /// New and edited stories.
    pub written: Vec<Entry>,
    /// The ids of the stories that no longer fit.
    pub removed: Vec<String>,
    /// Whether the stories, their order or the title changed.
    pub any: bool,
}

impl Shelf {
    /// Takes in a new reading of the feed, and keeps the newest `limit` stories.
    pub fn merge(&mut self, document: Document, ids: &mut Ids, limit: usize) -> Changes {
        let matches = ids::recognise(&self.entries, &document.entries);
        let seeds = ids::seeds(&document.identity, &document.entries);
        let mut changes = Changes::default();
        let mut entries = Vec::with_capacity(document.entries.len());
        for ((mut entry, known), seed) in document.entries.into_iter().zip(matches).zip(seeds) {
            let known = known.map(|position| &self.entries[position]);
            let story = Arc::make_mut(&mut entry.story);
            match known {
                Some(known) => {
                    story.id.clone_from(&known.story.id);
                    ids.insert(&story.id, ids::likeness(story));
                }
                None => story.id = ids.give(seed, story),
            }
            // An unchanged story stays shared with the edition that is being served.
            entries.push(known.filter(|known| known.story == entry.story).cloned().unwrap_or(entry));
        }
        entries.extend(self.entries.iter().cloned());
        keep_first_of_each_id(&mut entries, |entry| &entry.story.id);
        if entries.len() > limit {
            entries.sort_by_key(|entry| Reverse(entry.story.published));
            changes.removed = entries.drain(limit..).map(|entry| entry.story.id.clone()).collect();
        }

        let address = |entry: &Entry| Arc::as_ptr(&entry.story);
        let before: HashSet<_> = self.entries.iter().map(address).collect();
        changes.written = entries.iter().filter(|entry| !before.contains(&address(entry))).cloned().collect();
        changes.any =
            self.title != document.title || !entries.iter().map(address).eq(self.entries.iter().map(address));
        entries.shrink_to_fit();
        *self = Self { title: document.title, entries };
        changes
    }
}

/// The newest `limit` stories of all `shelves`.
pub fn collect<'a>(shelves: impl Iterator<Item = &'a Shelf>, limit: usize) -> Collection {
    let (mut title, mut stories) = (None, Vec::new());
    for shelf in shelves {
        title = title.or(Some(shelf.title.as_str()).filter(|title| !title.is_empty()));
        stories.extend(shelf.entries.iter().map(|entry| Arc::clone(&entry.story)));
    }
    keep_first_of_each_id(&mut stories, |story| &story.id);
    // The sort is stable, and `None` is less than any date.
    stories.sort_by_cached_key(|story| Reverse(story.published));
    warn_of_left_out(stories.len().saturating_sub(limit), limit);
    stories.truncate(limit);
    Collection { title: title.unwrap_or(DEFAULT_TITLE).into(), stories }
}

pub fn warn_of_left_out(count: usize, limit: usize) {
    if count > 0 {
        tracing::warn!("the oldest {count} stories are left out: the limit is {limit}");
    }
}

fn keep_first_of_each_id<T>(values: &mut Vec<T>, id: impl Fn(&T) -> &String) {
    let mut seen = HashSet::with_capacity_and_hasher(values.len(), Default::default());
    let is_first: Vec<bool> = values.iter().map(|value| seen.insert(id(value))).collect();
    let mut is_first = is_first.into_iter();
    values.retain(|_| is_first.next() == Some(true));
}
