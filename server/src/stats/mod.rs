//! The figures for people (`/stats`), for scripts (`/api/stats`) and for spreadsheets (`/stats.csv`).

mod access;
mod export;
mod page;
mod rate;
mod report;
mod selection;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use axum::Router;
use axum::extract::{Query, Request, State};
use axum::http::StatusCode;
use axum::http::header::{CACHE_CONTROL, CONTENT_DISPOSITION, CONTENT_TYPE, SET_COOKIE, WWW_AUTHENTICATE};
use axum::middleware::{self, Next};
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use axum::routing::get;

use self::access::Verdict;
pub use self::access::{Access, token};
pub use self::export::export;
use self::report::Report;
use self::selection::Selection;
use crate::catalogue::LiveCatalogue;
use crate::feeds::SourceState;
use crate::store::{Article, Store};

const TITLE: &str = "The figures";

/// Wraps a title and a body's HTML in a document with the lab's styles and islands.
pub type Shell = Box<dyn Fn(&str, &str) -> String + Send + Sync>;

pub struct Config {
    pub store: Store,
    pub catalogue: LiveCatalogue,
    pub access: Access,
    /// The percentage of page views that are served naive mode.
    pub naive_share: f64,
    /// How each feed is doing now.
    pub sources: Box<dyn Fn() -> Vec<SourceState> + Send + Sync>,
    pub shell: Shell,
}

impl Config {
    /// What is wrong with the store or a feed.
    fn problems(&self) -> Vec<String> {
        let failing =
            |source: SourceState| Some(format!("The feed {} is failing: {}", source.name, source.error?));
        self.store.problems().into_iter().chain((self.sources)().into_iter().filter_map(failing)).collect()
    }
}

pub fn router(config: Config) -> Router {
    let config = Arc::new(config);
    Router::new()
        .route("/stats", get(whole_page))
        .route("/stats/live", get(regions))
        .route("/stats.csv", get(csv))
        .route("/api/stats", get(json))
        .route_layer(middleware::from_fn_with_state(Arc::clone(&config), guard))
        .with_state(config)
}

async fn guard(State(config): State<Arc<Config>>, request: Request, next: Next) -> Response {
    let (cookie, response) = match config.access.judge(request.uri(), request.headers()) {
        Verdict::Admitted => (None, next.run(request).await),
        Verdict::AdmittedOnce(cookie) => (Some((SET_COOKIE, cookie)), next.run(request).await),
        Verdict::Refused { gave_wrong_token } => {
            let body = if request.uri().path() == "/stats" {
                Html((config.shell)(TITLE, &page::locked(gave_wrong_token))).into_response()
            } else {
                "the figures need the stats token: send `Authorization: Bearer TOKEN`\n".into_response()
            };
            (None, (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], body).into_response())
        }
    };
    (AppendHeaders(cookie), [(CACHE_CONTROL, "no-store")], response).into_response()
}

async fn whole_page(State(config): State<Arc<Config>>, Query(selection): Query<Selection>) -> Answer {
    let (status, body) = match report(&config, selection).await {
        Ok(report) => (StatusCode::OK, page::whole(&report)),
        Err(error) => {
            let problems = [vec![error.to_string()], config.problems()].concat();
            (StatusCode::INTERNAL_SERVER_ERROR, page::unreadable(&problems))
        }
    };
    Ok((status, Html((config.shell)(TITLE, &body))).into_response())
}

async fn regions(State(config): State<Arc<Config>>, Query(selection): Query<Selection>) -> Answer {
    Ok(Html(page::regions(&report(&config, selection).await?)).into_response())
}

async fn report(config: &Arc<Config>, selection: Selection) -> anyhow::Result<Report> {
    let shared = Arc::clone(config);
    config.store.read(move |snapshot| Report::read(snapshot, selection, &shared)).await
}

async fn csv(State(config): State<Arc<Config>>, Query(selection): Query<Selection>) -> Answer {
    let file = config.store.read(move |snapshot| {
        // Excel takes a file for UTF-8 only if it starts with a byte order mark.
        let mut file = Vec::from("\u{feff}");
        export::write_csv(&selection.read_all(snapshot)?.1, &mut file)?;
        Ok(file)
    });
    let headers = [
        (CONTENT_TYPE, "text/csv; charset=utf-8"),
        (CONTENT_DISPOSITION, "attachment; filename=\"idlewire-figures.csv\""),
    ];
    Ok((headers, file.await?).into_response())
}

async fn json(State(config): State<Arc<Config>>, Query(selection): Query<Selection>) -> Answer {
    #[derive(serde::Serialize)]
    struct Stats {
        batches: u64,
        impressions: u64,
        articles: Vec<Article>,
    }
    let response = config.store.read(move |snapshot| {
        let (figures, articles) = selection.read_all(snapshot)?;
        let stats = Stats { batches: figures.batches, impressions: figures.total.impressions, articles };
        Ok(axum::Json(stats).into_response())
    });
    Ok(response.await?)
}

type Answer = Result<Response, Unreadable>;

struct Unreadable(anyhow::Error);

impl From<anyhow::Error> for Unreadable {
    fn from(error: anyhow::Error) -> Self {
        Self(error)
    }
}

impl IntoResponse for Unreadable {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, format!("{:#}\n", self.0)).into_response()
    }
}
