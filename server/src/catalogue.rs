//! The stories of the current edition, by id.

use std::sync::Arc;

use arc_swap::ArcSwap;
use foldhash::HashMap;

use crate::story::Story;

/// The current catalogue. A new edition swaps it whole.
pub type LiveCatalogue = Arc<ArcSwap<Catalogue>>;

#[derive(Debug, Default)]
pub struct Catalogue {
    stories: Vec<Arc<Story>>,
    by_id: HashMap<Box<str>, Arc<Story>>,
    aliases: Arc<HashMap<String, String>>,
}

impl Catalogue {
    pub fn new(stories: Vec<Arc<Story>>) -> Self {
        let by_id = stories.iter().map(|story| (story.id.as_str().into(), Arc::clone(story))).collect();
        Self { stories, by_id, aliases: Arc::default() }
    }

    pub fn with_aliases(self, aliases: Arc<HashMap<String, String>>) -> Self {
        Self { aliases, ..self }
    }

    /// An id that was merged into another gives the story as it is now, whose own id differs.
    pub fn get(&self, id: &str) -> Option<&Arc<Story>> {
        self.by_id.get(id).or_else(|| self.by_id.get(self.aliases.get(id)?.as_str()))
    }

    /// In the order that they were given.
    pub fn stories(&self) -> &[Arc<Story>] {
        &self.stories
    }
}
