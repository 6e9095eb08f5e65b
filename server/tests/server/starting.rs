//! A server starts if it can. If not it says why, and harms nothing.

use std::fs;
use std::net::TcpListener;
use std::path::Path;

use idlewire::store::Kind;
use serde_json::Value;
use tempfile::TempDir;

use crate::http;
use crate::process::{ANY_PORT, Process, Server, TOKEN};

#[track_caller]
fn assert_refused(data: &Path, address: &str, words: &[&str]) {
    let (status, output) = Process::spawn("", data, address).finish();
    assert_eq!(status.code(), Some(1), "{output}");
    assert!(words.iter().all(|word| output.contains(word)), "{output}");
}

#[test]
fn a_second_server_on_the_folder_is_refused_and_the_first_carries_on() {
    let data = TempDir::new().unwrap();
    let first = Server::start(data.path());
    assert_refused(data.path(), ANY_PORT, &["another Idlewire server", "--data"]);
    assert_eq!(first.post(&first.batch(0, 0)).status, 204);
    assert_eq!(first.batches(), 1);
}

#[test]
fn a_store_from_a_newer_version_is_refused_and_left_as_it_is() {
    let data = TempDir::new().unwrap();
    let path = Kind::Sample.path_in(data.path());
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = fs::read(&path).unwrap();
    assert_refused(data.path(), ANY_PORT, &["newer version", "sample.sqlite"]);
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn damaged_figures_are_kept_and_named_while_counting_begins_afresh() {
    let data = TempDir::new().unwrap();
    let path = Kind::Sample.path_in(data.path());
    for (number, damage) in [(1, cut_short as fn(&mut Vec<u8>)), (2, |bytes| bytes.fill(b'x'))] {
        Server::start(data.path()).stop();
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, &bytes).unwrap();

        let server = Server::start(data.path());
        assert_eq!((server.post(&server.batch(0, 0)).status, server.batches()), (204, 1));
        let kept = format!("sample.sqlite.damaged-{number}");
        assert!(http::get(server.address, "/stats").body.contains(&kept));
        let log = server.stop();
        assert!(log.contains(&kept) && log.contains("backup"), "{log}");
        assert_eq!(fs::read(data.path().join(kept)).unwrap(), bytes);
    }
}

fn cut_short(bytes: &mut Vec<u8>) {
    bytes.truncate(bytes.len() / 2);
}

#[test]
fn a_port_in_use_is_named() {
    let taken = TcpListener::bind(ANY_PORT).unwrap();
    let address = taken.local_addr().unwrap().to_string();
    assert_refused(TempDir::new().unwrap().path(), &address, &[&address, "in use"]);
}

#[test]
fn a_data_folder_that_cannot_be_written_is_named() {
    // Under a file, since permissions do not stop root.
    let file = tempfile::NamedTempFile::new().unwrap();
    let data = file.path().join("data");
    assert_refused(&data, ANY_PORT, &["cannot write", data.to_str().unwrap()]);
}

#[test]
fn the_figures_of_the_first_release_are_served_whole_and_without_click_through() {
    let data = TempDir::new().unwrap();
    let released = rusqlite::Connection::open(Kind::Sample.path_in(data.path())).unwrap();
    released.execute_batch(include_str!("released/figures.sql")).unwrap();
    drop(released);
    let mut expected: Value = serde_json::from_str(include_str!("released/figures.json")).unwrap();
    expected["articles"].as_array_mut().unwrap().iter_mut().for_each(|article| article["clicks"] = 0.into());

    let server = Server::start(data.path());
    let get = |path| http::get(server.address, path).body;
    assert_eq!(serde_json::from_str::<Value>(&get("/api/stats")).unwrap(), expected);
    assert!(get("/stats").contains("7 impressions are from before clicks were counted"));
    assert!(get("/stats.csv").lines().skip(1).all(|row| row.ends_with(",,0")));
}

#[test]
fn the_time_zone_is_used_or_its_mistake_named() {
    let data = TempDir::new().unwrap();
    let (status, output) = Process::spawn_with("", data.path(), &["--time-zone", "Sydney"]).finish();
    assert!(!status.success() && output.contains("Australia/Sydney"), "{output}");
    let options = ["--sample", "20", "--stats-token", TOKEN, "--time-zone", "Asia/Kathmandu"];
    let server = Server::start_with(data.path(), &options);
    let report: Value =
        serde_json::from_str(&http::get(server.address, "/stats/live?selection[range]=day").body).unwrap();
    assert_eq!(report["plot"]["time_zone"], "Asia/Kathmandu");
    assert!(report["plot"]["bars"][0]["label"].as_str().unwrap().ends_with(":45"));
}
