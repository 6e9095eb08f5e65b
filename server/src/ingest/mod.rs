//! `POST /i`: takes a batch, and answers once it is stored.

mod origin;
mod parse;
#[cfg(test)]
mod tests;

use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use self::parse::{MAX_IDS, parse};
use crate::catalogue::LiveCatalogue;
use crate::store::{Store, Unavailable};

const MAX_BODY_BYTES: usize = 64 * 1024;
/// How long the whole body may take to arrive.
const BODY_DEADLINE: Duration = Duration::from_secs(5);
const RETRY_AFTER_SECONDS: &str = "2";

pub fn router(store: Store, catalogue: LiveCatalogue) -> Router {
    Router::new().route("/i", post(receive)).with_state((store, catalogue))
}

async fn receive(
    State((store, catalogue)): State<(Store, LiveCatalogue)>,
    request: Request,
) -> Result<StatusCode, Refusal> {
    if origin::is_foreign(request.headers()) {
        return Err(Refusal::CrossSite);
    }
    let batch = parse(&read(request.into_body()).await?)?;
    store.record_batch(batch, catalogue.load_full()).await.map_err(Refusal::Unavailable)?;
    Ok(StatusCode::NO_CONTENT)
}

async fn read(body: Body) -> Result<Bytes, Refusal> {
    // A declared length is refused without waiting for its bytes.
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    match tokio::time::timeout(BODY_DEADLINE, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Refusal::TooLarge),
        // A body that broke off may be whole next time, so the answer must not be a final one.
        Ok(Err(_)) | Err(_) => Err(Refusal::Incomplete),
    }
}

#[derive(Debug, PartialEq, Eq)]
enum Refusal {
    CrossSite,
    Incomplete,
    TooLarge,
    TooManyIds,
    Malformed(String),
    Unavailable(Unavailable),
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let (status, cause) = match self {
            Self::CrossSite => (StatusCode::FORBIDDEN, "cross-site posts are refused".to_owned()),
            Self::Incomplete => {
                let seconds = BODY_DEADLINE.as_secs();
                (StatusCode::REQUEST_TIMEOUT, format!("the whole body must arrive within {seconds} s"))
            }
            Self::TooLarge => (
                StatusCode::PAYLOAD_TOO_LARGE,
                format!("a batch may be at most {} KiB", MAX_BODY_BYTES / 1024),
            ),
            Self::TooManyIds => {
                (StatusCode::PAYLOAD_TOO_LARGE, format!("a batch may hold at most {MAX_IDS} ids"))
            }
            Self::Malformed(cause) => (StatusCode::BAD_REQUEST, cause),
            Self::Unavailable(why) => {
                let cause = match why {
                    Unavailable::QueueFull => {
                        "too many batches are waiting to be stored; send this one again\n"
                    }
                    Unavailable::WriteFailed => "the store cannot be written to now; send the batch again\n",
                    Unavailable::Closed => "the server is stopping; send the batch again\n",
                };
                let retry = [(header::RETRY_AFTER, RETRY_AFTER_SECONDS)];
                return (StatusCode::SERVICE_UNAVAILABLE, retry, cause).into_response();
            }
        };
        (status, cause + "\n").into_response()
    }
}
