//! `GET /model`: the scheduler model.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::IntoResponse;
use idlewire_app::model::Link;
use leptos::prelude::provide_context;

use super::Site;

pub async fn page(State(site): State<Arc<Site>>, uri: Uri) -> impl IntoResponse {
    let link = Link::from_address(uri.query().unwrap_or_default())
        .and_then(|link| link.scenario.run().map(|_| link));
    let status = if link.is_ok() { StatusCode::OK } else { StatusCode::BAD_REQUEST };
    (status, site.render(&uri, move || provide_context(link.clone())).await)
}
