use axum::body::Body;
use axum::http::header::{CACHE_CONTROL, SET_COOKIE};
use serde_json::{Value, json};

use super::*;
use crate::catalogue::Catalogue;
use crate::store::Kind;
use crate::story::Collection;
use crate::testing::{Site, catalogue, send, story};

const LOOPBACK: &str = "127.0.0.1:3000";
const HERE: (&str, &str) = ("host", "localhost:3000");

fn access(site: &Site, given: Option<&str>, kind: Kind, address: &str) -> anyhow::Result<Access> {
    Access::new(given.map(str::to_owned), &site.folder, kind, address.parse().unwrap())
}

fn routes(site: &Site, access: Access) -> Router {
    let failing =
        || SourceState { name: "wire".into(), stories: 3, last_success: None, error: Some("<b>503".into()) };
    let stories = site.catalogue.load().stories().to_vec();
    let config = crate::site::Config::default();
    let pages = Arc::new(crate::site::Site::new(
        config,
        Default::default(),
        Collection { stories, ..Collection::default() },
        site.store.clone(),
    ));
    let config = Config {
        site: Arc::clone(&pages),
        store: site.store.clone(),
        editorial: Editorial::open(site.folder.path(), Kind::Publisher).unwrap().into(),
        access,
        naive_share: 10.0,
        sources: Box::new(move || vec![failing()]),
    };
    router(config, crate::site::router(pages))
}

async fn get(router: &Router, url: &str, headers: &[(&str, &str)]) -> Response<String> {
    let request = headers
        .iter()
        .fold(Request::get(url), |request, (name, value)| request.header(*name, value.as_bytes()));
    send(router, request.body(Body::empty()).unwrap()).await
}

/// The body of an answer from the open demo, without the islands' props and the marks for hydration.
async fn read(site: &Site, url: &str) -> String {
    let answer = get(&routes(site, access(site, None, Kind::Sample, LOOPBACK).unwrap()), url, &[HERE]).await;
    assert_eq!(answer.status(), 200, "{}", answer.body());
    let body = answer.into_body().replace("<!>", "");
    let Some((before, props)) = body.split_once("data-props=\"") else { return body };
    before.to_owned() + props.split_once('"').unwrap().1
}

fn listed(page: &str) -> Vec<&str> {
    page.split("data-story=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

#[tokio::test]
async fn every_route_needs_the_token_which_a_link_leaves_in_a_cookie() {
    let site = Site::open();
    let router = routes(&site, access(&site, Some("é; a&b"), Kind::Publisher, LOOPBACK).unwrap());
    let first = get(&router, "/stats?token=%C3%A9%3B+a%26b", &[("x-forwarded-proto", "https")]).await;
    assert_eq!(first.status(), 200);
    let (cookie, attributes) = first.headers()[SET_COOKIE].to_str().unwrap().split_once(';').unwrap();
    assert!(attributes.contains("HttpOnly") && attributes.contains("Secure"));
    for url in ["/stats?", "/stats/live?", "/stats.csv?", "/api/stats?", "/stats/overlay?", "/?overlay=1&"] {
        for (header, status) in [
            (HERE, 401),
            (("authorization", "Bearer é"), 401),
            (("cookie", &cookie[..cookie.len() - 1]), 401),
            (("authorization", "bearer é; a&b"), 200),
            (("cookie", &format!("other=1; {cookie}")), 200),
        ] {
            let answer = get(&router, url, &[header]).await;
            assert_eq!(answer.status(), status, "{url} {header:?}");
            assert_eq!(answer.headers()[CACHE_CONTROL], "no-store");
        }
        assert_eq!(get(&router, &format!("{url}token="), &[]).await.status(), 401);
    }
}

#[tokio::test]
async fn only_the_sample_edition_on_this_machine_is_open() {
    let site = Site::open();
    let cases: [(_, _, _, &[_], u16); 7] = [
        (None, Kind::Sample, LOOPBACK, &[HERE], 200),
        (None, Kind::Sample, "[::1]:3000", &[("host", "[::1]:3000")], 200),
        (None, Kind::Sample, LOOPBACK, &[("host", "localhost.rebound.example")], 401),
        (None, Kind::Sample, LOOPBACK, &[HERE, ("x-forwarded-for", "192.0.2.1")], 401),
        (None, Kind::Sample, "0.0.0.0:3000", &[HERE], 401),
        (None, Kind::Publisher, LOOPBACK, &[HERE], 401),
        (Some("given"), Kind::Sample, LOOPBACK, &[HERE], 401),
    ];
    for (given, kind, address, headers, status) in cases {
        let router = routes(&site, access(&site, given, kind, address).unwrap());
        assert_eq!(
            get(&router, "/api/stats", headers).await.status(),
            status,
            "{kind:?} {address} {headers:?}"
        );
    }
}

#[tokio::test]
async fn the_token_is_made_once_and_kept_private() {
    let site = Site::open();
    let made = || access(&site, None, Kind::Publisher, LOOPBACK).unwrap();
    let link = made().directions(true).replace("http://127.0.0.1:3000", "");
    assert_eq!(get(&routes(&site, made()), &link, &[]).await.status(), 200);
    #[cfg(unix)]
    {
        let file = site.folder.path().join("stats-token").metadata().unwrap();
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file) & 0o777, 0o600);
    }
    assert!(access(&site, Some(""), Kind::Publisher, LOOPBACK).is_err());
}

#[tokio::test]
async fn the_api_lists_every_story_that_has_a_count() {
    let site = Site::open();
    site.post(&[], r#"{"ids":["a"],"viewable":["a"],"clicks":["a"],"reads":["a"]}"#).await;
    site.store.record_prefetch(story("b", "Story b")).await;
    // Commits keep their order, so once this is answered the prefetch is stored, however slow that was.
    site.post(&[], r#"{"id":"a"}"#).await;
    site.catalogue.store(catalogue(&[]));
    let expected = json!({"batches": 2, "impressions": 2, "articles": [
        {"id": "a", "title": "Story a", "impressions": 2, "viewable": 1, "prefetches": 0, "clicks": 1, "reads": 1},
        {"id": "b", "title": "Story b", "impressions": 0, "viewable": 0, "prefetches": 1, "clicks": 0, "reads": 0},
    ]});
    assert_eq!(serde_json::from_str::<Value>(&read(&site, "/api/stats").await).unwrap(), expected);
}

#[tokio::test]
async fn sorting_by_a_rate_puts_small_samples_last_and_marks_them() {
    let site = Site::open();
    site.count("ids", &[("a", 200), ("b", 100), ("c", 1)]).await;
    site.post(&[], r#"{"clicks":["a","b","c"]}"#).await;
    assert_eq!(listed(&read(&site, "/stats").await), ["a", "b", "c"]);
    assert_eq!(listed(&read(&site, "/stats?order=ascending").await), ["c", "b", "a"]);
    assert_eq!(listed(&read(&site, "/stats?sort=ctr&order=ascending").await), ["a", "b", "c"]);
    let page = read(&site, "/stats?sort=ctr").await;
    assert_eq!(listed(&page), ["b", "a", "c"]);
    assert!(page.contains("<td>1.0%</td>") && page.contains("100.0%<sup"), "{page}");
}

#[tokio::test]
async fn following_the_next_links_shows_each_story_once_and_in_order() {
    let site = Site::open();
    let ids: Vec<_> = (0..60).map(|index| format!("s{index}")).collect();
    site.catalogue.store(catalogue(&ids.iter().map(String::as_str).collect::<Vec<_>>()));
    site.post(&[], json!({ "ids": ids, "reads": ids[40..] }).to_string()).await;
    let (mut next, mut seen) = (Some("/stats?range=day&sort=reads".to_owned()), Vec::new());
    while let Some(url) = next {
        let page = read(&site, &url).await;
        seen.extend(listed(&page).into_iter().map(str::to_owned));
        let before_link = page.split_once("#stories\" rel=\"next\"").map(|(before, _)| before);
        next = before_link.and_then(|before| before.rsplit('"').next()).map(|url| url.replace("&amp;", "&"));
    }
    assert_eq!(seen, [&ids[40..], &ids[..40]].concat());
    assert_eq!(listed(&read(&site, "/stats?page=999").await), ids[50..]);
}

#[tokio::test]
async fn a_title_stays_text_in_the_page_and_in_a_spreadsheet() {
    let site = Site::open();
    site.catalogue.store(Arc::new(Catalogue::new(vec![story("a", "=SUM(1,\"2\")<script>")])));
    site.post(&[], r#"{"ids":["a"],"clicks":["a"],"reads":["a"]}"#).await;
    site.post(&[], r#"{"id":"a"}"#).await;
    let page = read(&site, "/stats").await;
    assert!(page.contains("&lt;script&gt;") && !page.contains(")<script") && page.contains("&lt;b&gt;503"));

    let mut exported = Vec::new();
    export(site.folder.path(), &mut exported).unwrap();
    let exported = String::from_utf8(exported).unwrap();
    assert_eq!(exported.lines().nth(1), Some(r#"a,"'=SUM(1,""2"")<script>",2,0,0,1,0.0000,0.5000,1"#));
    assert_eq!(read(&site, "/stats.csv").await, format!("\u{feff}{exported}"));
    let missing = export(&site.folder.path().join("elsewhere"), Vec::new()).unwrap_err();
    assert!(missing.to_string().contains("no figures"));
}

#[tokio::test]
async fn views_that_were_not_assigned_are_shown_apart() {
    let site = Site::open();
    for (group, inp_ms) in [("assigned", 56), ("synthetic", 872)] {
        site.post(&[], json!({"vitals": {"mode": "naive", "group": group, "inp_ms": inp_ms}}).to_string())
            .await;
    }
    let page = read(&site, "/stats").await;
    let (compared, apart) = page.split_once("data-group=\"synthetic\"").unwrap();
    assert!(compared.contains("56\u{a0}ms") && !compared.contains("872") && apart.contains("872\u{a0}ms"));
}

#[tokio::test]
async fn a_failing_store_or_feed_is_named_above_the_figures() {
    let site = Site::open();
    let top = async || read(&site, "/stats").await.split("stats-totals").next().unwrap().to_owned();
    let other = rusqlite::Connection::open(Kind::Publisher.path_in(site.folder.path())).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    assert_eq!(site.post(&[], r#"{"id":"a"}"#).await.status(), 503);
    let failing = top().await;
    assert!(failing.contains("cannot store batches in") && failing.contains("figures.sqlite"), "{failing}");
    assert!(failing.contains("The feed wire is failing"));

    drop(other);
    assert_eq!(site.post(&[], r#"{"id":"a"}"#).await.status(), 204);
    assert!(!top().await.contains("cannot store batches"));
}

#[tokio::test]
async fn click_through_ignores_reads_and_never_passes_one() {
    let site = Site::open();
    site.count("reads", &[("a", 3)]).await;
    site.count("clicks", &[("b", 3)]).await;
    site.count("ids", &[("a", 1), ("b", 1)]).await;
    let file = read(&site, "/stats.csv?sort=clicks").await;
    assert_eq!(
        Vec::from_iter(file.lines().skip(1)),
        ["b,Story b,1,0,0,0,0.0000,1.0000,3", "a,Story a,1,0,0,3,0.0000,0.0000,0"]
    );
}

#[tokio::test]
async fn a_bad_range_is_told_the_good_ones_and_a_pasted_token_may_have_spaces() {
    let site = Site::open();
    let router = routes(&site, access(&site, Some("secret"), Kind::Publisher, LOOPBACK).unwrap());
    for path in ["/stats", "/stats.csv", "/api/stats"] {
        assert_eq!(get(&router, &format!("{path}?token=+secret%0A"), &[]).await.status(), 200);
        let answer = get(&router, &format!("{path}?token=secret&range=year"), &[]).await;
        assert_eq!(answer.status(), 400);
        assert!(
            answer.body().contains("a mistake in range: there is no `year`, expected one of `hour`, `day`"),
            "{}",
            answer.body()
        );
    }
}

#[tokio::test]
async fn an_edit_needs_the_token_and_a_request_that_no_other_site_could_send() {
    let site = Site::open();
    let router = routes(&site, access(&site, Some("secret"), Kind::Publisher, LOOPBACK).unwrap());
    let (token, json) = (("authorization", "Bearer secret"), ("content-type", "application/json"));
    let decisions = || Editorial::open(site.folder.path(), Kind::Publisher).unwrap().decisions().unwrap();
    let cases: [(&[_], &str, u16); 6] = [
        (&[json], "a", 401),
        (&[token, ("content-type", "text/plain;application/json")], "a", 403),
        (&[token, json, ("sec-fetch-site", "same-site")], "a", 403),
        (&[token, json], &"a".repeat(2_000), 413),
        (&[token, json], "nobody", 500),
        (&[token, json], "a", 200),
    ];
    for (headers, id, status) in cases {
        assert_eq!(decisions(), Default::default());
        let request = headers
            .iter()
            .fold(Request::post("/stats/edit"), |request, (name, value)| request.header(*name, *value));
        let body = json!({ "id": id, "edit": "lead", "undo": false }).to_string();
        assert_eq!(send(&router, request.body(body.into()).unwrap()).await.status(), status, "{headers:?}");
    }
    assert_ne!(decisions(), Default::default());
}

#[tokio::test]
async fn a_plot_that_spans_years_names_them() {
    let site = Site::open();
    let path = Kind::Publisher.path_in(site.folder.path());
    for (now, first, last) in [("2025-01-09", "3 Jan", "9 Jan"), ("2025-01-02", "27 Dec 2024", "2 Jan 2025")]
    {
        let now: chrono::DateTime<chrono::Utc> = format!("{now}T12:00:00Z").parse().unwrap();
        let snapshot = crate::store::Snapshot::open(&path, now.timestamp(), jiff::tz::TimeZone::UTC).unwrap();
        let bars = report::plot(&snapshot.series(idlewire_app::stats::Range::Week).unwrap(), &snapshot).bars;
        assert_eq!([&bars[0].label, &bars[6].label], [first, last]);
    }
}
