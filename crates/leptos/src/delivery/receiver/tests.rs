use std::sync::Mutex;

use axum::body::Body;
use axum::http::Request;
use tower::ServiceExt;

use super::*;
use crate::delivery::{CONTENT_TYPE, RESEND_FOR, to_json};
use crate::impressions::Payload;

fn receipt(seq: u64) -> Receipt {
    Receipt { view: "k3v9x0q2".into(), seq }
}

async fn post(route: &MethodRouter, headers: &[(&str, &str)], body: &str) -> u16 {
    let request =
        headers.iter().fold(Request::post("/"), |request, (name, value)| request.header(*name, *value));
    route.clone().oneshot(request.body(Body::from(body.to_owned())).unwrap()).await.unwrap().status().as_u16()
}

#[tokio::test]
async fn the_sink_gets_a_batch_once_and_again_only_if_it_failed() {
    let calls = Arc::new(Mutex::new(Vec::new()));
    let seen = Arc::clone(&calls);
    let route = receive(move |batch: Received<Payload>| {
        let mut seen = seen.lock().unwrap();
        seen.push(batch.payload.ids.concat());
        std::future::ready(if seen.len() == 1 { Err(Refusal::Unavailable("full".into())) } else { Ok(()) })
    });
    let batch =
        |seq, id: &str| to_json(&receipt(seq), &Payload { ids: vec![id.into()], ..Payload::default() });
    let mut statuses = Vec::new();
    for body in [batch(0, "a"), batch(0, "a"), batch(0, "a"), batch(1, "\"b\n"), r#"{"ids":["c"]}"#.into()] {
        statuses.push(post(&route, &[], &body).await);
    }
    assert_eq!(statuses, [503, 204, 204, 204, 204]);
    assert_eq!(*calls.lock().unwrap(), ["a", "a", "\"b\n", "c"]);
}

#[test]
fn a_batch_in_hand_is_not_yet_a_repeat_and_memory_is_bounded() {
    let (repeats, start) = (Arc::new(Repeats::new(2)), Instant::now());
    let claim = |seq, at| repeats.claim(Some(&receipt(seq)), at);
    let first = claim(0, start).unwrap().unwrap();
    assert!(matches!(claim(0, start), Err(Refusal::Unavailable(_))));
    first.keep();
    (1..3).for_each(|seq| claim(seq, start).unwrap().unwrap().keep());
    let is_repeat = |seq, at| claim(seq, at).unwrap().is_none();
    assert_eq!([is_repeat(0, start), is_repeat(1, start + 2 * RESEND_FOR)], [false, true]);
    assert!(!is_repeat(2, start + 3 * RESEND_FOR));
}

#[tokio::test]
async fn only_this_sites_pages_may_post() {
    let route = receive(async |_: Received<Payload>| Ok(()));
    let (ours, inner) = (("origin", "https://news.example"), ("host", "127.0.0.1:3000"));
    let cases: [(&[_], u16); 14] = [
        (&[inner, ours, ("sec-fetch-site", "same-origin")], 204),
        (&[ours, ("host", "News.example")], 204),
        (&[ours, ("host", "news.example:443")], 204),
        (&[inner, ours, ("x-forwarded-host", "news.example, edge.example")], 204),
        (&[inner, ("origin", "http://127.0.0.1:3000")], 204),
        (&[inner, ours, ("content-type", CONTENT_TYPE)], 204),
        (&[("sec-fetch-site", "cross-site"), ("content-type", CONTENT_TYPE)], 403),
        (&[("sec-fetch-site", "cross-site")], 403),
        (&[("sec-fetch-site", "same-site")], 403),
        (&[inner, ours], 403),
        (&[inner, ours, ("content-type", "text/plain; application/vnd.idlewire+json")], 403),
        (&[inner, ("origin", "null")], 403),
        (&[inner, ("origin", "http://127.0.0.1:3001")], 403),
        (&[("host", "news.example"), ("origin", "https://news.example.other.example")], 403),
    ];
    for (headers, status) in cases {
        assert_eq!(post(&route, headers, "{}").await, status, "{headers:?}");
    }
}
