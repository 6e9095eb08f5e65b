//! What was answered 204 stays counted, once, however the server ends.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::mpsc;
use std::thread;

use serde_json::json;
use tempfile::TempDir;

use crate::http;
use crate::process::{self, PATIENCE, STORIES, Server};

const VIEWS: usize = 16;

/// Each view posts until one of its batches is not stored, and the signal comes in the midst of that.
/// Returns how many batches of each view were answered 204.
fn signal_under_load(server: &Server, signal: &str) -> [u64; VIEWS] {
    let (address, ids) = (server.address, &server.ids);
    let (stored, progress) = mpsc::channel();
    thread::scope(|scope| {
        let views = std::array::from_fn(|view| {
            let stored = stored.clone();
            scope.spawn(move || {
                let is_stored = |seq: &u64| {
                    http::post(address, &process::batch(ids, view, *seq))
                        .is_ok_and(|answer| answer.status == 204)
                };
                (0..).take_while(is_stored).inspect(|_| stored.send(()).unwrap()).count() as u64
            })
        });
        for _ in 0..1_000 {
            progress.recv_timeout(PATIENCE).unwrap();
        }
        server.process.signal(signal);
        views.map(|view| view.join().unwrap())
    })
}

#[test]
fn a_kill_under_load_loses_nothing_that_was_answered_and_resending_doubles_nothing() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let answered = signal_under_load(&server, "KILL");
    server.process.finish();

    let server = Server::start(data.path());
    let survived = server.batches();
    for (view, count) in answered.into_iter().enumerate() {
        (0..count).for_each(|seq| assert_eq!(server.post(&server.batch(view, seq)).status, 204));
    }
    assert_eq!(server.batches(), survived, "each answered batch should have been a repeat");
    for (view, unanswered) in answered.into_iter().enumerate() {
        assert_eq!(server.post(&server.batch(view, unanswered)).status, 204);
    }
    assert_eq!(server.batches(), answered.iter().sum::<u64>() + VIEWS as u64);
}

#[test]
fn a_stop_under_load_answers_every_batch_that_it_stores() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let answered: u64 = signal_under_load(&server, "TERM").iter().sum();
    let (status, log) = server.process.finish();
    assert!(status.success(), "{status}");
    assert_eq!(log.matches("impression batch").count() as u64, answered);
    assert_eq!(Server::start(data.path()).batches(), answered);
}

#[test]
fn a_stop_waits_for_a_batch_that_is_on_its_way() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let batch = server.batch(0, 0);
    let head = http::head("POST", "/i", batch.len()).replace("\r\n\r\n", "\r\nExpect: 100-continue\r\n\r\n");
    let mut stream = http::begin(server.address, &head).unwrap();
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

    server.process.signal("TERM");
    while TcpStream::connect(server.address).is_ok() {}
    stream.write_all(batch.as_bytes()).unwrap();
    assert_eq!(http::answer(stream).unwrap().status, 204);
    assert!(server.process.finish().0.success());
    assert_eq!(Server::start(data.path()).batches(), 1);
}

#[test]
fn a_full_disk_refuses_batches_while_the_pages_keep_serving() {
    let data = TempDir::new().unwrap();
    // With the signal ignored, a write past the limit fails as it would on a full disk.
    let server = Server::start_after("trap '' XFSZ; ulimit -f 1024", data.path());
    let mut answers = (0..100_000).map(|seq| (seq, server.post(&server.batch(0, seq))));
    let (stored, refusal) = answers.find(|(_, answer)| answer.status != 204).unwrap();
    assert!(stored > 0 && refusal.status == 503 && refusal.head.contains("retry-after: "), "{refusal:?}");
    for path in ["/", &format!("/a/{}", server.ids[0]), "/stats"] {
        assert_eq!(http::get(server.address, path).status, 200, "{path}");
    }
    assert_eq!(server.batches(), stored);
    server.process.signal("TERM");
    assert!(server.process.finish().1.contains("cannot store batches"));

    let server = Server::start(data.path());
    assert_eq!(server.post(&server.batch(0, stored)).status, 204);
    assert_eq!(server.batches(), stored + 1);
}

#[test]
fn export_gives_the_same_figures_beside_a_live_server_and_after_its_crash() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    (0..3).for_each(|seq| assert_eq!(server.post(&server.batch(0, seq)).status, 204));
    let export = || process::run(&["export"], data.path()).unwrap().into_bytes();
    let live = export();
    let impressions =
        csv::Reader::from_reader(&live[..]).into_records().map(|row| row.unwrap()[2].to_owned());
    assert_eq!(Vec::from_iter(impressions), ["3"; STORIES as usize]);
    drop(server);
    assert_eq!(export(), live);
}

#[test]
fn a_stored_batch_is_one_line_of_the_log_which_no_id_can_forge() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let ids = [&server.ids[0], "x\nimpression batch size=9", &server.ids[1], &server.ids[0]];
    let batch = json!({ "view": "k3v9x0q2", "seq": 4, "reason": "idle", "ids": ids }).to_string();
    assert_eq!([server.post(&batch).status, server.post(&batch).status], [204; 2]);
    let expected =
        format!("impression batch view=k3v9x0q2 seq=4 size=2 reason=idle ids={},{}", ids[0], ids[2]);
    server.process.signal("TERM");
    let (_, log) = server.process.finish();
    let logged = log.lines().filter_map(|line| line.find("impression batch").map(|start| &line[start..]));
    assert_eq!(Vec::from_iter(logged.map(|line| line.split(" headline=").next().unwrap())), [expected]);
}
