//! A backup is whole, and serving it restores the site.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use tempfile::TempDir;

use crate::process::{self, ANY_PORT, Process, Server, TOKEN};

#[test]
fn a_backup_of_a_busy_server_is_served_with_its_stories_figures_and_token() {
    let folder = TempDir::new().unwrap();
    let [feed, data, copy] = ["feed.json", "data", "copy"].map(|name| folder.path().join(name));
    process::write_feed(&feed, "Story");
    fs::create_dir(&data).unwrap();
    fs::write(data.join("stats-token"), TOKEN).unwrap();
    let server = Server::start_with(&data, &["--feed", feed.to_str().unwrap()]);
    (0..5).for_each(|seq| assert_eq!(server.post(&server.batch(0, seq)).status, 204));

    let (is_done, address, ids) = (AtomicBool::new(false), server.address, &server.ids);
    let backup = thread::scope(|scope| {
        scope.spawn(|| {
            for seq in (0..).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                assert_eq!(crate::http::post(address, &process::batch(ids, 1, seq)).unwrap().status, 204);
            }
        });
        let backup = process::run(&["backup", copy.to_str().unwrap()], &data);
        is_done.store(true, Ordering::Relaxed);
        backup
    });
    backup.unwrap();

    let restored = Server::start_with(&copy, &[]);
    assert_eq!(restored.ids, server.ids);
    let batches = restored.batches();
    assert!((5..=server.batches()).contains(&batches));
    assert_eq!((restored.post(&restored.batch(0, 4)).status, restored.batches()), (204, batches));
}

#[test]
fn a_feeds_secret_is_not_stored_so_its_backup_asks_for_the_feed() {
    let folder = TempDir::new().unwrap();
    let [feed, data, copy] = ["feed.json", "data", "copy"].map(|name| folder.path().join(name));
    process::write_feed(&feed, "Story");
    // Another server's page stands in for a feed that is failing.
    let other = Server::start(&folder.path().join("other"));
    let url = format!("http://{}/feed?key=hunter2", other.address);
    Server::start_with(&data, &["--feed", feed.to_str().unwrap(), &url]).stop();
    process::run(&["backup", copy.to_str().unwrap()], &data).unwrap();
    for file in fs::read_dir(&copy).unwrap() {
        assert!(!String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap()).contains("hunter2"));
    }
    let (status, output) = Process::spawn_with("", &copy, &["--addr", ANY_PORT]).finish();
    assert!(!status.success() && output.contains("--feed"), "{output}");
}

#[test]
fn a_backup_that_cannot_be_whole_is_refused_and_leaves_nothing() {
    let (data, copy) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let refusal = || process::run(&["backup", copy.path().to_str().unwrap()], data.path()).unwrap_err();
    assert!(refusal().contains("nothing to back up"));

    Server::start(data.path()).stop();
    fs::write(data.path().join("stories.sqlite"), "Something else. ".repeat(100)).unwrap();
    assert!(refusal().contains("stories.sqlite"));
    assert_eq!(fs::read_dir(copy.path()).unwrap().count(), 0);

    fs::write(copy.path().join("notes"), "").unwrap();
    assert!(refusal().contains("not empty"));
}
