//! A story as one feed has had it.

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use super::{Id, Prints};
use crate::Story;
use crate::formats::Entry;

/// A date further ahead than this is a mistake.
const MAX_AHEAD: TimeDelta = TimeDelta::days(1);

#[derive(Clone, Debug)]
pub struct Record {
    pub(super) id: Id,
    pub(super) story: Arc<Story>,
    /// The story's, so that sorting need not follow the pointer.
    pub(super) published: Option<DateTime<Utc>>,
    pub(super) prints: Prints,
    pub(super) life: Life,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Life {
    pub presence: Presence,
    pub first_seen: DateTime<Utc>,
    /// It came with its source's first import, so `first_seen` says nothing of its age.
    pub was_imported: bool,
    /// When it was last corrected, or left the feed.
    pub changed: Option<DateTime<Utc>>,
}

/// Whether a story's item is in the feed, and if not, why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Listed,
    /// It made room for newer items.
    Expired,
    /// It was taken out while it was among the newer half.
    Pulled,
    /// The feed had a tombstone for it.
    Deleted,
    /// Version 0.1 stored it, without a presence. The next reading sets one.
    Unknown,
}

impl Record {
    /// Restores a record from its parts. `story.id` and `story.is_pulled` follow from the others.
    pub fn new(id: Id, story: Story, key: Option<u64>, date: Option<i64>, life: Life) -> Self {
        Self::with_prints(id, Prints::new(&story, key, date), story, life)
    }

    fn with_prints(id: Id, prints: Prints, story: Story, life: Life) -> Self {
        let story = Story { id: id.to_string(), is_pulled: life.presence == Presence::Pulled, ..story };
        Self { id, published: story.published, story: story.into(), prints, life }
    }

    pub fn id(&self) -> Id {
        self.id
    }

    pub fn story(&self) -> &Story {
        &self.story
    }

    pub fn key(&self) -> Option<u64> {
        self.prints.key
    }

    /// Stands for the date that the feed gave.
    pub fn date(&self) -> Option<i64> {
        self.prints.date
    }

    pub fn life(&self) -> Life {
        self.life
    }

    pub(super) fn first(id: Id, entry: Entry, life: Life, now: DateTime<Utc>) -> Self {
        let published = life.date_of(&entry, now);
        Self::with_prints(id, entry.prints, Story { published, ..entry.story }, life)
    }

    pub(super) fn is_listed(&self) -> bool {
        matches!(self.life.presence, Presence::Listed | Presence::Unknown)
    }

    /// Takes in the story's item as it is now, and says whether anything changed.
    pub(super) fn revise(&mut self, entry: Entry, now: DateTime<Utc>) -> bool {
        if entry.prints.whole == self.prints.whole && self.life.date_of(&entry, now) == self.published {
            return false;
        }
        let (old, new) = (&self.story, &entry.story);
        // Version 0.1 cut summaries differently, so a change to a story that it stored is no correction.
        let is_corrected = (&old.title, &old.summary, &old.body) != (&new.title, &new.summary, &new.body)
            && self.life.presence != Presence::Unknown;
        let story = Story { revision: old.revision.wrapping_add(is_corrected.into()), ..entry.story };
        let life = Life { changed: is_corrected.then_some(now).or(self.life.changed), ..self.life };
        *self = Self::first(self.id, Entry { story, ..entry }, life, now);
        true
    }

    /// Returns whether the presence changed.
    pub(super) fn set_presence(&mut self, presence: Presence, now: DateTime<Utc>) -> bool {
        let before = std::mem::replace(&mut self.life.presence, presence);
        if presence != before && presence != Presence::Listed {
            self.life.changed = Some(now);
        }
        if (presence == Presence::Pulled) != (before == Presence::Pulled) {
            Arc::make_mut(&mut self.story).is_pulled = presence == Presence::Pulled;
        }
        presence != before
    }

    pub(super) fn rename(&mut self, id: Id) {
        self.id = id;
        Arc::make_mut(&mut self.story).id = id.to_string();
    }
}

impl Life {
    /// The item's own date if it can be believed. If it has one that cannot, when it was first seen.
    fn date_of(&self, entry: &Entry, now: DateTime<Utc>) -> Option<DateTime<Utc>> {
        let stand_in = (entry.prints.date.is_some() && !self.was_imported).then_some(self.first_seen);
        entry
            .story
            .published
            .filter(|date| date.timestamp() - now.timestamp() <= MAX_AHEAD.num_seconds())
            .or(stand_in)
    }
}
