use std::io::Read;

use axum::body::Body;
use axum::http::{Request, Response};
use tower::ServiceExt;

use super::*;
use crate::story::{self, Story};
use crate::testing::{self, story};

struct Served {
    site: Arc<Site>,
    parts: testing::Site,
}

fn collection(stories: Vec<Arc<Story>>) -> Collection {
    Collection { title: "</title><b>Bugle".into(), stories, ..Collection::default() }
}

fn numbered(count: usize) -> Collection {
    collection((0..count).map(|n| story(&format!("s{n}"), &format!("Café number {n}"))).collect())
}

impl Served {
    fn new(collection: Collection, naive_share: f64) -> Self {
        let parts = testing::Site::open();
        let config = Config { title: None, is_sample: false, has_bar: false, naive_share };
        Self { site: Arc::new(Site::new(config, collection, parts.store.clone())), parts }
    }

    async fn get_with(&self, path: &str, headers: &[(&str, &str)]) -> Response<Vec<u8>> {
        let request =
            headers.iter().fold(Request::get(path), |request, (name, value)| request.header(*name, *value));
        let response = router(Arc::clone(&self.site)).oneshot(request.body(Body::empty()).unwrap()).await;
        let (head, body) = response.unwrap().into_parts();
        Response::from_parts(head, axum::body::to_bytes(body, usize::MAX).await.unwrap().into())
    }

    async fn get(&self, path: &str) -> Response<String> {
        self.get_with(path, &[]).await.map(|body| String::from_utf8_lossy(&body).into_owned())
    }

    fn chunk_path(&self) -> String {
        format!("/archive/{}/0", self.site.edition.load().files.edition)
    }
}

fn cards(page: &Response<String>) -> usize {
    page.body().matches("data-article-id=").count()
}

#[tokio::test(flavor = "multi_thread")]
async fn the_front_page_is_compressed_as_asked_and_revalidates() {
    let served = Served::new(numbered(600), 0.0);
    let plain = served.get("/").await;
    assert_eq!(cards(&plain), 500);
    assert!(!plain.body().contains("class=\"bar\""), "a publisher's readers get no bar");

    let packed = served.get_with("/", &[("accept-encoding", "gzip, br")]).await;
    let mut unpacked = String::new();
    brotli::Decompressor::new(&packed.body()[..], 4096).read_to_string(&mut unpacked).unwrap();
    assert_eq!(&unpacked, plain.body());
    let gzip = served.get_with("/", &[("accept-encoding", "br;q=0, gzip;q=0.5")]).await;
    assert_eq!(gzip.headers()["content-encoding"], "gzip");

    let tag = ("if-none-match", plain.headers()["etag"].to_str().unwrap());
    assert_eq!(served.get_with("/", &[tag]).await.status(), 304);
    assert_eq!(served.get_with("/", &[tag, ("save-data", "on")]).await.status(), 200);
    assert_eq!(served.get_with("/?mode=naive", &[tag]).await.status(), 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn the_naive_share_yields_to_a_mode_picked_by_hand() {
    let served = Served::new(numbered(1), 100.0);
    assert!(served.get("/").await.body().contains("data-mode=\"naive\""));
    assert!(served.get("/?mode=scheduled").await.body().contains("data-mode=\"scheduled\""));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_is_paged_and_limited_in_length() {
    let served = Served::new(numbered(120), 0.0);
    let first = served.get("/?q=CAFE").await;
    assert!(first.body().contains("data-total=\"120\"") && first.body().contains("/?q=CAFE&amp;page=2"));
    assert_eq!([cards(&first), cards(&served.get("/?q=cafe&page=999").await)], [50, 20]);
    assert_eq!(cards(&served.get("/?q=+").await), 120, "a blank query is the front page");
    assert_eq!(served.get(&format!("/?q={}", "a".repeat(256))).await.status(), 200);
    assert_eq!(served.get(&format!("/?q={}", "a".repeat(257))).await.status(), 400);
}

#[tokio::test(flavor = "multi_thread")]
async fn text_from_feeds_and_queries_stays_text() {
    const MARKUP: &str = "\"></title><b>x";
    let hostile = Story {
        summary: MARKUP.into(),
        section: MARKUP.into(),
        author: Some(MARKUP.into()),
        language: Some(MARKUP.into()),
        picture: Some(MARKUP.into()),
        link: Some(MARKUP.into()),
        ..(*story("a", MARKUP)).clone()
    };
    let hostile = Arc::new(hostile);
    let served = Served::new(collection(vec![hostile; 10]), 0.0);
    for path in ["/", "/front", "/a/a", "/a/none", "/?q=%22%3E%3C/title%3E%3Cb%3Ex"] {
        let page = served.get(path).await.into_body();
        assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"), "{path}: {page}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_prefetch_is_counted_and_a_plain_request_is_not() {
    let served = Served::new(numbered(2), 0.0);
    assert_eq!(served.get("/a/s0").await.headers()["cache-control"], "private, max-age=300");
    served.get_with("/a/s0", &[("sec-purpose", "prefetch;prerender")]).await;
    served.get_with("/a/s1", &[("purpose", "prefetch")]).await;
    assert_eq!(served.get_with("/a/none", &[("purpose", "prefetch")]).await.status(), 404);
    served.parts.store.close().await;
    let (_, counts) = served.parts.totals().await;
    assert_eq!((counts.prefetches, counts.reads), (2, 0));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_summary_cut_from_the_body_is_not_shown_twice() {
    let with_body = |id, body: &str| {
        let body = story::Body::Html(body.into());
        Arc::new(Story { summary: "Tea & cake at…".into(), body, ..(*story(id, "Title")).clone() })
    };
    let served = Served::new(
        collection(vec![with_body("a", "<p>Tea &amp; <i>cake</i> at four"), with_body("b", "Other")]),
        0.0,
    );
    assert!(!served.get("/a/a").await.body().contains("standfirst"));
    assert!(served.get("/a/b").await.body().contains("standfirst"));
}

#[tokio::test(flavor = "multi_thread")]
async fn an_old_edition_is_served_once_more_and_then_leads_to_the_current_one() {
    let served = Served::new(numbered(1), 0.0);
    let old = served.chunk_path();
    served.site.publish(numbered(2));
    assert_eq!(served.get(&old).await.status(), 200);
    served.site.publish(numbered(0));
    assert_eq!(served.get(&old).await.headers()["location"], served.chunk_path());
    assert!(served.get("/").await.body().contains("no stories yet"));
}
