//! `GET /a/:id`: an article. A prefetch is counted here; a read is reported by the page, once it is shown.

use std::sync::Arc;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use chrono::SecondsFormat;
use idlewire_app::pages::{Article, Notice};
use leptos::prelude::provide_context;

use super::Site;
use super::samples::Served;
use crate::feeds::article_html;
use crate::http::{Cache, HTML, Resource};
use crate::ingest::is_crawler;
use crate::story::{Body, Story};

/// Longer HTML takes milliseconds to sanitise, which would hold up other requests.
const QUICK_BODY_BYTES: usize = 32 * 1024;
/// Where browsers say that a request is a prefetch.
pub const PURPOSE_HEADERS: [&str; 3] = ["sec-purpose", "purpose", "x-moz"];

pub async fn page(
    State(site): State<Arc<Site>>,
    Served(edition): Served,
    Path(id): Path<String>,
    request: Request,
) -> Response {
    let (head, _) = request.into_parts();
    if edition.withdrawn.contains(&id) {
        // Left to itself, a browser keeps a 410 for good, and the story may be restored.
        let notice = site.notice(StatusCode::GONE, Notice::withdrawn()).await;
        return (Cache::Revalidate.headers(), notice).into_response();
    }
    let Some(story) = edition.catalogue.get(&id) else { return site.not_found().await };
    let is_prefetched =
        head.method == Method::GET && is_prefetch(&head.headers) && !is_crawler(&head.headers);
    if is_prefetched {
        site.store.record_prefetch(Arc::clone(story)).await;
    }
    let render = || {
        let (Body::Text(body) | Body::Html(body)) = &story.body;
        let make = || article(story, is_prefetched);
        let article = if body.len() > QUICK_BODY_BYTES { tokio::task::block_in_place(make) } else { make() };
        site.render(&head.uri, move || provide_context(article.clone()))
    };
    match edition.articles.get(&story.id) {
        Some(kept) => kept[usize::from(is_prefetched)]
            .get_or_init(async || Resource::new(render().await.0, HTML, Cache::Article))
            .await
            .respond(&head.headers),
        None => (Cache::Article.headers(), render().await).into_response(),
    }
}

/// The value may go on, as in `prefetch;prerender`.
fn is_prefetch(headers: &HeaderMap) -> bool {
    let mut purposes = PURPOSE_HEADERS.into_iter().filter_map(|name| headers.get(name));
    purposes.any(|purpose| purpose.as_bytes().starts_with(b"prefetch"))
}

fn article(story: &Story, is_prefetched: bool) -> Article {
    let body_html = article_html(story);
    let shows = |url: &String| body_html.contains(&*html_escape::encode_text(url));
    Article {
        id: story.id.clone(),
        title: story.title.clone(),
        summary: Some(story.summary.clone()).filter(|summary| !opens_with(&body_html, &story.title, summary)),
        section: story.section.clone(),
        author: story.author.clone(),
        published: story.published.map(|time| {
            (time.to_rfc3339_opts(SecondsFormat::Secs, true), time.format("%-d %B %Y, %H:%M UTC").to_string())
        }),
        language: story.language.clone(),
        picture: story.picture.clone().filter(|url| !shows(url)),
        original: story.link.clone(),
        body_html,
        is_prefetched,
    }
}

/// Whether sanitised `html` starts with `summary`, or would but for the `title`, as when it was cut from the body.
fn opens_with(html: &str, title: &str, summary: &str) -> bool {
    const LETTERS: usize = 60;
    let between_tags = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<Vec<_>>();
    let body = between_tags.flat_map(|piece| letters(&html_escape::decode_html_entities(piece)));
    let opening = String::from_iter(body.take(letters(title).len() + LETTERS));
    opening.contains(&String::from_iter(letters(summary).into_iter().take(LETTERS)))
}
