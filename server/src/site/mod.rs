//! What readers are served: the front page, search, articles, the archive and the assets.

mod archive;
mod article;
pub mod assets;
mod cards;
mod compare;
mod dates;
mod edition;
mod front;
mod model;
mod most_read;
mod render;
mod samples;
mod search;
mod section;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use arc_swap::ArcSwap;
use axum::Router;
use axum::extract::{Request, State};
use axum::http::HeaderMap;
use axum::middleware::from_fn_with_state;
use axum::response::{Redirect, Response};
use axum::routing::get;
use idlewire_app::overlay::Change;
use idlewire_app::pages::Headline;
use idlewire_app::search::{CHUNKS_PATH, EDITION_PATH, FRONT_PATH, MANIFEST_PATH, SEARCH_PATH};
use idlewire_app::shell::Assets;
use idlewire_app::widgets::MOST_READ_PATH;
use jiff::tz::TimeZone;

use self::edition::Edition;
use self::samples::Samples;
use self::search::Searches;
use crate::catalogue::LiveCatalogue;
use crate::store::Store;
use crate::story::Collection;

#[derive(Clone)]
pub struct Config {
    pub title: Option<String>,
    pub is_sample: bool,
    pub has_bar: bool,
    /// A percentage.
    pub naive_share: f64,
    pub time_zone: TimeZone,
    /// The site's own address, with no slash at the end.
    pub origin: Option<String>,
}

#[cfg(test)]
impl Default for Config {
    fn default() -> Self {
        let (time_zone, origin) = (TimeZone::fixed(jiff::tz::offset(1)), Some("https://news.example".into()));
        Self { title: None, is_sample: false, has_bar: false, naive_share: 0.0, time_zone, origin }
    }
}

pub struct Site {
    config: Config,
    assets: Assets,
    edition: ArcSwap<Edition>,
    catalogue: LiveCatalogue,
    searches: Searches,
    samples: Samples,
    store: Store,
}

pub fn router(site: Arc<Site>) -> Router {
    let icon = Redirect::temporary(&site.assets.url("icon.svg"));
    let mut router = Router::new()
        .route("/a/{id}", get(article::page))
        .route(SEARCH_PATH, get(search::answer))
        .route(EDITION_PATH, get(archive::edition))
        .route(MANIFEST_PATH, get(archive::manifest))
        .route(&format!("{CHUNKS_PATH}{{name}}"), get(archive::chunk));
    if site.config.has_bar {
        let samples = samples::router(&router);
        router = router
            .route_layer(from_fn_with_state(Arc::clone(&site), samples::find_article))
            .merge(samples)
            .route("/compare", get(compare::page))
            .route(MOST_READ_PATH, get(most_read::list));
    }
    router
        .route("/", get(front::page))
        .route(FRONT_PATH, get(front::sections))
        .route("/s/{section}", get(section::page))
        .route("/model", get(model::page))
        .route("/pictures/{name}", get(assets::picture))
        .route("/favicon.ico", get(icon))
        .fallback(file_or_not_found)
        .with_state(site)
}

async fn file_or_not_found(State(site): State<Arc<Site>>, request: Request) -> Response {
    match assets::serve(&site.assets, request).await {
        Some(file) => file,
        None => site.not_found().await,
    }
}

fn saves_data(headers: &HeaderMap) -> bool {
    headers.get("save-data").is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"on"))
}

impl Site {
    pub fn new(config: Config, assets: Assets, collection: Collection, store: Store) -> Self {
        // It fails only if the executor is set already.
        _ = any_spawner::Executor::init_tokio();
        let edition = Arc::new(Edition::new(collection, &config, None));
        store.retitle(Arc::clone(&edition.catalogue));
        let catalogue = Arc::new(ArcSwap::new(Arc::clone(&edition.catalogue)));
        Self {
            config,
            assets,
            edition: ArcSwap::new(edition),
            catalogue,
            searches: Searches::default(),
            samples: Samples::default(),
            store,
        }
    }

    /// Swaps in a new edition, whole. It blocks while it makes it.
    pub fn publish(&self, collection: Collection) {
        let edition = Arc::new(Edition::new(collection, &self.config, Some(&self.edition.load_full())));
        // First, so that no page can report a story that the catalogue lacks.
        self.catalogue.store(Arc::clone(&edition.catalogue));
        self.store.retitle(Arc::clone(&edition.catalogue));
        self.edition.store(Arc::clone(&edition));
        tracing::info!("new edition of {} stories", edition.catalogue.stories().len());
    }

    /// The front page's stories, and the editor's changes that are in force.
    pub fn front_page(&self) -> (Arc<[Headline]>, Vec<Change>) {
        let edition = self.edition.load();
        (Arc::clone(&edition.headlines), edition.changes.clone())
    }

    pub fn catalogue(&self) -> LiveCatalogue {
        Arc::clone(&self.catalogue)
    }
}
