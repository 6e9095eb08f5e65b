//! Everything that is made once from a collection of stories. It never changes, and is swapped whole.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use idlewire_app::card::Card;
use idlewire_app::pages::{FRONT_STORIES, Headline, Paper, sections};
use idlewire_app::search::archive::encode;
use idlewire_app::search::{Archive, Index};

use super::Config;
use super::archive::ArchiveFiles;
use super::front::Variant;
use crate::catalogue::Catalogue;
use crate::http::{Cache, Effort, HTML, Resource};
use crate::story::{Collection, Story};

pub struct Edition {
    pub paper: Paper,
    pub has_bar: bool,
    pub catalogue: Arc<Catalogue>,
    pub files: Arc<ArchiveFiles>,
    pub archive: Archive,
    pub index: Index,
    pub sections: String,
    pub sections_alone: Resource,
    pub fronts: [OnceLock<Resource>; Variant::COUNT],
    /// The front page's articles, which are prefetched far more than the rest.
    pub articles: HashMap<String, OnceLock<Resource>>,
}

impl Edition {
    pub fn new(Collection { title, stories, aliases, .. }: Collection, config: &Config) -> Self {
        let newest = stories.first().and_then(|story| story.published);
        let paper = Paper {
            title: config.title.as_ref().unwrap_or(&title).clone(),
            dateline: newest.map(|time| time.format("%A %-d %B %Y").to_string()).unwrap_or_default(),
            is_sample: config.is_sample,
        };
        let front = &stories[..FRONT_STORIES.min(stories.len())];
        let headlines = front
            .iter()
            .map(|story| Headline { card: card(story, &title), picture: story.picture.as_deref() });
        let sections = sections(&headlines.collect::<Vec<_>>());
        let articles = front.iter().map(|story| (story.id.clone(), OnceLock::new())).collect();

        let (name, chunks) = encode(stories.iter().map(|story| card(story, &title)));
        let (mut archive, mut index) = (Archive::default(), Index::default());
        chunks.iter().for_each(|chunk| archive.add(chunk.clone()).expect("the chunks were just written"));
        while index.step(&archive) {}

        Self {
            paper,
            has_bar: config.has_bar,
            catalogue: Arc::new(Catalogue::new(stories).with_aliases(aliases)),
            files: ArchiveFiles::new(name, chunks),
            archive,
            index,
            sections_alone: Resource::new(sections.clone(), HTML, Cache::Front, Effort::Edition),
            sections,
            fronts: Default::default(),
            articles,
        }
    }

    pub fn compress_ahead(&self) {
        self.front(Variant::default()).compress_ahead();
    }
}

/// A story with no category has its feed's title as its section, which is not worth repeating under that masthead.
fn card<'a>(story: &'a Story, masthead: &str) -> Card<'a> {
    Card {
        id: story.id.as_str().into(),
        title: story.title.as_str().into(),
        summary: story.summary.as_str().into(),
        section: if story.section == masthead { "" } else { &story.section }.into(),
        date: story.published.map(|time| time.format("%-d %b %Y").to_string()).unwrap_or_default().into(),
        language: story.language.as_deref().unwrap_or_default().into(),
    }
}
