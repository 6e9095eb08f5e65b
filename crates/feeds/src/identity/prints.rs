//! Hashes of an item's parts. Items are compared by these alone, so 100,000 take milliseconds.

use std::hash::{BuildHasher, Hash};

use foldhash::quality::FixedState;

use crate::Story;

#[derive(Clone, Copy, Debug)]
pub struct Prints {
    /// What the feed calls the item: its guid, else its link. Items may share one, or have none.
    pub key: Option<u64>,
    /// The date that the feed gave, even if it could not be read or believed.
    pub date: Option<i64>,
    /// None for a site's front page, which says nothing about a story.
    pub link: Option<u64>,
    pub title: u64,
    /// None if it is empty.
    pub summary: Option<u64>,
    /// Equal for copies of one story: the link, title and summary. The date stands in for a missing link.
    pub content: u64,
    /// Equal if nothing about the item has changed.
    pub whole: u64,
}

impl Prints {
    pub fn new(story: &Story, key: Option<u64>, date: Option<i64>) -> Self {
        let is_page = |link: &&String| link.splitn(4, '/').nth(3).is_some_and(|path| !path.is_empty());
        let link = story.link.as_ref().filter(is_page).map(hash);
        let (title, summary) =
            (hash(&story.title), (!story.summary.is_empty()).then(|| hash(&story.summary)));
        let content = hash((&story.link, title, summary, date.filter(|_| link.is_none())));
        let Story { section, categories, author, language, picture, body, .. } = story;
        let whole = hash((content, key, date, section, categories, author, language, picture, body));
        Self { key, date, link, title, summary, content, whole }
    }

    /// Equal for items that are one story even when both are present. Without a link, that takes one key too.
    pub fn copy(&self) -> u64 {
        if self.link.is_some() { self.content } else { hash((self.content, self.key)) }
    }
}

/// For use in memory only: it may differ between builds.
pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}
