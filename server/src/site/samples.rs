//! Sample editions of fixed sizes, for `/compare` and the experiments. Each has the site's own routes under
//! `/sample/N`, where nothing is counted, and is made when it is first asked for.

use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::post;
use axum::{Extension, Router};
use bytes::Bytes;
use idlewire_app::compare::ARCHIVE_SIZES;
use idlewire_leptos::delivery::DEFAULT_ENDPOINT;

use super::article::PURPOSE_HEADERS;
use super::edition::Edition;
use super::{Config, Site};
use crate::editorial::Decisions;
use crate::sample;

#[derive(Default)]
pub struct Samples([OnceLock<Arc<Edition>>; ARCHIVE_SIZES.len()]);

/// One of the [`ARCHIVE_SIZES`], by its place among them.
#[derive(Clone, Copy)]
pub struct Sample(usize);

impl Sample {
    pub fn of(stories: usize) -> Option<Self> {
        ARCHIVE_SIZES.iter().position(|size| *size == stories).map(Self)
    }

    pub fn root(self) -> String {
        format!("/sample/{}", ARCHIVE_SIZES[self.0])
    }

    /// It is made on another thread, which goes on if the client leaves, so it is made only once.
    pub async fn edition(self, site: &Arc<Site>) -> Arc<Edition> {
        let site = Arc::clone(site);
        let make = move || {
            let make = || {
                let config = Config { title: None, is_sample: true, ..site.config.clone() };
                let collection = Decisions::default().apply(&sample::listing(ARCHIVE_SIZES[self.0]));
                Arc::new(Edition::new(collection, &config, None))
            };
            Arc::clone(site.samples.0[self.0].get_or_init(make))
        };
        tokio::task::spawn_blocking(make).await.expect("making a sample edition does not panic")
    }
}

/// The edition that a request is for.
pub struct Served(pub Arc<Edition>);

impl FromRequestParts<Arc<Site>> for Served {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, site: &Arc<Site>) -> Result<Self, Infallible> {
        Ok(Self(match parts.extensions.get::<Sample>() {
            Some(sample) => sample.edition(site).await,
            None => site.edition.load_full(),
        }))
    }
}

/// `routes` once for each size.
pub fn router(routes: &Router<Arc<Site>>) -> Router<Arc<Site>> {
    let discard = post(async |_: Bytes| StatusCode::NO_CONTENT);
    let routes = routes.clone().route(DEFAULT_ENDPOINT, discard).layer(from_fn(uncounted));
    let samples = (0..ARCHIVE_SIZES.len()).map(Sample);
    samples.fold(Router::new(), |router, sample| {
        router.nest(&sample.root(), routes.clone().layer(Extension(sample)))
    })
}

/// A prefetch is not counted. Nor is it cached, so that each mode of a comparison makes the same requests.
async fn uncounted(mut request: Request, next: Next) -> Response {
    let purposes = PURPOSE_HEADERS.into_iter().filter_map(|name| request.headers_mut().remove(name)).count();
    let mut response = next.run(request).await;
    if purposes > 0 {
        response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    }
    response
}

/// A search of a sample edition finds stories that the site's own lacks.
pub async fn find_article(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let id = request.uri().path().strip_prefix("/a/").map(str::to_owned);
    let response = next.run(request).await;
    let Some(id) = id.filter(|_| response.status() == StatusCode::NOT_FOUND) else { return response };
    let has_it = |made: &OnceLock<Arc<Edition>>| {
        made.get().is_some_and(|edition| edition.catalogue.get(&id).is_some())
    };
    match site.samples.0.iter().position(has_it).map(Sample) {
        Some(sample) => Redirect::temporary(&format!("{}/a/{id}", sample.root())).into_response(),
        None => response,
    }
}
