//! The sample edition: seeded fiction about an invented world, with its own illustrations.

mod desk;
mod pictures;
mod template;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};
use fastrand::Rng;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::feeds::MAX_STORIES;
use crate::story::{Body, Collection, Story, id_from};
use desk::{Deck, Desk};
pub use pictures::picture;
use template::Lexicon;

/// The size of the edition when none is asked for.
pub const DEFAULT_STORIES: usize = 10_000;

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

/// The newest `count` stories. A longer edition starts with the stories of a shorter one.
///
/// # Panics
/// If `count` is over [`MAX_STORIES`], which the templates are known to fill without repeating a headline.
pub fn collection(count: usize) -> Collection {
    assert!(count <= MAX_STORIES, "the sample edition holds at most {MAX_STORIES} stories");
    let lexicon = Lexicon::parse(include_str!("text/words.txt"));
    let mut rng = Rng::with_seed(SEED);
    let mut lead = Desk::parse("World", include_str!("text/lead.txt"));
    let mut desks = SECTIONS.map(|(section, text)| Desk::parse(section, text));
    let mut turns = Deck::new(desks.len());
    let mut headlines = HashSet::default();
    let mut published = NEWEST;
    let mut stories = Vec::with_capacity(count);

    while stories.len() < count {
        // The first round goes in the order of the sections, which sets their order on the page.
        let desk = match stories.len() {
            0 => &mut lead,
            n if n < SECTIONS.len() => &mut desks[n],
            _ => &mut desks[turns.deal(&mut rng)],
        };
        let draft = desk.write(&lexicon, &mut rng, |title| headlines.insert(id_bits(title)));
        stories.push(Arc::new(Story {
            id: id_from(id_bits(&draft.title)),
            title: draft.title,
            summary: draft.summary,
            section: desk.section.to_owned(),
            published: Some(published),
            author: None,
            language: Some("en".to_owned()),
            link: None,
            picture: Some(pictures::path(draft.scene, &mut rng)),
            body: Body::Text(draft.body),
        }));
        published -= TimeDelta::seconds(rng.i64(40..900));
    }
    Collection { title: "The Idlewire Courier".to_owned(), stories }
}

/// The 60 bits of an id. They come from the headline, so one set keeps both distinct.
fn id_bits(title: &str) -> u64 {
    xxh3_64(title.as_bytes()) >> 4
}
