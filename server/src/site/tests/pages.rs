//! Sections, languages, dates and previews.

use chrono::{DateTime, TimeDelta};

use super::*;

/// An hour apart, in turn about "US news", "Café/Bar" and a subject of their own.
fn categorised(count: usize) -> Collection {
    let newest: DateTime<_> = "2027-01-04T23:30:00Z".parse().unwrap();
    let story = |n: usize| Story {
        categories: [format!("Subject {n}")]
            .into_iter()
            .chain(["US news", "Café/Bar"].get(n % 3).map(|name| name.to_string()))
            .collect(),
        published: Some(newest - TimeDelta::hours(n as i64)),
        ..(*story(&format!("s{n}"), &format!("Number {n}"))).clone()
    };
    collection((0..count).map(story).map(Arc::new).collect())
}

/// What follows each `before`, up to a quote.
fn values<'a>(html: &'a str, before: &str) -> Vec<&'a str> {
    html.split(before).skip(1).filter_map(|rest| rest.split('"').next()).collect()
}

const IDS: &str = "data-article-id=\"";

#[tokio::test(flavor = "multi_thread")]
async fn the_navigation_and_its_pages_reach_every_story_once() {
    let served = Served::new(categorised(700), 0.0);
    let front = served.get("/").await.into_body();
    let links = values(&front, "href=\"/s/");
    assert_eq!(links[..3], ["us-news", "caf%C3%A9%2Fbar", "more-news"]);
    assert_eq!(
        links[3..],
        ["more-news", "us-news", "caf%C3%A9%2Fbar"],
        "the sixth story's group is the first"
    );
    for (remainder, section) in links[..3].iter().enumerate() {
        let mut ids = Vec::new();
        for page in 1..=5 {
            let html = served.get(&format!("/s/{section}?page={page}")).await.into_body();
            assert_eq!([html.contains("rel=\"prev\""), html.contains("rel=\"next\"")], [page > 1, page < 5]);
            assert_eq!(values(&html, "data-place=\"")[0], format!("section:{}", ids.len() + 1));
            ids.extend(values(&html, IDS).into_iter().map(str::to_owned));
        }
        assert_eq!(ids, Vec::from_iter((remainder..700).step_by(3).map(|n| format!("s{n}"))));
    }
    for (path, status) in [
        ("US%20News", 200),
        ("subject-2", 200),
        ("none", 404),
        ("us-news?page=6", 404),
        ("us-news?page=0", 400),
        ("us-news?page=x", 400),
    ] {
        assert_eq!(served.get(&format!("/s/{path}")).await.status(), status, "{path}");
    }
    assert!(served.get("/api/search?q=number&section=US+news").await.body().contains("\"total\":234"));
}

#[tokio::test(flavor = "multi_thread")]
async fn further_stories_are_of_the_section_and_then_of_the_front_page() {
    let mut collection = categorised(12);
    Arc::make_mut(&mut collection.stories[1]).is_pulled = true;
    let served = Served::new(collection, 0.0);
    assert_eq!(values(served.get("/a/s4").await.body(), IDS), ["s7", "s10", "s0", "s2"]);
}

#[tokio::test(flavor = "multi_thread")]
async fn pages_and_dates_follow_the_feed_and_only_recent_cards_have_a_time() {
    let mut collection = Collection { language: Some("ur".into()), ..categorised(30) };
    Arc::make_mut(&mut collection.stories[0]).language = Some("de".into());
    let served = Served::new(collection, 0.0);
    let front = served.get("/").await.into_body();
    // The tests' zone is an hour ahead.
    for part in ["5 جنوری 2027<", ">5 Jan 2027, 00:30<", ">4 جنوری 2027, 01:30<", ">3 جنوری 2027<"]
    {
        assert!(front.contains(part), "{part}");
    }
    assert!(served.get("/api/search?q=number").await.body().contains("\"5 Jan 2027\""));
    for (path, root) in [
        ("/", ["ur", "rtl"]),
        ("/s/us-news", ["ur", "rtl"]),
        ("/a/s0", ["de", "ltr"]),
        ("/model", ["en", "ltr"]),
    ] {
        let page = served.get(path).await.into_body();
        let head = page.split("<head>").next().unwrap();
        assert_eq!([values(head, " lang=\""), values(head, " dir=\"")].concat(), root, "{path}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_preview_has_the_sites_own_address_whatever_the_request_says() {
    let mut collection = categorised(200);
    Arc::make_mut(&mut collection.stories[0]).picture = Some("/pictures/a.svg".into());
    let served = Served::new(collection, 0.0);
    for (path, canonical) in
        [("/?mode=naive", "/"), ("/s/US%20news?page=2", "/s/us-news?page=2"), ("/a/s0?v=3", "/a/s0")]
    {
        let page =
            served.get_with(path, &[("host", "other.example"), ("x-forwarded-host", "other.example")]).await;
        let page = String::from_utf8(page.into_body()).unwrap();
        let url = format!("\"https://news.example{canonical}\"");
        assert_eq!(page.matches(&url).count(), 2, "the canonical link and og:url of {path}");
        assert!(page.contains("name=\"description\"") && !page.contains("other.example"), "{path}");
    }
    assert!(served.get("/a/s0").await.body().contains("\"https://news.example/pictures/a.svg\""));
}

#[tokio::test(flavor = "multi_thread")]
async fn save_data_reaches_every_page_with_cards() {
    let served = Served::new(categorised(9), 0.0);
    for path in ["/", "/s/us-news", "/a/s0"] {
        let (plain, saving) =
            (served.get_with(path, &[]).await, served.get_with(path, &[("save-data", "on")]).await);
        assert!(
            plain.body() != saving.body() && plain.headers()["vary"].to_str().unwrap().contains("Save-Data"),
            "{path}"
        );
    }
}
