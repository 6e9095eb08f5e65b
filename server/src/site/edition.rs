//! Everything that is made once from a collection of stories. It never changes, and is swapped whole.

use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};
use idlewire_app::language::{ENGLISH, Language};
use idlewire_app::overlay::Change;
use idlewire_app::pages::{FRONT_STORIES, Headline, Paper};
use idlewire_app::search::EditionSummary;
use idlewire_search::{Archive, Manifest, encode};
use tokio::sync::OnceCell;

use super::Config;
use super::archive::{ArchiveFiles, json};
use super::cards::Cards;
use super::dates::{Dates, Format};
use super::front::Variant;
use crate::catalogue::Catalogue;
use crate::http::Resource;
use crate::sections::Sections;
use crate::story::Collection;

pub struct Edition {
    pub paper: Paper,
    pub catalogue: Arc<Catalogue>,
    pub withdrawn: HashSet<String>,
    pub cards: Cards,
    pub archive: Archive,
    pub files: ArchiveFiles,
    pub summary: EditionSummary,
    pub summary_file: Resource,
    pub headlines: Arc<[Headline]>,
    /// Each page is rendered when it is first asked for.
    pub fronts: Mutex<HashMap<Variant, Arc<OnceCell<Resource>>>>,
    pub sections: OnceCell<Resource>,
    /// The front page's articles, which are prefetched far more than the rest. Each has one page for a
    /// navigation and one for a prefetch.
    pub articles: HashMap<String, [OnceCell<Resource>; 2]>,
    pub changes: Vec<Change>,
}

impl Edition {
    /// It keeps those parts of the `previous` edition's archive that have not changed.
    pub fn new(collection: Collection, config: &Config, previous: Option<&Self>) -> Self {
        let front = collection.front(FRONT_STORIES);
        let cards = Cards {
            sections: Sections::new(&collection),
            dates: Dates::new(config.time_zone.clone()),
            language: collection.language.as_deref().unwrap_or(ENGLISH).to_owned(),
            newest: front.iter().filter_map(|story| story.published).max(),
        };
        let Collection { title, stories, withdrawn, aliases, changes, .. } = collection;
        let dateline = cards.newest.map(|time| cards.dates.write(time, &cards.language, Format::Dateline));
        let titles = String::from_iter(front.iter().map(|story| story.title.as_str()));
        let paper = Paper {
            title: config.title.clone().unwrap_or(title),
            dateline: dateline.unwrap_or_default(),
            is_sample: config.is_sample,
            language: Language::new(&cards.language, &titles),
            sections: Arc::clone(cards.sections.navigation()),
            origin: config.origin.clone(),
        };
        let archive = encode(
            previous.map_or(&Archive::default(), |previous| &previous.archive),
            stories.len(),
            |n| &stories[n].id,
            |n| cards.fingerprint(&stories[n]),
            |n| cards.archived(&stories[n]),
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
            headlines: front.iter().map(|story| cards.headline(story)).collect(),
            cards,
            fronts: Mutex::default(),
            sections: OnceCell::new(),
            articles: front.iter().map(|story| (story.id.clone(), Default::default())).collect(),
            changes,
            catalogue: Arc::new(Catalogue::new(stories).with_aliases(aliases)),
        }
    }
}
