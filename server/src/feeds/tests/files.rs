use std::fs;

use tempfile::{TempDir, tempdir};

use super::{Editions, feed, restart, titles};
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
    assert_eq!((&*collection.title, titles(&collection)), ("Courier", vec!["First", "Second"]));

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
    assert_eq!(titles(&collection), ["New", "Old z", "Old a", "Undated"]);
}

#[tokio::test]
async fn a_story_that_drops_out_stays_for_as_long_as_its_source_is_configured() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let sources = [put(&folder, "a.rss", &feed(&[("2", "Second"), ("1", "First")]))];
    restart(&sources, data.path()).await;
    put(&folder, "a.rss", &feed(&[("3", "Third"), ("2", "Second, edited")]));
    let (before, _) = restart(&sources, data.path()).await;
    assert_eq!(titles(&before), ["Third", "Second, edited", "First"]);

    let (other, _) = restart(&[put(&folder, "b.rss", &feed(&[("1", "Other")]))], data.path()).await;
    assert_eq!(titles(&other), ["Other"]);
    assert_ne!(other.stories[0].id, before.stories[2].id);
    assert_eq!(restart(&sources, data.path()).await.0.stories, before.stories);
}

#[tokio::test]
async fn a_broken_or_missing_file_keeps_its_stories_whole_but_cannot_start_without_any() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let sources = [put(&folder, "a.json", "{")];
    let error = Feeds::open(&sources, data.path()).await.err().unwrap();
    assert!(error.to_string().contains("a.json"), "{error}");

    let item = r#"{"title": "Wire", "items": [{"title": "T", "content_html": "<p>B", "tags": ["S"], "author": "A",
        "date_published": "2024-01-01T00:00:00.5Z", "language": "en", "url": "https://a.example/", "image": "i"}]}"#;
    put(&folder, "a.json", item);
    let (good, _) = restart(&sources, data.path()).await;
    put(&folder, "a.json", "{");
    for cause in ["invalid JSON Feed", "os error"] {
        let (kept, health) = restart(&sources, data.path()).await;
        assert_eq!((&*kept.title, &kept.stories), ("Wire", &good.stories));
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
    assert_eq!(titles(&restart(&sources, data.path()).await.0), ["First"]);
}

#[tokio::test]
async fn new_edited_and_removed_files_are_published() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    put(&folder, "a.rss", &feed(&[("1", "First")]));
    let gone = put(&folder, "b.rss", &feed(&[("2", "Gone")]));
    let (feeds, first) = Feeds::open(&[folder.path().display().to_string()], data.path()).await.unwrap();
    put(&folder, "a.rss", &feed(&[("1", "Fixed")]));
    put(&folder, "c.rss", &feed(&[("3", "New")]));
    let mut editions = Editions::of(feeds);
    let second = editions.next().await;
    assert_eq!(titles(&second), ["Fixed", "Gone", "New"]);
    assert_eq!(second.stories[0].id, first.stories[0].id);

    fs::remove_file(gone).unwrap();
    assert_eq!(titles(&editions.next().await), ["Fixed", "New"]);
}
