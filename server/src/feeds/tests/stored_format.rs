//! An archive that an earlier version wrote must stay readable.

use tempfile::{TempDir, tempdir};

use super::feed;
use crate::feeds::archive::{Archive, Record};
use crate::feeds::formats::{Origin, parse};
use crate::feeds::sources::Label;
use crate::story::{Body, Story};

fn version_1() -> (TempDir, Archive, String) {
    let data = tempdir().unwrap();
    let connection = rusqlite::Connection::open(data.path().join("stories.sqlite")).unwrap();
    connection.execute_batch(include_str!("archive_v1.sql")).unwrap();
    let archive = Archive::open(data.path()).unwrap();
    (data, archive, Label::of_url(&"https://courier.example/feed".parse().unwrap()).key)
}

fn ids_and_titles(record: &Record) -> Vec<(&str, &str)> {
    record.shelf.entries.iter().map(|entry| (&*entry.story.id, &*entry.story.title)).collect()
}

#[test]
fn a_version_1_archive_gives_every_field() {
    let (_data, archive, key) = version_1();
    let record = archive.load(&key).unwrap();
    assert_eq!((&*record.shelf.title, &*record.stamp), ("Courier", "\"v1\"\n"));
    assert_eq!(record.last_success, "2024-03-05T12:00:00Z".parse().ok());
    assert_eq!(ids_and_titles(&record), [("aaaaaaaaaaaa", "Fares rise"), ("bbbbbbbbbbbb", "Tides")]);
    let expected = Story {
        id: "aaaaaaaaaaaa".into(),
        title: "Fares rise".into(),
        summary: "From May".into(),
        section: "Travel".into(),
        published: "2024-03-05T10:00:00.5Z".parse().ok(),
        author: Some("Desk".into()),
        language: Some("en-GB".into()),
        link: Some("https://courier.example/fares".into()),
        picture: Some("https://courier.example/ferry.jpg".into()),
        body: Body::Html("<p>From May</p>".into()),
    };
    assert_eq!(*record.shelf.entries[0].story, expected);
    assert_eq!(record.shelf.entries[1].story.body, Body::Text("High".into()));
    assert_eq!(crate::feeds::ids::likeness(&expected), 7_189_252_868_144_242_995);
}

#[test]
fn a_story_in_a_version_1_archive_is_recognised_and_updated() {
    let (data, archive, key) = version_1();
    let mut record = archive.load(&key).unwrap();
    let document = parse(feed(&[("1", "Fares fall")]).into(), &Origin::default()).unwrap();
    let changes = record.shelf.merge(document, &mut archive.ids().unwrap(), usize::MAX);
    archive.save(&key, &record, changes);
    drop(archive);
    let record = Archive::open(data.path()).unwrap().load(&key).unwrap();
    assert_eq!(ids_and_titles(&record), [("aaaaaaaaaaaa", "Fares fall"), ("bbbbbbbbbbbb", "Tides")]);
}
