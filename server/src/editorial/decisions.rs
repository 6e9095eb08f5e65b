//! What the editor's decisions do to the stories.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use foldhash::HashSet;
use idlewire_feeds::Listing;

use crate::story::Collection;

/// The masthead when no feed has a title.
const DEFAULT_TITLE: &str = "Idlewire";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Withdraw,
    /// Overrules any withdrawal or tombstone before it.
    Restore,
}

impl Decision {
    /// As it is stored.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Withdraw => "withdraw",
            Self::Restore => "restore",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Withdraw, Self::Restore].into_iter().find(|decision| decision.name() == name)
    }

    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Withdraw => Self::Restore,
            Self::Restore => Self::Withdraw,
        }
    }
}

/// Each is a story's id, what was decided and when. The oldest is first.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Decisions(pub(super) Vec<(String, Decision, DateTime<Utc>)>);

impl Decisions {
    pub fn apply(&self, listing: &Listing) -> Collection {
        let mut withdrawn: HashSet<String> = listing.deleted.keys().cloned().collect();
        for (id, decision, made) in &self.0 {
            let id = listing.aliases.get(id).unwrap_or(id);
            match decision {
                Decision::Withdraw => _ = withdrawn.insert(id.clone()),
                Decision::Restore if listing.deleted.get(id).is_some_and(|deleted| deleted > made) => {}
                Decision::Restore => _ = withdrawn.remove(id),
            }
        }
        let stories =
            listing.stories.iter().filter(|story| !withdrawn.contains(&story.id)).cloned().collect();
        let old_ids: Vec<_> = listing.aliases.iter().filter(|(_, id)| withdrawn.contains(*id)).collect();
        withdrawn.extend(old_ids.into_iter().map(|(old, _)| old.clone()));
        Collection {
            title: listing.title.as_deref().unwrap_or(DEFAULT_TITLE).into(),
            language: listing.language.clone(),
            stories,
            withdrawn,
            aliases: Arc::clone(&listing.aliases),
        }
    }
}
