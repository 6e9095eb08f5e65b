//! The stories of the current edition, by id.

use std::hash::BuildHasher;
use std::sync::Arc;

use arc_swap::ArcSwap;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::story::Story;

/// The current catalogue. A new edition swaps it whole.
pub type LiveCatalogue = Arc<ArcSwap<Catalogue>>;

#[derive(Debug, Default)]
pub struct Catalogue {
    stories: Vec<Arc<Story>>,
    /// Places in `stories`, so that a new edition copies no id.
    by_id: HashTable<usize>,
    hasher: RandomState,
    aliases: Arc<HashMap<String, String>>,
}

impl Catalogue {
    pub fn new(stories: Vec<Arc<Story>>) -> Self {
        let (mut by_id, hasher) = (HashTable::with_capacity(stories.len()), RandomState::default());
        let hash = |place: &usize| hasher.hash_one(stories[*place].id.as_str());
        (0..stories.len()).for_each(|place| _ = by_id.insert_unique(hash(&place), place, hash));
        Self { stories, by_id, hasher, aliases: Arc::default() }
    }

    pub fn with_aliases(self, aliases: Arc<HashMap<String, String>>) -> Self {
        Self { aliases, ..self }
    }

    /// An id that was merged into another gives the story as it is now, whose own id differs.
    pub fn get(&self, id: &str) -> Option<&Arc<Story>> {
        let find =
            |id: &str| self.by_id.find(self.hasher.hash_one(id), |place| self.stories[*place].id == id);
        find(id).or_else(|| find(self.aliases.get(id)?)).map(|place| &self.stories[*place])
    }

    /// In the order that they were given.
    pub fn stories(&self) -> &[Arc<Story>] {
        &self.stories
    }
}
