//! The stories that an edition is made from.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use idlewire_app::overlay::{Change, Edit};
pub use idlewire_feeds::{Body, Story};

/// What the sources have, less what the editor has withdrawn.
#[derive(Clone, Debug, Default)]
pub struct Collection {
    /// The name for the masthead.
    pub title: String,
    /// The site's BCP 47 tag, if a feed gives one.
    pub language: Option<String>,
    /// Newest first. Undated stories come last, and ties keep their feed's order.
    pub stories: Vec<Arc<Story>>,
    /// The ids, old ones too, of the stories that a tombstone or the editor took off the site.
    pub withdrawn: HashSet<String>,
    /// From each id that was merged into another to the id that the story has now.
    pub aliases: Arc<HashMap<String, String>>,
    /// What the editor has done, latest first.
    pub changes: Vec<Change>,
}

impl Collection {
    /// Up to `count` stories for the front page: the editor's lead, then the newest.
    /// None is pulled or hidden.
    pub fn front(&self, count: usize) -> Vec<Arc<Story>> {
        let edited = |edit| {
            let changes = self.changes.iter().filter(move |change| change.edit == edit);
            changes.map(|change| self.aliases.get(&change.id).unwrap_or(&change.id))
        };
        let (lead, hidden) = (edited(Edit::Lead).next(), HashSet::from_iter(edited(Edit::Hide)));
        let first = lead.and_then(|lead| self.stories.iter().find(|story| story.id == *lead));
        let rest = self.stories.iter().filter(|story| Some(&story.id) != lead);
        first
            .into_iter()
            .chain(rest)
            .filter(|story| !story.is_pulled && !hidden.contains(&story.id))
            .take(count)
            .cloned()
            .collect()
    }
}
