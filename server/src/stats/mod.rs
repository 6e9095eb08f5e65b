//! The figures for people (`/stats`, `/?overlay=1`), for scripts (`/api/stats`) and for spreadsheets
//! (`/stats.csv`).

mod access;
mod comparison;
mod export;
mod guard;
mod overlay;
mod ranking;
mod report;
#[cfg(test)]
mod tests;

use std::sync::{Arc, Mutex};

use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, Request, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::http::{StatusCode, Uri};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use idlewire_app::overlay::{EditStory, Editor, ReadFrontFigures};
use idlewire_app::stats::report::Report;
use idlewire_app::stats::{Content, Counts, Failure, ReadReport, Reports, Selection};
use leptos::prelude::provide_context;
use leptos::server_fn::ServerFn;

pub use self::access::{Access, token};
pub use self::export::export;
use crate::editorial::Editorial;
use crate::feeds::SourceState;
use crate::site::Site;
use crate::store::{Article, Store};

pub struct Config {
    pub site: Arc<Site>,
    pub store: Store,
    pub editorial: Mutex<Editorial>,
    pub access: Access,
    /// The percentage of page views that are served naive mode.
    pub naive_share: f64,
    /// How each feed is doing now.
    pub sources: Box<dyn Fn() -> Vec<SourceState> + Send + Sync>,
}

impl Config {
    /// What is wrong with the store or a feed.
    fn problems(&self) -> Vec<String> {
        let failing =
            |source: SourceState| Some(format!("The feed {} is failing: {}", source.name, source.error?));
        self.store.problems().into_iter().chain((self.sources)().into_iter().filter_map(failing)).collect()
    }

    async fn page(&self, status: StatusCode, content: Content) -> Response {
        let page =
            self.site.render(&Uri::from_static("/stats"), move || provide_context(content.clone())).await;
        (status, page).into_response()
    }

    async fn failure_page(&self, error: &anyhow::Error) -> Response {
        let problems = [vec![error.to_string()], self.problems()].concat();
        self.page(StatusCode::INTERNAL_SERVER_ERROR, Content::Failed(problems)).await
    }
}

/// Adds the figures' routes to those of the `site`, and the overlay to its front page.
pub fn router(config: Config, site: Router) -> Router {
    let config = Arc::new(config);
    let figures = Router::new()
        .route("/stats", get(page))
        .route("/stats.csv", get(csv))
        .route("/api/stats", get(json))
        .route(ReadReport::PATH, get(server_function))
        .route(ReadFrontFigures::PATH, get(server_function))
        .route(EditStory::PATH, post(server_function))
        .route_layer(from_fn_with_state(Arc::clone(&config), guard::layer))
        .with_state(Arc::clone(&config));
    site.route_layer(from_fn_with_state(config, overlay::layer)).merge(figures)
}

async fn page(
    State(config): State<Arc<Config>>,
    query: Result<Query<Selection>, QueryRejection>,
) -> Response {
    match selection(query) {
        Ok(selection) => match read_report(config.clone(), selection).await {
            Ok(report) => config.page(StatusCode::OK, Content::Report(Box::new(report))).await,
            Err(error) => config.failure_page(&error).await,
        },
        Err((status, help)) => config.page(status, Content::Failed(vec![help])).await,
    }
}

async fn server_function(State(config): State<Arc<Config>>, request: Request) -> Response {
    let editor: Arc<dyn Editor> = Arc::new(overlay::Backend(Arc::clone(&config)));
    let reports = Reports(Arc::new(move |selection| {
        let report = read_report(config.clone(), selection);
        Box::pin(async { report.await.map_err(failure) })
    }));
    let context = move || {
        provide_context(reports.clone());
        provide_context(Arc::clone(&editor));
    };
    leptos_axum::handle_server_fns_with_context(context, request).await.into_response()
}

async fn read_report(config: Arc<Config>, selection: Selection) -> anyhow::Result<Report> {
    config.store.clone().read(move |snapshot| report::read(snapshot, selection, &config)).await
}

async fn csv(
    State(config): State<Arc<Config>>,
    query: Result<Query<Selection>, QueryRejection>,
) -> Result<Response, Refusal> {
    let selection = selection(query)?;
    let file = config.store.read(move |snapshot| {
        // Excel takes a file for UTF-8 only if it starts with a byte order mark.
        let mut file = Vec::from("\u{feff}");
        export::write_csv(&ranking::read_all(selection, snapshot)?.1, &mut file)?;
        Ok(file)
    });
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"idlewire-figures.csv\""),
    ];
    Ok((headers, file.await.map_err(unreadable)?).into_response())
}

async fn json(
    State(config): State<Arc<Config>>,
    query: Result<Query<Selection>, QueryRejection>,
) -> Result<Response, Refusal> {
    #[derive(serde::Serialize)]
    struct Stats {
        batches: u64,
        impressions: u64,
        articles: Vec<Story>,
    }
    #[derive(serde::Serialize)]
    struct Story {
        id: String,
        title: String,
        impressions: u64,
        viewable: u64,
        prefetches: u64,
        clicks: u64,
        reads: u64,
    }
    let story = |Article { id, title, counts }| {
        let Counts { impressions, viewable, prefetches, clicks, reads, .. } = counts;
        Story { id, title, impressions, viewable, prefetches, clicks, reads }
    };
    let selection = selection(query)?;
    let response = config.store.read(move |snapshot| {
        let (figures, articles) = ranking::read_all(selection, snapshot)?;

        let articles = articles.into_iter().map(story).collect();
        Ok(Json(Stats { batches: figures.batches, impressions: figures.total.impressions, articles })
            .into_response())
    });
    response.await.map_err(unreadable)
}

type Refusal = (StatusCode, String);

fn selection(query: Result<Query<Selection>, QueryRejection>) -> Result<Selection, Refusal> {
    query.map(|Query(selection)| selection).map_err(|rejection| {
        // Serde names the parameter and the values that it takes.
        let cause =
            std::error::Error::source(&rejection).map_or_else(|| rejection.body_text(), ToString::to_string);
        (
            StatusCode::BAD_REQUEST,
            format!("The address has a mistake in {}.\n", cause.replace("unknown variant", "there is no")),
        )
    })
}

fn unreadable(error: anyhow::Error) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, format!("{error:#}\n"))
}

fn failure(error: anyhow::Error) -> Failure {
    Failure::Server(format!("{error:#}"))
}
