use std::fs;

use tempfile::{TempDir, tempdir};

use super::{Listings, feed, restart, titles};
use crate::feeds::sources::Source;
use crate::feeds::stored_corpus::StoredCorpus;
use crate::feeds::subscriptions::Subscriptions;
use crate::feeds::{Feeds, read_once};

/// Writes a file in one step, and returns its path.
fn put(folder: &TempDir, name: &str, content: &str) -> String {
    let (draft, path) = (folder.path().join(".draft"), folder.path().join(name));
    fs::write(&draft, content).unwrap();
    fs::rename(draft, &path).unwrap();
    path.display().to_string()
}

#[tokio::test]
async fn a_folder_gives_its_feeds_skips_strays_and_names_a_broken_feed() {
    let folder = tempdir().unwrap();
    let sources = [folder.path().display().to_string()];
    for (name, content) in
        [("README", "<b"), ("list.tsv", "a\tb"), ("package.json", "{}"), ("map.xml", "<urlset/>")]
    {
        put(&folder, name, content);
    }
    assert!(format!("{:#}", read_once(&sources).await.unwrap_err()).contains("holds no RSS"));

    put(&folder, "b.xml", &feed(&[("2", "Second")]));
    put(&folder, "a.rss", &feed(&[("1", "First")]));
    let collection = read_once(&sources).await.unwrap();
    assert_eq!((&*collection.title, titles(&collection.stories)), ("Courier", vec!["First", "Second"]));

    put(&folder, "cut.xml", "<rss><channel>");
    let error = format!("{:#}", read_once(&sources).await.unwrap_err());
    assert!(error.contains("cut.xml") && error.contains("<channel>"), "{error}");
}

#[tokio::test]
async fn stories_are_newest_first_then_in_the_order_of_their_feed() {
    let folder = tempdir().unwrap();
    let items = r#"{"items": [{"title": "Undated"}, {"title": "Old z", "date_published": "2020-01-01"},
        {"title": "New", "date_published": "2024-01-01"}, {"title": "Old a", "date_published": "2020-01-01"}]}"#;
    let collection = read_once(&[put(&folder, "a.json", items)]).await.unwrap();
    assert_eq!(titles(&collection.stories), ["New", "Old z", "Old a", "Undated"]);
}

#[tokio::test]
async fn a_story_that_drops_out_stays_for_as_long_as_its_source_is_configured() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let sources = [put(&folder, "a.rss", &feed(&[("2", "Second"), ("1", "First")]))];
    restart(&sources, data.path()).await;
    put(&folder, "a.rss", &feed(&[("3", "Third"), ("2", "Second, edited")]));
    let (before, _) = restart(&sources, data.path()).await;
    assert_eq!(titles(&before.stories), ["Third", "Second, edited", "First"]);

    let (other, _) = restart(&[put(&folder, "b.rss", &feed(&[("1", "Other")]))], data.path()).await;
    assert_eq!(titles(&other.stories), ["Other"]);
    assert_ne!(other.stories[0].id, before.stories[2].id);
    assert_eq!(restart(&sources, data.path()).await.0.stories, before.stories);
}

#[tokio::test]
async fn a_broken_or_missing_file_keeps_its_stories_whole_but_cannot_start_without_any() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let sources = [put(&folder, "a.json", "{")];
    let error = Feeds::open(&sources, data.path()).await.err().unwrap();
    assert!(error.to_string().contains("a.json"), "{error}");

    let item = r#"{"title": "Wire", "items": [{"title": "T", "content_html": "<p>B", "tags": ["S", "T"], "author": "A",
        "date_published": "2024-01-01T00:00:00.5Z", "language": "en", "url": "https://a.example/", "image": "i"}]}"#;
    put(&folder, "a.json", item);
    let (good, _) = restart(&sources, data.path()).await;
    put(&folder, "a.json", "{");
    for cause in ["invalid JSON Feed", "os error"] {
        let (kept, health) = restart(&sources, data.path()).await;
        assert_eq!((kept.title.as_deref(), &kept.stories), (Some("Wire"), &good.stories));
        let state = &health.snapshot()[0];
        assert!(state.stories == 1 && state.last_success.is_some(), "{state:?}");
        assert!(state.error.as_ref().unwrap().contains(cause), "{state:?}");
        fs::remove_dir_all(folder.path()).ok();
    }
}

#[tokio::test]
async fn an_emptied_folder_keeps_its_stories_across_a_restart() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let sources = [folder.path().display().to_string()];
    let file = put(&folder, "a.rss", &feed(&[("1", "First")]));
    restart(&sources, data.path()).await;
    fs::remove_file(file).unwrap();
    assert_eq!(titles(&restart(&sources, data.path()).await.0.stories), ["First"]);
}

#[tokio::test]
async fn new_edited_and_removed_files_are_published() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    put(&folder, "a.rss", &feed(&[("1", "First")]));
    let gone = put(&folder, "b.rss", &feed(&[("2", "Gone")]));
    let (feeds, first) = Feeds::open(&[folder.path().display().to_string()], data.path()).await.unwrap();
    put(&folder, "a.rss", &feed(&[("1", "Fixed")]));
    put(&folder, "c.rss", &feed(&[("3", "New")]));
    let mut listings = Listings::of(feeds);
    let second = listings.next().await;
    assert_eq!(titles(&second.stories), ["Fixed", "Gone", "New"]);
    assert_eq!(second.stories[0].id, first.stories[0].id);

    fs::remove_file(gone).unwrap();
    assert_eq!(titles(&listings.next().await.stories), ["Fixed", "New"]);
}

#[tokio::test]
async fn a_broken_new_file_in_a_folder_does_not_stop_the_start() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    put(&folder, "a.rss", &feed(&[("1", "First")]));
    let broken = put(&folder, "b.rss", "<rss><channel>");
    let (listing, health) = restart(&[folder.path().display().to_string()], data.path()).await;
    assert_eq!(titles(&listing.stories), ["First"]);
    assert!(health.snapshot().iter().any(|state| state.name == broken && state.error.is_some()));
}

#[tokio::test]
async fn a_moved_or_renamed_feed_keeps_the_stories_that_have_left_it() {
    let (old, new, data) = (tempdir().unwrap(), tempdir().unwrap(), tempdir().unwrap());
    let [old_source, new_source] = [&old, &new].map(|folder| [folder.path().display().to_string()]);
    put(&old, "a.rss", &feed(&[("a", "Oldest")]));
    restart(&old_source, data.path()).await;
    let latest = feed(&[("c", "Newest"), ("b", "Newer")]);
    put(&old, "a.rss", &latest);
    let (before, _) = restart(&old_source, data.path()).await;

    let file = put(&new, "a.rss", &latest);
    let (feeds, moved) = Feeds::open(&new_source, data.path()).await.unwrap();
    assert_eq!((moved.stories.len(), &moved.stories), (3, &before.stories));
    fs::rename(file, new.path().join("b.rss")).unwrap();
    assert_eq!(Listings::of(feeds).next().await.stories, before.stories);
    assert_eq!(restart(&new_source, data.path()).await.0.stories, before.stories);
}

#[tokio::test]
async fn a_storys_life_is_kept_across_a_restart() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let entry = |id, title, date| {
        format!("<entry><id>{id}</id><title>{title}</title><updated>{date}</updated></entry>")
    };
    let write = |entries: &[String]| [put(&folder, "a.atom", &format!("<feed>{}</feed>", entries.concat()))];
    let first = [("a", "Pulled", "2024-01-03"), ("b", "Deleted", "2024-01-02"), ("c", "Tpyo", "2024-01-01")];
    restart(&write(&first.map(|(id, title, date)| entry(id, title, date))), data.path()).await;
    let tombstone = r#"<at:deleted-entry ref="b"/>"#.into();
    let sources = write(&[entry("d", "Ahead", "2924-01-01"), tombstone, entry("c", "Typo", "2024-01-01")]);

    let (before, _) = restart(&sources, data.path()).await;
    let [ahead, pulled, deleted, corrected] = &before.stories[..] else { panic!("{before:?}") };
    assert!(ahead.published.is_some() && pulled.is_pulled && corrected.revision == 1, "{before:?}");
    assert_eq!(Vec::from_iter(before.deleted.keys()), [&deleted.id]);
    let (after, _) = restart(&sources, data.path()).await;
    assert_eq!((after.stories, after.deleted), (before.stories, before.deleted));
}

#[tokio::test]
async fn damaged_storage_is_set_aside_and_the_feeds_are_served() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    put(&data, "stories.sqlite", &"damage".repeat(1_000));
    let (listing, _) = restart(&[put(&folder, "a.rss", &feed(&[("1", "First")]))], data.path()).await;
    assert_eq!(titles(&listing.stories), ["First"]);
    assert!(data.path().join("stories.sqlite.damaged-1").exists());
}

#[test]
fn a_panic_in_one_feed_is_that_feeds_failure_alone() {
    let folder = tempdir().unwrap();
    let files = ["a.rss", "b.rss"].map(|name| put(&folder, name, &feed(&[("1", name)])));
    let mut subscriptions =
        Subscriptions::new(&Source::parse_all(&files).unwrap(), StoredCorpus::default()).unwrap();
    subscriptions.refresh(Vec::new()).unwrap();
    subscriptions.take_in(&files[0], |_| panic!("a fault"));
    put(&folder, "b.rss", &feed(&[("1", "Edited")]));
    subscriptions.refresh(Vec::new()).unwrap();
    assert_eq!(titles(&subscriptions.listing().unwrap().stories), ["a.rss", "Edited"]);
    assert_eq!(
        Vec::from_iter(subscriptions.states().iter().map(|state| state.error.is_some())),
        [true, false]
    );
}
