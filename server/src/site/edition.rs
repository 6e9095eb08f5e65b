//! Everything that is made once from a collection of stories. It never changes, and is swapped whole.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use idlewire_app::overlay::Change;
use idlewire_app::pages::{FRONT_STORIES, Headline, Paper};
use idlewire_app::search::EditionSummary;
use idlewire_search::{Archive, Manifest, encode};
use tokio::sync::OnceCell;

use super::Config;
use super::archive::{ArchiveFiles, json};
use super::front::Variant;
use crate::catalogue::Catalogue;
use crate::http::Resource;
use crate::story::{Collection, Story};

pub struct Edition {
    pub paper: Paper,
    pub catalogue: Arc<Catalogue>,
    pub withdrawn: HashSet<String>,
    pub archive: Archive,
    pub files: ArchiveFiles,
    pub summary: EditionSummary,
    pub summary_file: Resource,
    pub headlines: Arc<[Headline]>,
    /// Each page is rendered when it is first asked for.
    pub fronts: Mutex<HashMap<Variant, Arc<OnceCell<Resource>>>>,
    pub sections: OnceCell<Resource>,
    /// The front page's articles, which are prefetched far more than the rest: as a navigation gets
    /// each, and as a prefetch does.
    pub articles: HashMap<String, [OnceCell<Resource>; 2]>,
    pub changes: Vec<Change>,
}

impl Edition {
    /// It keeps those parts of the `previous` edition's archive that have not changed.
    pub fn new(collection: Collection, config: &Config, previous: Option<&Self>) -> Self {
        let front = collection.front(FRONT_STORIES);
        let Collection { title, stories, withdrawn, aliases, changes, .. } = collection;
        let newest = front.iter().filter_map(|story| story.published).max();
        let paper = Paper {
            title: config.title.as_ref().unwrap_or(&title).clone(),
            dateline: newest.map(|time| time.format("%A %-d %B %Y").to_string()).unwrap_or_default(),
            is_sample: config.is_sample,
        };
        let headline = |story: &Arc<Story>| Headline {
            story: Arc::new(card(story, &title)),
            picture: story.picture.clone(),
        };
        let archive = encode(
            previous.map_or(&Archive::default(), |previous| &previous.archive),
            stories.len(),
            |n| &stories[n].id,
            |n| fingerprint(&stories[n], &title),
            |n| card(&stories[n], &title),
        );
        let summary = EditionSummary {
            name: archive.manifest().map(Manifest::edition).unwrap_or_default(),
            newest: front.iter().take(EditionSummary::NEWEST).map(|story| story.id.clone()).collect(),
        };
        Self {
            paper,
            withdrawn,
            files: ArchiveFiles::new(&archive, previous.map(|previous| &previous.files)),
            archive,
            summary_file: json(&summary),
            summary,
            headlines: front.iter().map(headline).collect(),
            fronts: Mutex::default(),
            sections: OnceCell::new(),
            articles: front.iter().map(|story| (story.id.clone(), Default::default())).collect(),
            changes,
            catalogue: Arc::new(Catalogue::new(stories).with_aliases(aliases)),
        }
    }
}

/// A story with no category has its feed's title as its section, which is not worth repeating under that masthead.
fn card(story: &Story, masthead: &str) -> idlewire_search::Story {
    idlewire_search::Story {
        id: story.id.clone(),
        title: story.title.clone(),
        summary: story.summary.clone(),
        section: if story.section == masthead { String::new() } else { story.section.clone() },
        date: story.published.map(|time| time.format("%-d %b %Y").to_string()).unwrap_or_default(),
        language: story.language.clone().unwrap_or_default(),
        revision: story.revision,
    }
}

/// A hash of all that [`card`] reads, at a fraction of its cost.
fn fingerprint(story: &Story, masthead: &str) -> u64 {
    let Story { id, title, summary, section, published, language, revision, .. } = story;
    FixedState::default().hash_one((
        id,
        title,
        summary,
        section,
        section == masthead,
        published,
        language,
        revision,
    ))
}
