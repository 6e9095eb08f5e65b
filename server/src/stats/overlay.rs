//! The server's side of `/?overlay=1`.

use std::hash::BuildHasher;
use std::sync::{Arc, PoisonError};

use anyhow::ensure;
use axum::extract::{Request, State};
use axum::http::Uri;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use chrono::Utc;
use foldhash::quality::FixedState;
use idlewire_app::overlay::{CardFigures, Edit, Editor, FrontFigures, OverlayData};
use idlewire_app::stats::Answer;
use leptos::prelude::provide_context;

use super::comparison::compare;
use super::guard::guarded;
use super::{Config, failure};
use crate::editorial::Decision;
use crate::store::Snapshot;

/// Answers for the front page when its address asks for the overlay.
pub async fn layer(State(config): State<Arc<Config>>, request: Request, next: Next) -> Response {
    let mut query = url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    if request.uri().path() == "/" && query.any(|(name, value)| name == "overlay" && value == "1") {
        Box::pin(guarded(&config, request, |_| page(&config))).await
    } else {
        next.run(request).await
    }
}

async fn page(config: &Config) -> Response {
    match read(config).await {
        Ok(data) => {
            config.site.render(&Uri::default(), move || provide_context(data.clone())).await.into_response()
        }
        Err(error) => config.failure_page(&error).await,
    }
}

async fn read(config: &Config) -> anyhow::Result<OverlayData> {
    let (headlines, changes) = config.site.front_page();
    let ids: Vec<_> = headlines.iter().map(|headline| headline.story.id.clone()).collect();
    let edition = format!("{:x}", FixedState::default().hash_one((&ids, &changes)));
    let cards = config.store.read(move |snapshot| cards(snapshot, ids)).await?;
    Ok(OverlayData { headlines, figures: FrontFigures { edition, cards, changes } })
}

fn cards(snapshot: &Snapshot, ids: Vec<String>) -> anyhow::Result<Vec<CardFigures>> {
    let (mut counted, mut keys) = (Vec::new(), Vec::new());
    let mut cards: Vec<_> = ids.into_iter().map(|id| CardFigures { id, ..CardFigures::default() }).collect();
    for card in &mut cards {
        if let Some(key) = snapshot.key(&card.id)? {
            counted.push(card);
            keys.push(key);
        }
    }
    let figures = snapshot.counts(&keys)?.into_iter().zip(snapshot.by_place(&keys, compare)?);
    for (card, (counts, comparison)) in counted.into_iter().zip(figures) {
        (card.impressions, card.clicks) = (counts.impressions, counts.clicks);
        (card.clickable, card.comparison) = (counts.click_through().whole, comparison);
    }
    Ok(cards)
}

pub struct Backend(pub Arc<Config>);

impl Editor for Backend {
    fn figures(&self) -> Answer<FrontFigures> {
        let config = Arc::clone(&self.0);
        Box::pin(async move { Ok(read(&config).await.map_err(failure)?.figures) })
    }

    fn edit(&self, id: String, edit: Edit, undo: bool) -> Answer<()> {
        let config = Arc::clone(&self.0);
        let saved = tokio::task::spawn_blocking(move || save(&config, &id, edit, undo));
        Box::pin(async { saved.await.map_err(anyhow::Error::from).flatten().map_err(failure) })
    }
}

/// The next edition takes it up, as it does a decision made by a command.
fn save(config: &Config, id: &str, edit: Edit, undo: bool) -> anyhow::Result<()> {
    let is_known = if undo {
        config.site.front_page().1.iter().any(|change| change.id == id && change.edit == edit)
    } else {
        config.site.catalogue().load().get(id).is_some()
    };
    ensure!(is_known, "the site has no such story or change now; reload the page");
    let editorial = config.editorial.lock().unwrap_or_else(PoisonError::into_inner);
    let decision = match (edit, undo) {
        (Edit::Lead, _) => Decision::Lead,
        (Edit::Hide, _) => Decision::Hide,
        (Edit::Withdraw, false) => Decision::Withdraw,
        (Edit::Withdraw, true) => return editorial.record(id, Decision::Restore, Utc::now()),
    };
    if undo { editorial.undo(id, decision) } else { editorial.record(id, decision, Utc::now()) }
}
