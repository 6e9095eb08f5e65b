//! The server's half of delivery: an Axum route that checks each batch and gives it to your sink once.
//!
//! | Status | Cause | The page |
//! | --- | --- | --- |
//! | 204 | The sink has it, now or from earlier | forgets it |
//! | 400 | It is malformed; the body says how | forgets it |
//! | 403 | Another site's page sent it | |
//! | 408 | Its body was slow, or broke off | sends it again |
//! | 413 | It is too large | forgets it |
//! | 503 | The sink cannot take it now | sends it again after `Retry-After` |

mod origin;
mod parse;
mod repeats;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Bytes, HttpBody};
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::map_request;
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, post};
use serde::de::DeserializeOwned;
use tower::ServiceBuilder;
use tower_http::csrf::CsrfLayer;
use tower_http::timeout::RequestBodyDeadlineLayer;

pub use self::parse::parse;
use self::repeats::Repeats;
use super::Receipt;

const RETRY_AFTER_SECONDS: &str = "2";

/// A batch that has passed the checks.
#[derive(Debug)]
pub struct Received<P> {
    /// `None` from a sender that does not number its batches, each of which then counts.
    pub receipt: Option<Receipt>,
    /// The rest of its JSON.
    pub payload: P,
    /// The request's headers.
    pub headers: HeaderMap,
}

/// Why a batch was not taken. The text is the answer's body.
#[derive(Debug, PartialEq, Eq)]
pub enum Refusal {
    /// 400.
    Malformed(String),
    /// 408.
    Incomplete(String),
    /// 413.
    TooLarge(String),
    /// 503: nothing of it was kept, so it may come again.
    Unavailable(String),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, retry, cause) = match self {
            Self::Malformed(cause) => (StatusCode::BAD_REQUEST, None, cause),
            Self::Incomplete(cause) => (StatusCode::REQUEST_TIMEOUT, None, cause),
            Self::TooLarge(cause) => (StatusCode::PAYLOAD_TOO_LARGE, None, cause),
            Self::Unavailable(cause) => {
                (StatusCode::SERVICE_UNAVAILABLE, Some([(header::RETRY_AFTER, RETRY_AFTER_SECONDS)]), cause)
            }
        };
        (status, retry, cause + "\n").into_response()
    }
}

/// Options for [`receive_with_options`].
#[derive(Clone, Copy, Debug)]
pub struct ReceiveOptions {
    max_bytes: usize,
    body_deadline: Duration,
    remembered: usize,
}

impl Default for ReceiveOptions {
    fn default() -> Self {
        Self { max_bytes: 64 * 1024, body_deadline: Duration::from_secs(5), remembered: 1_000_000 }
    }
}

impl ReceiveOptions {
    /// The largest body: 64 KiB by default, which is all that a browser sends from a closing page.
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// How long the whole body may take to arrive: 5 s by default.
    pub fn body_deadline(self, body_deadline: Duration) -> Self {
        Self { body_deadline, ..self }
    }

    /// How many receipts are kept in memory to drop repeats: the latest million by default, for 48 hours.
    ///
    /// Memory does not outlast a restart, nor span servers. For that, give 0, and let the sink store each
    /// receipt in one transaction with its batch.
    pub fn remembered(self, remembered: usize) -> Self {
        Self { remembered, ..self }
    }
}

/// A `POST` route that gives each batch to `sink` once, and answers when that has finished.
///
/// ```
/// use idlewire_leptos::delivery::receiver::{Received, receive};
/// use idlewire_leptos::impressions::Payload;
///
/// let router: axum::Router = axum::Router::new().route("/i", receive(async |batch: Received<Payload>| {
///     println!("seen: {:?}", batch.payload.ids);
///     Ok(())
/// }));
/// ```
pub fn receive<P, F, S>(sink: impl Fn(Received<P>) -> F + Send + Sync + 'static) -> MethodRouter<S>
where
    P: DeserializeOwned + Send + 'static,
    F: Future<Output = Result<(), Refusal>> + Send + 'static,
    S: Clone + Send + Sync + 'static,
{
    receive_with_options(sink, ReceiveOptions::default())
}

/// [`receive`] with options.
pub fn receive_with_options<P, F, S>(
    sink: impl Fn(Received<P>) -> F + Send + Sync + 'static,
    options: ReceiveOptions,
) -> MethodRouter<S>
where
    P: DeserializeOwned + Send + 'static,
    F: Future<Output = Result<(), Refusal>> + Send + 'static,
    S: Clone + Send + Sync + 'static,
{
    let (sink, repeats) = (Arc::new(sink), Arc::new(Repeats::new(options.remembered)));
    let handler = move |headers: HeaderMap, body: Result<Bytes, BytesRejection>| async move {
        let (receipt, payload) = parse(&body.map_err(|rejection| options.refusal(&rejection))?)?;
        let Some(claim) = repeats.claim(receipt.as_ref(), Instant::now())? else {
            return Ok(StatusCode::NO_CONTENT);
        };
        let stored = sink(Received { receipt, payload, headers });
        // A closing page does not wait for its answer, and that must not stop the sink halfway.
        let stored = tokio::spawn(async move { stored.await.map(|()| claim.keep()) });
        stored.await.map_err(|_| Refusal::Unavailable("the batch could not be stored".into()))??;
        Ok::<_, Refusal>(StatusCode::NO_CONTENT)
    };
    let screen = move |request: Request| async move {
        // Refused without waiting for its bytes.
        let is_too_large = request.body().size_hint().lower() > options.max_bytes as u64;
        if is_too_large { Err(options.too_large()) } else { Ok(origin::as_the_browser_sent_it(request)) }
    };
    post(handler).layer(
        ServiceBuilder::new()
            .layer(map_request(screen))
            .layer(CsrfLayer::new().with_rejection_response(origin::refuse))
            .layer(DefaultBodyLimit::max(options.max_bytes))
            .layer(RequestBodyDeadlineLayer::new(options.body_deadline)),
    )
}

impl ReceiveOptions {
    fn too_large(self) -> Refusal {
        Refusal::TooLarge(format!("a batch may be at most {} KiB", self.max_bytes as f64 / 1024.0))
    }

    /// A body that broke off may be whole next time, so that answer is not a final one.
    fn refusal(self, rejection: &BytesRejection) -> Refusal {
        if rejection.status() == StatusCode::PAYLOAD_TOO_LARGE {
            return self.too_large();
        }
        Refusal::Incomplete(format!(
            "the whole body must arrive within {} s",
            self.body_deadline.as_secs_f64()
        ))
    }
}
