//! Clients that are slow, many or gone cost the server a bounded amount.

use std::io::{Read, Write};

use tempfile::TempDir;

use crate::http;
use crate::process::Server;

#[test]
fn slow_clients_are_cut_off_while_others_are_served() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let batch = server.batch(0, 0);
    let [silent, slow_head, slow_body] =
        ["", "POST /i HTTP/1.1\r\nHo", &(http::head("POST", "/i", batch.len()) + "{")]
            .map(|text| http::begin(server.address, text).unwrap());
    assert_eq!(server.post(&server.batch(1, 0)).status, 204);

    let refusal = http::answer(slow_body).unwrap();
    assert!(refusal.status == 408 && refusal.body.contains("within 5 s"), "{refusal:?}");
    for mut stream in [silent, slow_head] {
        stream.read_to_end(&mut Vec::new()).expect("the server should close it");
    }
    assert_eq!(server.batches(), 1);
}

#[test]
fn a_body_that_is_too_large_is_refused_before_it_is_sent() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let refusal =
        http::begin(server.address, &http::head("POST", "/i", 1 << 30)).and_then(http::answer).unwrap();
    assert!(refusal.status == 413 && refusal.body.contains("64 KiB"), "{refusal:?}");
}

#[test]
fn connections_past_the_limit_are_told_to_come_back() {
    let data = TempDir::new().unwrap();
    // The server fits its limit to the files that it may open.
    let server = Server::start_after("ulimit -n 100", data.path());
    let mut held: Vec<_> = (0..100).map(|_| http::begin(server.address, "").unwrap()).collect();
    let refusal = http::answer(held.pop().unwrap()).unwrap();
    assert!(refusal.status == 503 && refusal.head.contains("retry-after: "), "{refusal:?}");
    assert!(refusal.body.contains("too many connections"));

    let mut admitted = held.swap_remove(0);
    admitted.write_all(http::head("GET", "/stats", 0).as_bytes()).unwrap();
    assert_eq!(http::answer(admitted).unwrap().status, 200);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn memory_stays_flat_under_aborted_requests() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let batch = server.batch(0, 0);
    let post = http::head("POST", "/i", batch.len()) + &batch;
    let get = |path: &str| http::head("GET", path, 0);
    let requests =
        [&post[..20], &post[..post.len() - 20], &post, &get("/"), &get(&format!("/a/{}", server.ids[0]))];
    let kib_after = |aborted: usize| {
        // Each round fits the listener's backlog, and ends when the server has accepted all of it.
        for _ in 0..aborted / 100 {
            for request in requests.into_iter().cycle().take(99).chain([&*get("/stats")]) {
                let stream = http::begin(server.address, request).unwrap();
                stream.set_nonblocking(true).unwrap();
                tokio::net::TcpStream::from_std(stream).unwrap().set_zero_linger().unwrap();
            }
            assert_eq!(http::get(server.address, "/healthz").status, 200);
        }
        let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.id())).unwrap();
        let anonymous = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
        anonymous.trim_end_matches("kB").trim().parse::<u64>().unwrap()
    };
    let (warm, after) = (kib_after(10_000), kib_after(100_000));
    println!("{warm} KiB, then {after} KiB");
    assert!(after < warm + 16 * 1024, "{warm} KiB grew to {after} KiB");
}

#[test]
fn a_head_is_refused_once_it_passes_64_kib() {
    let data = TempDir::new().unwrap();
    let server = Server::start(data.path());
    let status = |length: usize| {
        let start = "GET /healthz HTTP/1.1\r\nConnection: close\r\nPadding: ";
        let head = format!("{start}{}\r\n\r\n", "x".repeat(length - start.len() - 4));
        http::answer(http::begin(server.address, &head).unwrap()).unwrap().status
    };
    assert_eq!([status(64 * 1024), status(64 * 1024 + 1)], [200, 431]);
}
