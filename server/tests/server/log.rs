//! The log holds no secret, cannot be forged by a feed, and holds nothing up.

use serde_json::json;
use tempfile::TempDir;

use crate::http;
use crate::process::{self, Server, UNREAD_LOG};

#[test]
fn a_log_that_nobody_reads_stops_neither_the_batches_nor_the_stop() {
    let data = TempDir::new().unwrap();
    let server = Server::start_after(UNREAD_LOG, data.path());
    // A line for each read, which is several times what a pipe holds.
    let batch = json!({ "ids": server.ids, "reads": server.ids }).to_string();
    (0..200).for_each(|_| assert_eq!(server.post(&batch).status, 204));
    server.process.signal("TERM");
    assert!(server.process.wait().success());
    assert_eq!(Server::start(data.path()).batches(), 200);
}

#[test]
fn the_token_is_printed_by_its_command_and_never_logged() {
    let folder = TempDir::new().unwrap();
    let (feed, data) = (folder.path().join("feed.json"), folder.path().join("data"));
    assert!(process::run(&["token"], &data).unwrap_err().contains("no stats token"));
    process::write_feed(&feed, "Story");
    let server = Server::start_with(&data, &["--feed", feed.to_str().unwrap()]);
    let token = process::run(&["token"], &data).unwrap();
    assert_eq!(http::get(server.address, &format!("/api/stats?token={}", token.trim())).status, 200);
    let log = server.stop();
    assert!(!log.contains(token.trim()) && log.contains("idlewire token"), "{log}");
}

#[test]
fn a_batch_names_its_first_headline_as_text() {
    let folder = TempDir::new().unwrap();
    let feed = folder.path().join("feed.json");
    process::write_feed(&feed, "Café\" reads=x");
    let server = Server::start_with(&folder.path().join("data"), &["--feed", feed.to_str().unwrap()]);
    let id = server.ids[1].clone();
    assert_eq!(server.post(&json!({ "ids": ["unknown", id] }).to_string()).status, 204);
    let expected = format!(r#"impression batch size=1 ids={id} headline="Café\" reads\u003dx 1""#);
    let log = server.stop();
    assert!(log.lines().any(|line| line.ends_with(&expected)), "{log}");
}
