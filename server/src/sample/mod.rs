//! The sample edition: seeded fiction about an invented world, with its own illustrations.

mod pictures;
mod section;
mod template;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use fastrand::Rng;
use foldhash::HashSet;
use idlewire_feeds::{Id, Listing};
use xxhash_rust::xxh3::xxh3_64;

use crate::feeds::MAX_STORIES;
use crate::story::{Body, Story};
pub use pictures::picture;
use section::{Rotation, Section};
use template::Lexicon;

/// The size of the edition when none is asked for.
pub const DEFAULT_STORIES: usize = 10_000;

const LANGUAGE: &str = "en";
const SEED: u64 = 2027;
/// 2027-01-01T18:00:00Z.
const NEWEST: DateTime<Utc> = DateTime::from_timestamp(1_798_826_400, 0).unwrap();

const SECTIONS: [(&str, &str); 8] = [
    ("World", include_str!("text/world.txt")),
    ("Politics", include_str!("text/politics.txt")),
    ("Business", include_str!("text/business.txt")),
    ("Science", include_str!("text/science.txt")),
    ("Technology", include_str!("text/technology.txt")),
    ("Culture", include_str!("text/culture.txt")),
    ("Sport", include_str!("text/sport.txt")),
    ("Climate", include_str!("text/climate.txt")),
];

/// The newest `count` stories, up to [`MAX_STORIES`].
/// A longer edition starts with the stories of a shorter one.
pub fn listing(count: usize) -> Listing {
    Listing {
        title: Some("The Idlewire Courier".into()),
        language: Some(LANGUAGE.into()),
        stories: stories().take(count).map(Arc::new).collect(),
        ..Listing::default()
    }
}

#[cfg(test)]
pub fn collection(count: usize) -> crate::story::Collection {
    crate::editorial::Decisions::default().apply(&listing(count))
}

/// Whether an edition of any size has this story.
pub fn has_story(id: &str) -> bool {
    stories().any(|story| story.id == id)
}

/// The templates are known to fill the largest edition without repeating a headline.
fn stories() -> impl Iterator<Item = Story> {
    let lexicon = Lexicon::parse(include_str!("text/words.txt"));
    let mut rng = Rng::with_seed(SEED);
    let mut lead = Section::parse("World", include_str!("text/lead.txt"));
    let mut sections = SECTIONS.map(|(name, text)| Section::parse(name, text));
    let mut rotation = Rotation::new(sections.len());
    let mut ids = HashSet::default();
    let mut next_date = NEWEST;

    (0..MAX_STORIES).map(move |position| {
        // The first round goes in the order of the sections, so that the top stories are a mix.
        let section = match position {
            0 => &mut lead,
            n if n < SECTIONS.len() => &mut sections[n],
            _ => &mut sections[rotation.next(&mut rng)],
        };
        let draft = section.write(&lexicon, &mut rng, |title| ids.insert(id(title)));
        let story = Story {
            id: id(&draft.title).to_string(),
            title: draft.title,
            summary: draft.summary,
            section: section.name.into(),
            categories: vec![section.name.into()],
            published: Some(next_date),
            language: Some(LANGUAGE.into()),
            picture: Some(pictures::path(draft.scene, &mut rng)),
            body: Body::Text(draft.body),
            ..Story::default()
        };
        next_date -= TimeDelta::seconds(rng.i64(40..900));
        story
    })
}

/// It comes from the headline, so one set keeps both distinct.
fn id(title: &str) -> Id {
    Id::new(xxh3_64(title.as_bytes()) >> 4)
}
