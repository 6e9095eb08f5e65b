use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use axum::body::{Body, Bytes, HttpBody};
use hyper::body::Frame;
use idlewire_app::stats::Counts;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;
use crate::store::Kind;
use crate::testing::{Site, catalogue};

const ONE: &str = r#"{"ids":["a"]}"#;
const MAX_BODY_BYTES: usize = 64 * 1024;

fn parse(body: &[u8]) -> Result<Batch, Refusal> {
    idlewire_leptos::delivery::receiver::parse(body).and_then(|(receipt, payload)| validate(receipt, payload))
}

#[tokio::test]
async fn every_documented_form_is_counted() {
    let site = Site::open();
    for body in [
        r#"{"view":"k3v9x0q2","seq":4,"ids":["a","b"]}"#,
        r#"{"view":"k3v9x0q2","seq":18446744073709551615,"ids":["a"],"later":{"x":[1]}}"#,
        r#" {"ids":["a","nobody","c"]}"#,
        r#"{"id":"a","t":1700000000000}"#,
        r#"{"viewable":["a"]}"#,
        r#"{"reads":["b"],"reason":"bored","vitals":{"mode":7}}"#,
        r#"{"vitals":{"mode":"naive","group":"picked"}}"#,
    ] {
        assert_eq!(site.post(&[("content-type", "text/plain")], body).await.status(), 204, "{body}");
    }
    assert_eq!(
        site.totals().await,
        (7, Counts { impressions: 6, viewable: 1, reads: 1, ..Counts::default() })
    );
}

#[tokio::test]
async fn a_repeat_changes_nothing_but_a_batch_with_no_view_always_counts() {
    let site = Site::open();
    let named = r#"{"view":"k3v9x0q2","seq":0,"ids":["a"]}"#;
    for body in [named, named, r#"{"view":"k3v9x0q2","seq":0,"ids":["b","c"]}"#, ONE, ONE] {
        assert_eq!(site.post(&[], body).await.status(), 204);
    }
    assert_eq!(site.totals().await, (3, Counts { impressions: 3, ..Counts::default() }));
}

#[tokio::test]
async fn a_counted_story_still_counts_after_it_leaves_the_feed() {
    let site = Site::open();
    site.post(&[], ONE).await;
    site.catalogue.store(catalogue(&[]));
    site.post(&[], r#"{"ids":["a","b"]}"#).await;
    assert_eq!(site.totals().await.1.impressions, 2);
}

#[tokio::test]
async fn a_malformed_batch_is_refused_with_its_cause() {
    let site = Site::open();
    for (body, cause) in [
        ("", "JSON object"),
        ("[null,null,null,[\"a\"],null,null,null,null]", "JSON object"),
        ("{}", "needs `ids`"),
        (r#"{"ids":["a"]"#, "EOF"),
        (r#"{"ids":["a",1]}"#, "expected a string"),
        (r#"{"ids":"a"}"#, "expected a sequence"),
        (r#"{"view":"short","seq":1,"ids":["a"]}"#, "8 to 64"),
        (r#"{"view":"two\nlines","seq":1,"ids":["a"]}"#, "8 to 64"),
        (r#"{"view":"k3v9x0q2","seq":-1,"ids":["a"]}"#, "-1"),
        (r#"{"view":"k3v9x0q2","ids":["a"]}"#, "both or neither"),
    ] {
        let answer = site.post(&[], body).await;
        assert_eq!(answer.status(), 400, "{body}");
        assert!(answer.body().contains(cause), "{body}: {}", answer.body());
    }
    assert_eq!(site.totals().await.0, 0);
}

#[tokio::test]
async fn the_limits_hold_to_the_byte_and_to_the_id() {
    let site = Site::open();
    let padded = |length: usize| ONE.to_owned() + &" ".repeat(length - ONE.len());
    assert_eq!(site.post(&[], padded(MAX_BODY_BYTES)).await.status(), 204);
    assert_eq!(site.post(&[], padded(MAX_BODY_BYTES + 1)).await.status(), 413);
    assert_eq!(site.post(&[], Body::new(Unfinished(Some(padded(MAX_BODY_BYTES + 1))))).await.status(), 413);
    let ids = vec!["a"; MAX_IDS];
    assert_eq!(site.post(&[], json!({ "ids": ids }).to_string()).await.status(), 204);
    assert_eq!(site.post(&[], json!({ "ids": ids, "reads": ["a"] }).to_string()).await.status(), 413);
    assert_eq!(site.totals().await.1.impressions, 2);
}

#[tokio::test]
async fn a_body_that_never_ends_times_out() {
    let site = Site::open();
    assert_eq!(site.post(&[], Body::new(Unfinished(Some(ONE.to_owned())))).await.status(), 408);
    assert_eq!(site.totals().await.0, 0);
}

/// A body of no declared length that gives one chunk and then stalls.
struct Unfinished(Option<String>);

impl HttpBody for Unfinished {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.0.take().map_or(Poll::Pending, |chunk| Poll::Ready(Some(Ok(Frame::data(chunk.into())))))
    }
}

#[tokio::test]
async fn another_sites_page_is_refused_and_a_crawler_is_not_counted() {
    let site = Site::open();
    assert_eq!(site.post(&[("sec-fetch-site", "cross-site")], ONE).await.status(), 403);
    let chrome = "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Safari/537.36";
    let crawlers =
        ["Googlebot/2.1; +http://www.google.com/bot.html", "bingbot/2.0", "AhrefsBot/7.0", "GPTBot/1.1"];
    for crawler in crawlers {
        assert_eq!(
            site.post(&[("user-agent", &format!("{chrome} (compatible; {crawler})"))], ONE).await.status(),
            204
        );
    }
    assert_eq!(site.totals().await.0, 0);
    let phone =
        "Mozilla/5.0 (Linux; Android 10; CUBOT X30) AppleWebKit/537.36 Chrome/120.0.0.0 Mobile Safari/537.36";
    let readers = [
        chrome,
        &chrome.replace("Chrome", "HeadlessChrome"),
        phone,
        "curl/8.5.0",
        "node",
        "python-requests/2.31",
    ];
    for reader in readers {
        site.post(&[("user-agent", reader)], ONE).await;
    }
    assert_eq!(site.totals().await.0, readers.len() as u64);
}

#[tokio::test]
async fn a_store_that_cannot_be_written_asks_for_a_retry_and_recovers() {
    let site = Site::open();
    let batch = r#"{"view":"k3v9x0q2","seq":0,"ids":["a"]}"#;
    let other = rusqlite::Connection::open(Kind::Publisher.path_in(site.folder.path())).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let answer = site.post(&[], batch).await;
    assert_eq!(answer.status(), 503);
    assert_eq!(answer.headers()["retry-after"], "2");
    drop(other);
    assert_eq!(site.post(&[], batch).await.status(), 204);
    assert_eq!(site.totals().await.1.impressions, 1);
}

const SEEDS: [&str; 3] = [
    r#"{"view":"k3v9x0q2m7w1c5zt","seq":4,"reason":"idle","ids":["a1","a2"],"viewable":["a1"],"reads":["a2"]}"#,
    r#"{"id":"a1","t":1700000000000,"more":[{"x":null}]}"#,
    r#"{"ids":[],"vitals":{"mode":"naive","group":"assigned","inp_ms":56,"long_tasks":2,"index_ms":410}}"#,
];

const SPLICES: [&[u8]; 16] = [
    b"",
    b"\"",
    b",",
    b"[",
    b"]",
    b"{",
    b"}",
    b"null",
    b"-",
    b"9999999999999999999",
    b".5e400",
    b"\\n",
    b"\\u0000",
    b"\\ud800",
    b"\xff",
    b"\"ids\":[\"b\"],",
];

/// A good batch with a few stretches replaced by bits of JSON or by noise.
fn mutant() -> impl Strategy<Value = Vec<u8>> {
    let splice = prop_oneof![
        prop::sample::select(&SPLICES[..]).prop_map(<[u8]>::to_vec),
        prop::collection::vec(any::<u8>(), 1..3),
    ];
    let edits = prop::collection::vec((any::<prop::sample::Index>(), 0..6_usize, splice), 1..4);
    (prop::sample::select(&SEEDS[..]), edits).prop_map(|(seed, edits)| {
        let mut body = seed.as_bytes().to_vec();
        for (at, length, splice) in edits {
            let start = at.index(body.len());
            body.splice(start..body.len().min(start + length), splice);
        }
        body
    })
}

proptest! {
    // PROPTEST_CASES makes it a long run.
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases.max(20_000),
        rng_seed: RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mutated_batch_is_refused_or_read_as_written(body in mutant()) {
        let Ok(batch) = parse(&body) else { return Ok(()) };
        if let Some(receipt) = &batch.receipt {
            prop_assert!(receipt.view.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'='));
        }
        prop_assert!(std::str::from_utf8(&body).is_ok());
        // A value that is skipped may be one that no number or string can hold, such as 1e400.
        let Ok(json) = serde_json::from_slice::<Value>(&body) else { return Ok(()) };
        let list = |name: &str| json[name].as_array().into_iter().flatten().filter_map(Value::as_str);
        prop_assert!(list("ids").chain(json["id"].as_str()).eq(&batch.impressions));
        prop_assert!(list("viewable").eq(&batch.viewable) && list("reads").eq(&batch.reads));
        prop_assert_eq!(json["seq"].as_u64(), batch.receipt.map(|receipt| receipt.seq));
    }
}

#[test]
fn deep_nesting_does_not_exhaust_the_stack() {
    let nested =
        |field: &str| format!(r#"{{"ids":["a"],"{field}":{}{}}}"#, "[".repeat(30_000), "]".repeat(30_000));
    assert!(parse(nested("unknown").as_bytes()).is_ok());
    assert!(matches!(parse(nested("vitals").as_bytes()), Err(Refusal::Malformed(_))));
}
