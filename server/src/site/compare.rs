//! `GET /compare`: the comparison's own page, or the front page on which one mode is played.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use idlewire_app::compare::Setup;
use idlewire_app::pages::Notice;
use leptos::prelude::provide_context;

use super::{Site, front};

pub async fn page(State(site): State<Arc<Site>>, uri: Uri) -> Response {
    match Setup::parse(uri.query().unwrap_or_default()) {
        Ok((setup, None)) => site.render(&uri, move || provide_context(setup)).await.into_response(),
        Ok((setup, Some(mode))) => front::replay(&site, setup, mode).await,
        Err(text) => {
            site.notice(StatusCode::BAD_REQUEST, Notice { heading: "That comparison cannot be run", text })
                .await
        }
    }
}
