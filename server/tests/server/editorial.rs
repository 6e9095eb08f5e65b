//! Stories that leave the site, by the editor's command or with their source.

use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::tempdir;

use crate::http;
use crate::process::{PATIENCE, Server, run, write_feed};

fn wait_until_shown(server: &Server, id: &str, is_shown: bool) {
    let deadline = Instant::now() + PATIENCE;
    while http::get(server.address, "/").body.contains(id) != is_shown {
        assert!(Instant::now() < deadline, "the server did not follow");
        sleep(Duration::from_millis(20));
    }
}

#[test]
fn a_running_server_follows_withdraw_and_restore_with_feeds_and_with_the_sample_edition() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let feed = folder.path().join("feed.json");
    write_feed(&feed, "Story");
    for options in [["--feed", feed.to_str().unwrap()], ["--sample", "20"]] {
        let server = Server::start_with(data.path(), &options);
        let id = &server.ids[0];
        run(&["withdraw", id], data.path()).unwrap();
        wait_until_shown(&server, id, false);
        assert_eq!(http::get(server.address, &format!("/a/{id}")).status, 410);
        run(&["restore", id], data.path()).unwrap();
        wait_until_shown(&server, id, true);
        server.stop();
    }
}

#[test]
fn an_unknown_id_or_folder_is_refused() {
    let data = tempdir().unwrap();
    assert!(run(&["withdraw", "nothing"], data.path()).unwrap_err().contains(r#"has the id "nothing""#));
    assert!(run(&["restore", "nothing"], &data.path().join("typo")).unwrap_err().contains("no data folder"));
}

#[test]
fn the_log_says_once_how_many_stories_leave_with_their_source() {
    let (folder, data) = (tempdir().unwrap(), tempdir().unwrap());
    let logs = ["first", "second", "second"].map(|name| {
        let feed = folder.path().join(name);
        write_feed(&feed, name);
        Server::start_with(data.path(), &["--feed", feed.to_str().unwrap()]).stop()
    });
    let says_so = |log: &String| log.contains("first is no longer configured, which removes 20 stories");
    assert_eq!(logs.each_ref().map(says_so), [false, true, false], "{logs:?}");
}
