//! `GET /s/:section`: a page of a section's stories.
//! It is rendered for each request, whatever the archive's size.

use std::num::NonZero;
use std::sync::Arc;

use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use idlewire_app::pages::{Notice, SECTION_STORIES, SectionPageData};
use idlewire_app::settings::PageSettings;
use leptos::prelude::provide_context;
use serde::Deserialize;

use super::{Site, saves_data};
use crate::http::Cache;

#[derive(Deserialize)]
pub struct Paging {
    page: Option<NonZero<usize>>,
}

pub async fn page(
    State(site): State<Arc<Site>>,
    Path(name): Path<String>,
    paging: Result<Query<Paging>, QueryRejection>,
    uri: Uri,
    headers: HeaderMap,
) -> Response {
    let edition = site.edition.load_full();
    let Some(section) = edition.cards.sections.get(&name) else { return site.not_found().await };
    let pages = section.stories.len().div_ceil(SECTION_STORIES);
    let page = paging.map(|paging| paging.page.map_or(1, NonZero::get));
    let page = match page {
        Ok(page) if page <= pages => page,
        _ => {
            let status = if page.is_ok() { StatusCode::NOT_FOUND } else { StatusCode::BAD_REQUEST };
            let text = format!("The pages of this section are numbered from 1 to {pages}.");
            return site.notice(status, Notice { heading: "There is no such page", text }).await;
        }
    };
    let places = section.stories[(page - 1) * SECTION_STORIES..].iter().take(SECTION_STORIES);
    let data = SectionPageData {
        name: section.name.clone(),
        page,
        pages,
        headlines: places
            .map(|place| edition.cards.headline(&edition.catalogue.stories()[*place as usize]))
            .collect(),
        settings: PageSettings {
            is_section: true,
            save_data: saves_data(&headers),
            ..PageSettings::default()
        },
    };
    (Cache::Cards.headers(), site.render(&uri, move || provide_context(data.clone())).await).into_response()
}
