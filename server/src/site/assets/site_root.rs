//! The files that cargo-leptos wrote to its site root. They change under a running server, so none is kept.

use std::fs;
use std::path::Path;

use axum::extract::Request;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use idlewire_app::shell::{Assets, LOADER};
use idlewire_leptos::islands::LOADER_JS;
use tower::ServiceExt;
use tower_http::services::ServeDir;

use super::{JS, SPLIT_MANIFEST};
use crate::http::Cache;

pub fn find() -> anyhow::Result<Assets> {
    let options = leptos::config::get_configuration(None)?.leptos_options;
    let split_manifest = fs::read_to_string(Path::new(&*options.site_root).join(SPLIT_MANIFEST)).ok();
    Ok(Assets { prefix: String::new(), split_manifest, options: Some(options) })
}

pub async fn serve(assets: &Assets, request: Request) -> Option<Response> {
    let headers = Cache::Revalidate.headers();
    if request.uri().path() == assets.url(LOADER) {
        return Some((headers, [(CONTENT_TYPE, JS)], LOADER_JS).into_response());
    }
    let Ok(file) = ServeDir::new(&*assets.options.as_ref()?.site_root).oneshot(request).await;
    (file.status() != StatusCode::NOT_FOUND).then(|| (headers, file).into_response())
}
