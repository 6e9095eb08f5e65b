//! What release 0.1.0 stored must open whole.

use std::fs;
use std::path::Path;

use tempfile::tempdir;

use super::{restart, titles};
use crate::catalogue::Catalogue;
use crate::feeds::sources::Label;
use crate::story::{Body, Story};

const DUMP: &str = include_str!("version_1/stories.sql");

#[tokio::test]
async fn every_id_opens_its_story_whether_or_not_the_feeds_have_moved() {
    for has_moved in [false, true] {
        let (feeds, data) = (tempdir().unwrap(), tempdir().unwrap());
        let sources = [feeds.path().display().to_string()];
        fs::write(feeds.path().join("main.rss"), include_str!("version_1/main.rss")).unwrap();
        fs::write(feeds.path().join("travel.rss"), include_str!("version_1/travel.rss")).unwrap();
        let dump = if has_moved { DUMP.into() } else { DUMP.replace("/srv/feeds", &sources[0]) };
        let given = load(&dump, data.path());

        // The second start reads what the first one wrote.
        for _ in 0..2 {
            let (listing, _) = restart(&sources, data.path()).await;
            let expected = ["Taken back", "Lock reopens", "Fares rise", "Tides", "Mistyped year"];
            assert_eq!(titles(&listing.stories), expected);
            assert!(listing.stories[0].is_pulled && listing.stories[4].published.is_none());
            assert_eq!(
                (listing.title.as_deref(), listing.language.as_deref()),
                (Some("Courier"), Some("en-GB"))
            );
            assert_eq!(*listing.stories[3], tides());
            let catalogue = Catalogue::new(listing.stories).with_aliases(listing.aliases);
            for (id, title) in &given {
                assert_eq!(catalogue.get(id).map(|story| &story.title), Some(title), "{id}");
            }
        }
    }
}

#[test]
fn a_url_has_the_key_that_it_had() {
    let label = Label::of_url(&"https://courier.example/feed".parse().unwrap(), 0);
    assert_eq!(label.key, "url:3e7bac7697c879c4cd26eb6b45ebb835");
}

/// Returns each id with its title.
fn load(dump: &str, data: &Path) -> Vec<(String, String)> {
    let connection = rusqlite::Connection::open(data.join("stories.sqlite")).unwrap();
    connection.execute_batch(dump).unwrap();
    let mut rows = connection.prepare("SELECT id, title FROM stories").unwrap();
    rows.query_map([], |row| row.try_into()).unwrap().map(Result::unwrap).collect()
}

/// It has left its feed, so all of it comes from storage.
fn tides() -> Story {
    Story {
        id: "s2uh3paomxrz".into(),
        title: "Tides".into(),
        summary: "Highest waters ".repeat(19) + "Highest…",
        section: "Sea".into(),
        categories: vec!["Sea".into()],
        published: "2024-03-01T10:00:00.5Z".parse().ok(),
        author: Some("Jo March".into()),
        language: Some("en-GB".into()),
        link: Some("https://courier.example/tides".into()),
        picture: Some("https://courier.example/tide.jpg".into()),
        body: Body::Html(format!("<p>{}", "Highest waters ".repeat(24).trim_end())),
        ..Story::default()
    }
}
