//! What readers are served: the front page, search, articles, the archive and the assets.

mod archive;
mod article;
pub mod assets;
mod edition;
mod front;
mod shell;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use arc_swap::{ArcSwap, ArcSwapOption};
use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use idlewire_app::pages::{Masthead, Notice};
use leptos::prelude::*;

use self::archive::ArchiveFiles;
use self::edition::Edition;
use self::shell::{Module, Shell};
use crate::catalogue::LiveCatalogue;
use crate::store::Store;
use crate::story::Collection;

pub struct Config {
    pub title: Option<String>,
    pub is_sample: bool,
    pub has_bar: bool,
    /// A percentage.
    pub naive_share: f64,
}

pub struct Site {
    config: Config,
    edition: ArcSwap<Edition>,
    /// Lets a page finish a download that it began before the last swap.
    previous_archive: ArcSwapOption<ArchiveFiles>,
    catalogue: LiveCatalogue,
    store: Store,
}

pub fn router(site: Arc<Site>) -> Router {
    Router::new()
        .route("/", get(front::page))
        .route("/front", get(front::sections))
        .route("/a/{id}", get(article::page))
        .route("/archive/{edition}/{number}", get(archive::chunk))
        .route("/assets/{name}", get(assets::hashed))
        .route("/pictures/{name}", get(assets::picture))
        .route("/favicon.ico", get(async || Redirect::temporary(assets::ICON.path())))
        .route("/robots.txt", get(include_str!("../../../public/robots.txt")))
        .fallback(async |State(site): State<Arc<Site>>| site.not_found())
        .with_state(site)
}

impl Site {
    pub fn new(config: Config, collection: Collection, store: Store) -> Self {
        let edition = Arc::new(Edition::new(collection, &config));
        let ahead = Arc::clone(&edition);
        std::thread::spawn(move || ahead.compress_ahead());
        store.retitle(Arc::clone(&edition.catalogue));
        let catalogue = Arc::new(ArcSwap::new(Arc::clone(&edition.catalogue)));
        Self { config, edition: ArcSwap::new(edition), previous_archive: None.into(), catalogue, store }
    }

    /// Swaps in a new edition, whole. It blocks while it makes it.
    pub fn publish(&self, collection: Collection) {
        let edition = Edition::new(collection, &self.config);
        edition.compress_ahead();
        // First, so that no page can report a story that the catalogue lacks.
        self.catalogue.store(Arc::clone(&edition.catalogue));
        self.store.retitle(Arc::clone(&edition.catalogue));
        self.previous_archive.store(Some(Arc::clone(&self.edition.load().files)));
        tracing::info!("new edition of {} stories", edition.catalogue.stories().len());
        self.edition.store(Arc::new(edition));
    }

    pub fn catalogue(&self) -> LiveCatalogue {
        Arc::clone(&self.catalogue)
    }

    /// Wraps a title and a body's HTML in a document with the lab's styles and islands.
    pub fn lab_shell(self: &Arc<Self>) -> impl Fn(&str, &str) -> String + Clone + Send + Sync + use<> {
        let site = Arc::clone(self);
        move |title, body| {
            let paper = site.edition.load().paper.title.clone();
            let title = format!("{title} · {paper}");
            let masthead = view! { <Masthead title=paper note=None /> }.to_html();
            Shell::new(title, Module::Lab).wrap(masthead + body)
        }
    }

    fn not_found(&self) -> Response {
        let text = "There is nothing at this address. The story may have left the archive.";
        self.notice(StatusCode::NOT_FOUND, "Page not found", text.to_owned())
    }

    fn notice(&self, status: StatusCode, heading: &'static str, text: String) -> Response {
        let paper = self.edition.load().paper.clone();
        let shell = Shell::new(format!("{heading} · {}", paper.title), Module::None);
        (status, Html(shell.wrap(view! { <Notice paper heading text /> }.to_html()))).into_response()
    }
}
