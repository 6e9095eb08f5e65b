use std::io::Write;

use tempfile::tempdir;

use super::publisher::Publisher;
use super::{Listings, feed, restart, titles};
use crate::feeds::Feeds;

#[tokio::test]
async fn a_url_is_refreshed_conditionally_and_published_only_when_its_stories_change() {
    let (publisher, data) = (Publisher::start().await, tempdir().unwrap());
    let (sources, first) = (publisher.sources(), feed(&[("1", "First")]));
    let tagged = "200 OK\r\nETag: \"v1\"\r\nLast-Modified: Mon, 01 Jan 2024 00:00:00 GMT";
    let (opened, request) =
        tokio::join!(Feeds::open(&sources, data.path()), publisher.answer(tagged, &first));
    assert!(request.contains("/feed?token=secret") && request.contains("authorization: basic"), "{request}");
    let (feeds, _) = opened.unwrap();
    let (health, mut listings) = (feeds.health(), Listings::of(feeds));

    let request = publisher.answer("304 Not Modified", "").await;
    assert!(
        request.contains("if-none-match: \"v1\"") && request.contains("if-modified-since: mon"),
        "{request}"
    );
    publisher.answer("500 Internal Server Error", "").await;
    publisher.answer("200 OK", &first).await;
    publisher.answer("200 OK", feed(&[("2", "Second")])).await;
    assert_eq!(titles(&listings.next().await.stories), ["Second", "First"]);
    let state = &health.snapshot()[0];
    assert_eq!(
        (&state.name, state.stories, &state.error),
        (&format!("http://{}/… (number 1)", publisher.address), 2, &None)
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
    let mut listings = Listings::of(feeds);
    publisher.answer("200 OK", feed(&[("1", "First")])).await;
    assert_eq!(titles(&listings.next().await.stories), ["First"]);
}

#[tokio::test]
async fn a_silent_server_does_not_hold_up_a_start_with_stored_stories() {
    let (publisher, data) = (Publisher::start().await, tempdir().unwrap());
    let sources = publisher.sources();
    tokio::join!(restart(&sources, data.path()), publisher.answer("200 OK", feed(&[("1", "First")])));
    let (feeds, collection) = Feeds::open(&sources, data.path()).await.unwrap();
    assert_eq!(titles(&collection.stories), ["First"]);
    assert_eq!(feeds.health().snapshot()[0].error, None, "the request has not timed out");
    let mut listings = Listings::of(feeds);
    publisher.answer("200 OK", feed(&[("2", "Late")])).await;
    assert_eq!(titles(&listings.next().await.stories), ["Late", "First"]);
}

#[tokio::test]
async fn a_rotated_token_keeps_the_stories_that_have_left_the_feed() {
    let (publisher, data) = (Publisher::start().await, tempdir().unwrap());
    let (mut sources, mut listings) = (publisher.sources(), Vec::new());
    for (token, item) in [("", ("a", "Old")), ("", ("b", "New")), ("-rotated", ("b", "New"))] {
        sources[0] += token;
        let ((listing, _), _) =
            tokio::join!(restart(&sources, data.path()), publisher.answer("200 OK", feed(&[item])));
        listings.push(listing.stories);
    }
    assert_eq!((listings[2].len(), &listings[2]), (2, &listings[1]));
}

#[tokio::test]
async fn a_feed_that_is_gone_or_says_to_wait_keeps_its_stories_and_is_left_alone() {
    for refusal in ["410 Gone", "429 Slow down\r\nRetry-After: 3600"] {
        let (refusing, other, data) =
            (Publisher::start().await, Publisher::start().await, tempdir().unwrap());
        let sources = [refusing.sources(), other.sources()].concat();
        let (kept, empty) =
            (refusing.answer("200 OK", feed(&[("a", "Kept")])), other.answer("200 OK", feed(&[])));
        let (opened, ..) = tokio::join!(Feeds::open(&sources, data.path()), kept, empty);
        let mut listings = Listings::of(opened.unwrap().0);
        refusing.answer(refusal, "").await;
        // Both were polled at one pace until now.
        for round in 0..5 {
            other.answer("200 OK", feed(&[("b", &round.to_string())])).await;
            assert_eq!(titles(&listings.next().await.stories), ["Kept", &round.to_string()]);
        }
        assert!(!refusing.was_contacted(), "{refusal}");
    }
}

#[tokio::test]
async fn a_bad_answer_is_refused_with_its_cause_and_no_secret() {
    let publisher = Publisher::start().await;
    let page = r#"<html><link type="application/rss+xml" href="news.rss">"#;
    assert!(
        publisher.refusal("200 OK", page).await.contains(&format!("http://{}/…/news.rss", publisher.address))
    );
    assert!(publisher.refusal("not HTTP", "").await.contains("status"));
    assert!(
        publisher.refusal("200 OK\r\nContent-Length: 99999999999", "").await.contains("larger than 64 MiB")
    );

    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; 65 << 20]).unwrap();
    let error = publisher.refusal("200 OK\r\nContent-Encoding: gzip", bomb.finish().unwrap()).await;
    assert!(error.contains("larger than 64 MiB"), "{error}");
}
