//! `GET /api/most-read`: the front page's most read stories of the last day, without their counts.

use std::cmp::Reverse;
use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use idlewire_app::stats::Range;
use idlewire_app::widgets::{MOST_READ, StoryLink};

use super::Site;
use crate::http::Cache;

pub async fn list(State(site): State<Arc<Site>>) -> Response {
    let read = site.store.read(|snapshot| {
        let mut stories = snapshot.figures(Range::Day)?.stories;
        stories.retain(|(_, counts)| counts.reads > 0);
        stories.sort_by_key(|(_, counts)| Reverse(counts.reads));
        snapshot.articles(&stories)
    });
    let Ok(articles) = read.await else {
        return (StatusCode::SERVICE_UNAVAILABLE, "the figures cannot be read now\n").into_response();
    };
    let edition = site.edition.load();
    let on_front =
        articles.iter().filter_map(|article| edition.headlines.iter().find(|it| it.story.id == article.id));
    let links = on_front.map(|it| StoryLink {
        id: it.story.id.clone(),
        title: it.story.title.clone(),
        revision: it.story.revision,
    });
    (Cache::Revalidate.headers(), Json(links.take(MOST_READ).collect::<Vec<_>>())).into_response()
}
