//! The site's files: those inside the binary, or else those that cargo-leptos built.
//! And the sample's pictures.

#[cfg_attr(feature = "embed", path = "embedded.rs")]
#[cfg_attr(not(feature = "embed"), path = "site_root.rs")]
mod files;

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};

pub use self::files::{find, serve};
use super::Site;
use crate::http::Cache;
use crate::sample;

const SPLIT_MANIFEST: &str = "pkg/__wasm_split_manifest.json";
const JS: &str = "text/javascript";

pub async fn picture(State(site): State<Arc<Site>>, Path(name): Path<String>) -> Response {
    match name.strip_suffix(".svg").and_then(sample::picture) {
        Some(svg) => (Cache::Day.headers(), [(CONTENT_TYPE, "image/svg+xml")], svg).into_response(),
        None => site.not_found().await,
    }
}
