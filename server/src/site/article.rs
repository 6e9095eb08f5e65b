//! `GET /a/:id`: an article. A prefetch is counted here; a read is reported by the page, once it is shown.

use std::sync::Arc;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Method};
use axum::response::Response;
use chrono::SecondsFormat;
use idlewire_app::card::cut_mark;
use idlewire_app::pages::{Article, ArticlePage, Paper};
use leptos::prelude::*;

use super::Site;
use super::shell::{Module, Shell};
use crate::feeds::article_html;
use crate::http::{Cache, Effort, HTML, Resource};
use crate::story::{Body, Story};

/// Longer HTML takes milliseconds to sanitise, which would hold up other requests.
const QUICK_BODY_BYTES: usize = 32 * 1024;

pub async fn page(State(site): State<Arc<Site>>, Path(id): Path<String>, request: Request) -> Response {
    let edition = site.edition.load_full();
    let Some(story) = edition.catalogue.get(&id) else { return site.not_found() };
    if request.method() == Method::GET && is_prefetch(request.headers()) {
        site.store.record_prefetch(Arc::clone(story)).await;
    }
    let respond = || match edition.articles.get(&id) {
        Some(kept) => {
            kept.get_or_init(|| render(story, &edition.paper, Effort::Bulk)).respond(request.headers())
        }
        None => render(story, &edition.paper, Effort::OneRequest).respond(request.headers()),
    };
    let (Body::Text(body) | Body::Html(body)) = &story.body;
    if body.len() > QUICK_BODY_BYTES { tokio::task::block_in_place(respond) } else { respond() }
}

/// The value may go on, as in `prefetch;prerender`.
fn is_prefetch(headers: &HeaderMap) -> bool {
    let mut purposes = ["sec-purpose", "purpose", "x-moz"].into_iter().filter_map(|name| headers.get(name));
    purposes.any(|purpose| purpose.as_bytes().starts_with(b"prefetch"))
}

fn render(story: &Story, paper: &Paper, effort: Effort) -> Resource {
    let body_html = article_html(story);
    let shows = |url: &String| body_html.contains(&*html_escape::encode_text(url));
    let article = Article {
        id: story.id.clone(),
        title: story.title.clone(),
        summary: Some(story.summary.clone() + cut_mark(&story.summary))
            .filter(|summary| !opens_with(&body_html, summary)),
        section: story.section.clone(),
        author: story.author.clone(),
        published: story.published.map(|time| {
            (time.to_rfc3339_opts(SecondsFormat::Secs, true), time.format("%-d %B %Y, %H:%M UTC").to_string())
        }),
        language: story.language.clone(),
        picture: story.picture.clone().filter(|url| !shows(url)),
        original: story.link.clone(),
        body_html,
    };
    let page = view! { <ArticlePage paper=paper.clone() article /> }.to_html();
    let shell = Shell::new(format!("{} · {}", story.title, paper.title), Module::Reader);
    Resource::new(shell.wrap(page), HTML, Cache::Article, effort)
}

/// Whether the first letters of sanitised `html` are those of `text`, as when a summary was cut from the body.
fn opens_with(html: &str, text: &str) -> bool {
    const LETTERS: usize = 60;
    let between_tags = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<Vec<_>>();
    let mut body = between_tags.flat_map(|piece| letters(&html_escape::decode_html_entities(piece)));
    letters(text).into_iter().take(LETTERS).all(|letter| body.next() == Some(letter))
}
