//! Searches on the server, with the browser's code.
//! They are bounded in number, and stop when their client leaves.

use std::num::NonZero;
use std::ops::Range;
use std::sync::Arc;

use axum::Json;
use axum::extract::{Query, RawQuery, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use idlewire_app::search::{Answer, MOST_RESULTS, PAGE, parameters};
use idlewire_search::{MAX_QUERY_CHARS, Request, Search};
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::Site;
use super::edition::Edition;
use super::samples::Served;

/// The most searches that may run or wait.
const MOST_ADMITTED: usize = 64;

pub struct Searches {
    admitted: Semaphore,
    running: Semaphore,
}

impl Default for Searches {
    /// Half of the processors are left to everything else.
    fn default() -> Self {
        let processors = std::thread::available_parallelism().map_or(1, NonZero::get);
        Self { admitted: Semaphore::new(MOST_ADMITTED), running: Semaphore::new(processors.div_ceil(2)) }
    }
}

#[derive(Clone, Copy)]
pub enum Refusal {
    TooLong,
    Busy,
}

impl Refusal {
    pub fn text(self) -> String {
        match self {
            Self::TooLong => format!("A search may be at most {MAX_QUERY_CHARS} characters long."),
            Self::Busy => "Too many searches are running. Try again in a moment.".to_owned(),
        }
    }

    pub fn with_body(self, body: impl IntoResponse) -> Response {
        match self {
            Self::TooLong => (StatusCode::BAD_REQUEST, body).into_response(),
            Self::Busy => {
                (StatusCode::SERVICE_UNAVAILABLE, [(header::RETRY_AFTER, "1")], body).into_response()
            }
        }
    }
}

impl Searches {
    /// `ranks` is given the number of matches.
    pub async fn run(
        &self,
        edition: &Edition,
        request: Request,
        ranks: impl FnOnce(usize) -> Range<usize>,
    ) -> Result<Answer, Refusal> {
        if request.text.chars().count() > MAX_QUERY_CHARS {
            return Err(Refusal::TooLong);
        }
        if idlewire_search::Query::new(&request.text).is_blank() {
            return Ok(Answer::blank(request));
        }
        let _admitted = self.admitted.try_acquire().map_err(|_| Refusal::Busy)?;
        let _running = self.running.acquire().await.map_err(|_| Refusal::Busy)?;
        let mut search = Search::new(&request, &edition.archive);
        while search.step() {
            tokio::task::yield_now().await;
        }
        let matches = search.finish();
        Ok(Answer::new(request, edition.summary.name.clone(), &matches, ranks(matches.total())))
    }
}

#[derive(Deserialize)]
pub struct Ranks {
    first: Option<u32>,
    count: Option<usize>,
}

pub async fn answer(
    State(site): State<Arc<Site>>,
    Served(edition): Served,
    Query(ranks): Query<Ranks>,
    RawQuery(query): RawQuery,
) -> Response {
    let (request, _) = parameters::parse(&query.unwrap_or_default());
    let (first, count) = (ranks.first.unwrap_or(0) as usize, ranks.count.unwrap_or(PAGE).min(MOST_RESULTS));
    match site.searches.run(&edition, request, |_| first..first + count).await {
        Ok(answer) => ([(header::CACHE_CONTROL, "no-store")], Json(answer)).into_response(),
        Err(refusal) => refusal.with_body(refusal.text() + "\n"),
    }
}

#[cfg(test)]
impl Searches {
    /// No search runs for as long as this is held.
    pub fn stall(&self) -> tokio::sync::SemaphorePermit<'_> {
        self.running.try_acquire_many(self.running.available_permits() as u32).unwrap()
    }
}
