mod pages;

use std::io::Read;

use axum::body::Body;
use axum::http::{Request, Response};
use idlewire_search::Manifest;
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
        let config = Config { naive_share, ..Config::default() };
        Self { site: Arc::new(Site::new(config, Assets::default(), collection, parts.store.clone())), parts }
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

    async fn chunk_paths(&self) -> Vec<String> {
        let manifest: Manifest = serde_json::from_str(self.get(MANIFEST_PATH).await.body()).unwrap();
        manifest.chunks.iter().map(|chunk| format!("{CHUNKS_PATH}{}", chunk.name)).collect()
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
    assert!(served.get("/").await.body().contains("mode=naive"));
    assert!(served.get("/?mode=scheduled").await.body().contains("mode=scheduled"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_search_is_paged_and_limited_in_length() {
    let served = Served::new(numbered(120), 0.0);
    let first = served.get("/?q=CAFE").await;
    assert!(first.body().contains("data-total=\"120\"") && first.body().contains("/?q=CAFE&amp;page=2"));
    assert_eq!([cards(&first), cards(&served.get("/?q=cafe&page=999").await)], [50, 20]);
    let kept = served.get("/?q=cafe&sort=newest&mode=naive&inspect=1").await;
    assert!(kept.body().contains("/?q=cafe&amp;sort=newest&amp;mode=naive&amp;inspect=1&amp;page=2"));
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
    for path in [
        "/",
        "/front",
        "/a/a",
        "/s/%22%3E%3C%2Ftitle%3E%3Cb%3Ex",
        "/a/none",
        "/?q=%22%3E%3C/title%3E%3Cb%3Ex",
    ] {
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
        collection(vec![
            with_body("a", "<p>Tea &amp; <i>cake</i> at four"),
            with_body("b", "Other"),
            with_body("c", "<h1>Title</h1>Tea &amp; cake at four"),
        ]),
        0.0,
    );
    assert!(!served.get("/a/a").await.body().contains("standfirst"));
    assert!(served.get("/a/b").await.body().contains("standfirst"));
    assert!(!served.get("/a/c").await.body().contains("standfirst"));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_withdrawn_story_is_gone_and_an_old_id_opens_the_story_as_it_is_now() {
    let withdrawn = ["gone".to_owned()].into_iter().collect();
    let aliases = Arc::new([("old".to_owned(), "s0".to_owned())].into_iter().collect());
    let served = Served::new(Collection { withdrawn, aliases, ..numbered(1) }, 0.0);
    let gone = served.get("/a/gone").await;
    assert_eq!(gone.status(), 410);
    assert_eq!(gone.headers()["cache-control"], "no-cache");
    let old = served.get("/a/old").await;
    assert_eq!((old.status().as_u16(), old.body()), (200, served.get("/a/s0").await.body()));
}

#[tokio::test(flavor = "multi_thread")]
async fn a_pulled_story_leaves_the_front_page_and_its_dateline_and_keeps_its_link() {
    let dated = |id, date: &str, is_pulled| {
        Arc::new(Story { published: date.parse().ok(), is_pulled, ..(*story(id, id)).clone() })
    };
    let stories =
        vec![dated("pulled", "2024-03-09T12:00:00Z", true), dated("kept", "2024-03-05T12:00:00Z", false)];
    let served = Served::new(collection(stories), 0.0);
    let front = served.get("/").await;
    assert_eq!(cards(&front), 1);
    assert!(front.body().contains("Tuesday 5 March 2024") && !front.body().contains("pulled"));
    assert_eq!(served.get("/a/pulled").await.status(), 200);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_new_edition_keeps_its_other_chunks_and_serves_none_with_a_story_that_has_gone() {
    let mut stories = numbered(20_000);
    let served = Served::new(stories.clone(), 0.0);
    let old = served.chunk_paths().await;
    stories.stories.remove(2500);
    served.site.publish(stories);
    let new = served.chunk_paths().await;
    let gone: Vec<_> = old.iter().filter(|path| !new.contains(path)).collect();
    assert!(old.len() > 5 && (1..=2).contains(&gone.len()), "{} of {}", gone.len(), old.len());
    for path in &old {
        assert_eq!(served.get(path).await.status(), if gone.contains(&path) { 404 } else { 200 });
    }
    served.site.publish(numbered(0));
    assert!(served.get("/").await.body().contains("no stories yet"));
}

#[tokio::test(flavor = "multi_thread")]
async fn searches_past_the_bound_are_refused_and_abandoned_ones_free_their_places() {
    let served = Arc::new(Served::new(numbered(3), 0.0));
    let stall = served.site.searches.stall();
    let mut searches = tokio::task::JoinSet::new();
    for _ in 0..65 {
        let served = Arc::clone(&served);
        searches.spawn(async move { served.get("/api/search?q=cafe").await });
    }
    let refused = searches.join_next().await.unwrap().unwrap();
    assert_eq!((refused.status().as_u16(), refused.headers().contains_key("retry-after")), (503, true));
    assert_eq!([served.get("/?q=cafe").await.status(), served.get("/").await.status()], [503, 200]);
    searches.shutdown().await;
    drop(stall);
    assert!(served.get("/api/search?q=cafe&first=2").await.body().contains("\"total\":3"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_policy_allows_each_inline_script_of_every_page_and_no_other() {
    let served = Served::new(numbered(3), 0.0);
    let policy = served.site.policy().await;
    assert!(policy.contains("'sha256-") && !policy.contains("unsafe-inline"), "{policy}");
    for path in ["/", "/?q=cafe", "/s/more-news", "/a/s0", "/model"] {
        let page = served.get(path).await.into_body();
        assert_eq!(crate::http::content_security_policy(&page, None), policy, "{path}");
        assert!(!page.contains("style=") && !page.contains("nonce="), "{path}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn the_model_is_rendered_at_the_step_in_its_address_or_names_why_not_as_text() {
    let served = Served::new(numbered(0), 0.0);
    assert!(
        served
            .get("/model?scenario=search-sliced-40&step=2")
            .await
            .body()
            .contains("has waited 10 ms for the thread")
    );
    let refused = served.get("/model?slice=0").await;
    assert_eq!(refused.status(), 400);
    assert!(refused.body().contains("without end") && !refused.body().contains("leptos-island"));
    assert!(served.get("/model?scenario=%3Cb%3E").await.body().contains("\"&lt;b&gt;"));
}
