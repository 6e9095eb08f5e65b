//! `GET /a/:id`: an article. A prefetch is counted here; a read is reported by the page, once it is shown.

use std::sync::Arc;

use axum::extract::{Path, Request, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use chrono::SecondsFormat;
use idlewire_app::language::Language;
use idlewire_app::pages::{Article, Headline, MORE_NEWS, Notice};
use idlewire_app::settings::PageSettings;
use idlewire_app::shell::shell;
use leptos::prelude::provide_context;

use super::dates::Format;
use super::edition::Edition;
use super::samples::{Sample, Served};
use super::{Site, saves_data};
use crate::feeds::article_html;
use crate::http::{Cache, HTML, Resource};
use crate::ingest::is_crawler;
use crate::story::{Body, Story};

/// Longer HTML takes milliseconds to sanitise, which would hold up other requests.
const QUICK_BODY_BYTES: usize = 32 * 1024;
/// Where browsers say that a request is a prefetch.
pub const PURPOSE_HEADERS: [&str; 3] = ["sec-purpose", "purpose", "x-moz"];
const FURTHER_STORIES: usize = 4;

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
    let save_data = saves_data(&head.headers);
    let render = || {
        let (Body::Text(body) | Body::Html(body)) = &story.body;
        let (id, sample) = (Some(story.id.clone()), head.extensions.get().copied().map(Sample::root));
        let settings = PageSettings { article: id, sample, is_prefetched, save_data, ..Default::default() };
        let make = || article(story, &edition, settings);
        let article = if body.len() > QUICK_BODY_BYTES { tokio::task::block_in_place(make) } else { make() };
        site.render_view(&head.uri, edition.paper.clone(), move || provide_context(article.clone()), shell)
    };
    match edition.articles.get(&story.id).filter(|_| !save_data) {
        Some(kept) => kept[usize::from(is_prefetched)]
            .get_or_init(async || Resource::new(render().await, HTML, Cache::Article))
            .await
            .respond(&head.headers),
        None => (Cache::Article.headers(), Html(render().await)).into_response(),
    }
}

/// The value may go on, as in `prefetch;prerender`.
fn is_prefetch(headers: &HeaderMap) -> bool {
    let mut purposes = PURPOSE_HEADERS.into_iter().filter_map(|name| headers.get(name));
    purposes.any(|purpose| purpose.as_bytes().starts_with(b"prefetch"))
}

fn article(story: &Story, edition: &Edition, settings: PageSettings) -> Article {
    let (cards, body_html) = (&edition.cards, article_html(story));
    let language = cards.language_of(story);
    Article {
        id: story.id.clone(),
        title: story.title.clone(),
        summary: story.summary.clone(),
        repeats_summary: opens_with(&body_html, &story.title, &story.summary),
        section: cards
            .sections
            .of(story)
            .filter(|name| cards.sections.get(name).is_some())
            .map(str::to_owned),
        author: story.author.clone(),
        published: story.published.map(|time| {
            (
                time.to_rfc3339_opts(SecondsFormat::Secs, true),
                cards.dates.write(time, language, Format::Byline),
            )
        }),
        // As on its card, the site's language does not turn a story around.
        language: Language {
            tag: language.to_owned(),
            ..Language::new(story.language.as_deref().unwrap_or_default(), &story.title)
        },
        picture: story.picture.clone(),
        repeats_picture: story.picture.iter().any(|url| body_html.contains(&*html_escape::encode_text(url))),
        original: story.link.clone(),
        body_html,
        further: further(story, edition),
        settings,
    }
}

/// The newest of its section, and then the front page's. They have no pictures, which would vie with its own.
fn further(story: &Story, edition: &Edition) -> Vec<Headline> {
    let Edition { cards, catalogue, headlines, .. } = edition;
    let section = cards.sections.get(cards.sections.of(story).unwrap_or(MORE_NEWS));
    let nearby =
        section.iter().flat_map(|section| &section.stories).map(|n| &catalogue.stories()[*n as usize]);
    let nearby = nearby.map(|other| cards.headline(other));
    let mut further: Vec<Headline> = Vec::new();
    for headline in nearby.chain(headlines.iter().cloned()) {
        let id = &headline.story.id;
        if further.len() == FURTHER_STORIES {
            break;
        } else if *id != story.id && further.iter().all(|known| known.story.id != *id) {
            further.push(Headline { picture: None, ..headline });
        }
    }
    further
}

/// Whether sanitised `html` starts with `summary`, or would but for the `title`, as when it was cut from the
/// body.
fn opens_with(html: &str, title: &str, summary: &str) -> bool {
    const LETTERS: usize = 60;
    let between_tags = html.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    let letters = |text: &str| text.chars().filter(|letter| letter.is_alphanumeric()).collect::<Vec<_>>();
    let body = between_tags.flat_map(|piece| letters(&html_escape::decode_html_entities(piece)));
    let opening = String::from_iter(body.take(letters(title).len() + LETTERS));
    opening.contains(&String::from_iter(letters(summary).into_iter().take(LETTERS)))
}
