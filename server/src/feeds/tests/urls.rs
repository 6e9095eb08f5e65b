use std::io::Write;
use std::net::SocketAddr;

use tempfile::tempdir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use super::{Editions, PATIENCE, feed, restart, titles};
use crate::feeds::{Feeds, read_once};

/// A web server that the test answers for, one request at a time.
struct Publisher {
    listener: TcpListener,
    address: SocketAddr,
}

impl Publisher {
    async fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        Self { address: listener.local_addr().unwrap(), listener }
    }

    fn sources(&self) -> [String; 1] {
        [format!("http://user:secret@{}/feed?token=secret", self.address)]
    }

    /// The next request's connection and its head, in lower case.
    async fn request(&self) -> (TcpStream, String) {
        let (stream, _) = tokio::time::timeout(PATIENCE, self.listener.accept()).await.unwrap().unwrap();
        let (mut stream, mut head) = (BufReader::new(stream), String::new());
        while stream.read_line(&mut head).await.unwrap() > 2 {}
        (stream.into_inner(), head.to_lowercase())
    }

    /// Answers the next request, and returns its head.
    async fn answer(&self, status_and_headers: &str, body: impl AsRef<[u8]>) -> String {
        let (mut stream, request) = self.request().await;
        let head = format!("HTTP/1.1 {status_and_headers}\r\nConnection: close\r\n\r\n");
        // The client hangs up on an answer that it refuses.
        let _ = stream.write_all(&[head.as_bytes(), body.as_ref()].concat()).await;
        request
    }

    async fn refusal(&self, status_and_headers: &str, body: impl AsRef<[u8]>) -> String {
        let sources = self.sources();
        let (read, _) = tokio::join!(read_once(&sources), self.answer(status_and_headers, body));
        let error = format!("{:?}", read.unwrap_err());
        assert!(
            error.contains(&format!("http://{}/feed", self.address)) && !error.contains("secret"),
            "{error}"
        );
        error
    }
}

#[tokio::test]
async fn a_url_is_refreshed_conditionally_and_published_only_when_its_stories_change() {
    let (publisher, data) = (Publisher::start().await, tempdir().unwrap());
    let (sources, first) = (publisher.sources(), feed(&[("1", "First")]));
    let tagged = "200 OK\r\nETag: \"v1\"\r\nLast-Modified: Mon, 01 Jan 2024 00:00:00 GMT";
    let (opened, request) =
        tokio::join!(Feeds::open(&sources, data.path()), publisher.answer(tagged, &first));
    assert!(request.contains("/feed?token=secret") && request.contains("authorization: basic"), "{request}");
    let (feeds, _) = opened.unwrap();
    let (health, mut editions) = (feeds.health(), Editions::of(feeds));

    let request = publisher.answer("304 Not Modified", "").await;
    assert!(
        request.contains("if-none-match: \"v1\"") && request.contains("if-modified-since: mon"),
        "{request}"
    );
    publisher.answer("500 Internal Server Error", "").await;
    publisher.answer("200 OK", &first).await;
    publisher.answer("200 OK", feed(&[("2", "Second")])).await;
    assert_eq!(titles(&editions.next().await), ["Second", "First"]);
    let state = &health.snapshot()[0];
    assert_eq!(
        (&state.name, state.stories, &state.error),
        (&format!("http://{}/feed?…", publisher.address), 2, &None)
    );
}

#[tokio::test]
async fn a_url_that_is_down_at_first_start_is_retried() {
    let (publisher, data) = (Publisher::start().await, tempdir().unwrap());
    let sources = publisher.sources();
    let (opened, _) = tokio::join!(Feeds::open(&sources, data.path()), publisher.answer("503 Busy", ""));
    let (feeds, collection) = opened.unwrap();
    assert!(collection.stories.is_empty());
    assert!(feeds.health().snapshot()[0].error.as_ref().unwrap().contains("503"));
    let mut editions = Editions::of(feeds);
    publisher.answer("200 OK", feed(&[("1", "First")])).await;
    assert_eq!(titles(&editions.next().await), ["First"]);
}

#[tokio::test]
async fn a_silent_server_does_not_hold_up_a_start_with_stored_stories() {
    let (publisher, data) = (Publisher::start().await, tempdir().unwrap());
    let sources = publisher.sources();
    tokio::join!(restart(&sources, data.path()), publisher.answer("200 OK", feed(&[("1", "First")])));
    let (feeds, collection) = Feeds::open(&sources, data.path()).await.unwrap();
    assert_eq!(titles(&collection), ["First"]);
    assert_eq!(feeds.health().snapshot()[0].error, None, "the request has not timed out");
    let mut editions = Editions::of(feeds);
    publisher.answer("200 OK", feed(&[("2", "Late")])).await;
    assert_eq!(titles(&editions.next().await), ["Late", "First"]);
}

#[tokio::test]
async fn a_redirect_is_followed_within_the_site_and_reported_otherwise() {
    let (publisher, other) = (Publisher::start().await, Publisher::start().await);
    let sources = publisher.sources();
    let (read, _) = tokio::join!(read_once(&sources), async {
        publisher.answer("301 Moved\r\nLocation: /new/feed?token=secret", "").await;
        publisher.answer("200 OK", r##"{"items": [{"title": "Moved", "url": "#top"}]}"##).await
    });
    assert_eq!(read.unwrap().stories[0].link, Some(format!("http://{}/new/feed#top", publisher.address)));

    let target = format!("http://{}/elsewhere", other.address);
    let error = publisher.refusal(&format!("302 Found\r\nLocation: {target}?token=secret"), "").await;
    assert!(error.contains(&target), "{error}");
    assert!(other.listener.into_std().unwrap().accept().is_err(), "the other server was contacted");
}

#[tokio::test]
async fn a_bad_answer_is_refused_with_its_cause_and_no_secret() {
    let publisher = Publisher::start().await;
    assert!(publisher.refusal("200 OK", "<html>").await.contains("root element is <html>"));
    assert!(publisher.refusal("not HTTP", "").await.contains("status"));
    assert!(
        publisher.refusal("200 OK\r\nContent-Length: 99999999999", "").await.contains("larger than 64 MiB")
    );

    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; 65 << 20]).unwrap();
    let error = publisher.refusal("200 OK\r\nContent-Encoding: gzip", bomb.finish().unwrap()).await;
    assert!(error.contains("larger than 64 MiB"), "{error}");
}
