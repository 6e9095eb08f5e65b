use std::sync::Arc;

use idlewire_feeds::Listing;
use tempfile::tempdir;

use super::*;
use crate::story::Collection;
use crate::testing::story;

fn at(second: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(second, 0).unwrap()
}

/// The stories `a`, `b` and `c`. `a` was once `old`, and `b` got a tombstone at second 10.
fn listing() -> Listing {
    Listing {
        stories: ["a", "b", "c"].map(|id| story(id, id)).into(),
        deleted: [("b".to_owned(), at(10))].into_iter().collect(),
        aliases: Arc::new([("old".to_owned(), "a".to_owned())].into_iter().collect()),
        ..Listing::default()
    }
}

fn shown_and_withdrawn(collection: &Collection) -> [String; 2] {
    let mut withdrawn: Vec<_> = collection.withdrawn.iter().map(String::as_str).collect();
    withdrawn.sort();
    [
        collection.stories.iter().map(|story| story.id.as_str()).collect::<Vec<_>>().join(" "),
        withdrawn.join(" "),
    ]
}

#[test]
fn the_latest_of_withdrawal_tombstone_and_restoration_holds_under_any_id() {
    let folder = tempdir().unwrap();
    let editorial = Editorial::open(folder.path(), Kind::Publisher).unwrap();
    for (id, decision, second, expected) in [
        ("b", Decision::Restore, 5, ["a c", "b"]),
        ("old", Decision::Withdraw, 11, ["c", "a b old"]),
        ("b", Decision::Restore, 12, ["b c", "a old"]),
        ("a", Decision::Restore, 13, ["a b c", ""]),
        // The clock has been set back.
        ("a", Decision::Withdraw, 12, ["b c", "a old"]),
    ] {
        editorial.record(id, decision, at(second)).unwrap();
        assert_eq!(shown_and_withdrawn(&editorial.decisions().unwrap().apply(&listing())), expected);
    }
    assert_eq!(
        Editorial::open(folder.path(), Kind::Sample).unwrap().decisions().unwrap(),
        Decisions::default()
    );
}

#[tokio::test]
async fn editions_follow_listings_and_decisions_and_outlive_a_panic() {
    let folder = tempdir().unwrap();
    let open = || Editorial::open(folder.path(), Kind::Publisher).unwrap();
    let (editions, _) = Editions::new(open(), Listing::default()).unwrap();
    let (sender, mut published) = tokio::sync::mpsc::unbounded_channel();
    editions.listings()(listing());
    tokio::spawn(editions.follow(move |collection| {
        sender.send(shown_and_withdrawn(&collection)).unwrap();
        panic!("a fault in making the edition");
    }));
    assert_eq!(published.recv().await.unwrap(), ["a c", "b"]);
    open().record("c", Decision::Withdraw, at(20)).unwrap();
    assert_eq!(published.recv().await.unwrap(), ["a", "b c"]);
}

#[test]
fn the_front_page_has_the_latest_lead_first_and_no_hidden_story() {
    let folder = tempdir().unwrap();
    let editorial = Editorial::open(folder.path(), Kind::Publisher).unwrap();
    let front = || {
        let collection = editorial.decisions().unwrap().apply(&listing());
        let ids: Vec<_> = collection.front(9).iter().map(|story| story.id.clone()).collect();
        (ids.join(" "), collection.changes.len())
    };
    for (second, (id, decision, ids, changes)) in (20..).zip([
        ("b", Decision::Restore, "a b c", 0),
        ("b", Decision::Lead, "b a c", 1),
        ("c", Decision::Lead, "c a b", 1),
        ("old", Decision::Hide, "c b", 2),
        ("c", Decision::Withdraw, "b", 2),
        ("c", Decision::Restore, "c b", 2),
        ("c", Decision::Hide, "b", 2),
    ]) {
        editorial.record(id, decision, at(second)).unwrap();
        assert_eq!(front(), (ids.to_owned(), changes), "{decision:?} {id}");
    }
    editorial.undo("old", Decision::Hide).unwrap();
    assert_eq!(front(), ("a b".to_owned(), 1));
}
