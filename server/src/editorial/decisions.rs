//! What the editor's decisions do to the stories.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use foldhash::{HashMap, HashSet};
use idlewire_app::overlay::{Change, Edit};
use idlewire_feeds::Listing;

use crate::story::Collection;

/// The masthead when no feed has a title.
const DEFAULT_TITLE: &str = "Idlewire";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Withdraw,
    /// Overrules any withdrawal or tombstone before it.
    Restore,
    /// Makes it the front page's first story, in place of any earlier choice.
    Lead,
    /// Takes it off the front page only.
    Hide,
}

impl Decision {
    /// As it is stored.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Withdraw => "withdraw",
            Self::Restore => "restore",
            Self::Lead => "lead",
            Self::Hide => "hide",
        }
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        [Self::Withdraw, Self::Restore, Self::Lead, Self::Hide]
            .into_iter()
            .find(|decision| decision.name() == name)
    }

    pub(super) fn opposite(self) -> Self {
        match self {
            Self::Withdraw => Self::Restore,
            Self::Restore => Self::Withdraw,
            Self::Lead => Self::Hide,
            Self::Hide => Self::Lead,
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
                Decision::Lead | Decision::Hide => {}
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
            changes: self.changes(listing, &withdrawn),
            withdrawn,
            aliases: Arc::clone(&listing.aliases),
        }
    }

    /// Those that make a difference now, latest first.
    fn changes(&self, listing: &Listing, withdrawn: &HashSet<String>) -> Vec<Change> {
        let decided: HashSet<_> =
            self.0.iter().map(|(id, ..)| listing.aliases.get(id).unwrap_or(id)).collect();
        let stories = listing.stories.iter().filter(|story| decided.contains(&story.id));
        let titles: HashMap<_, _> = stories.map(|story| (&story.id, &story.title)).collect();
        let change = |(id, decision, _): &(String, Decision, _)| {
            let current = listing.aliases.get(id).unwrap_or(id);
            let edit = match (decision, withdrawn.contains(current)) {
                (Decision::Withdraw, true) => Edit::Withdraw,
                (Decision::Lead, false) => Edit::Lead,
                (Decision::Hide, false) => Edit::Hide,
                _ => return None,
            };
            Some(Change { id: id.clone(), title: titles.get(current)?.to_string(), edit })
        };
        self.0.iter().rev().filter_map(change).collect()
    }
}
