//! What the tests of the store and its routes share.

use std::sync::Arc;

use arc_swap::ArcSwap;
use axum::Router;
use axum::body::Body;
use axum::http::{Request, Response};
use idlewire_app::stats::{Counts, Range};
use jiff::tz::TimeZone;
use tempfile::TempDir;
use tower::ServiceExt;

use crate::catalogue::{Catalogue, LiveCatalogue};
use crate::store::{DataFolder, Kind, Store};
use crate::story::Story;

pub fn story(id: &str, title: &str) -> Arc<Story> {
    Arc::new(Story { id: id.to_owned(), title: title.to_owned(), ..Story::default() })
}

pub fn catalogue(ids: &[&str]) -> Arc<Catalogue> {
    Arc::new(Catalogue::new(ids.iter().map(|id| story(id, &format!("Story {id}"))).collect()))
}

/// Sends a request through a router, and reads the answer as text.
pub async fn send(router: &Router, request: Request<Body>) -> Response<String> {
    let (head, body) = router.clone().oneshot(request).await.unwrap().into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
    Response::from_parts(head, String::from_utf8(body.into()).unwrap())
}

/// A store in a temporary folder, and the stories `a`, `b` and `c`.
pub struct Site {
    pub store: Store,
    pub catalogue: LiveCatalogue,
    pub folder: DataFolder,
    _temporary: TempDir,
}

impl Site {
    pub fn open() -> Self {
        let temporary = TempDir::new().unwrap();
        let folder = DataFolder::lock(temporary.path()).unwrap();
        let store = Store::open(&folder, Kind::Publisher, TimeZone::UTC).unwrap();
        let catalogue = Arc::new(ArcSwap::new(catalogue(&["a", "b", "c"])));
        Self { store, catalogue, folder, _temporary: temporary }
    }

    pub async fn post(&self, headers: &[(&str, &str)], body: impl Into<Body>) -> Response<String> {
        let request =
            headers.iter().fold(Request::post("/i"), |request, (name, value)| request.header(*name, *value));
        let router = crate::ingest::router(self.store.clone(), Arc::clone(&self.catalogue));
        send(&router, request.body(body.into()).unwrap()).await
    }

    /// Posts batches until each story has been in `field` so many times.
    pub async fn count(&self, field: &str, times: &[(&str, usize)]) {
        for turn in 0..times.iter().map(|(_, times)| *times).max().unwrap_or(0) {
            let ids = Vec::from_iter(times.iter().filter(|(_, times)| turn < *times).map(|(id, _)| id));
            assert_eq!(self.post(&[], serde_json::json!({ field: ids }).to_string()).await.status(), 204);
        }
    }

    /// The number of batches, and the sum of every story's counts.
    pub async fn totals(&self) -> (u64, Counts) {
        let figures = self.store.read(|snapshot| snapshot.figures(Range::All)).await.unwrap();
        (figures.batches, figures.total)
    }
}
