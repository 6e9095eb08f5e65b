//! The stories that an edition is made from.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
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
}
