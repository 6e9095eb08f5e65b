//! Lets through only requests that have the token, and no post that another site's page could have sent.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Request, State};
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, SET_COOKIE, WWW_AUTHENTICATE};
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{AppendHeaders, IntoResponse, Response};
use idlewire_app::stats::{Content, Failure};

use super::Config;
use super::access::Verdict;

/// The most that a server function is sent.
const MAX_BODY_BYTES: usize = 1_024;

pub async fn layer(State(config): State<Arc<Config>>, request: Request, next: Next) -> Response {
    guarded(&config, request, |request| async {
        if request.method() == Method::POST && may_be_from_another_site(&request) {
            return (StatusCode::FORBIDDEN, "an edit must come from this site, as application/json\n")
                .into_response();
        }
        let (head, body) = request.into_parts();
        match axum::body::to_bytes(body, MAX_BODY_BYTES).await {
            Ok(body) => next.run(Request::from_parts(head, body.into())).await,
            Err(_) => (StatusCode::PAYLOAD_TOO_LARGE, "an edit may be at most 1 KiB\n").into_response(),
        }
    })
    .await
}

/// Gives `answer`'s response to a request that has the token, and asks any other for it.
pub async fn guarded<F: Future<Output = Response>>(
    config: &Config,
    request: Request,
    answer: impl FnOnce(Request) -> F,
) -> Response {
    let (cookie, response) = match config.access.judge(request.uri(), request.headers()) {
        Verdict::Admitted => (None, answer(request).await),
        Verdict::AdmittedOnce(cookie) => (Some((SET_COOKIE, cookie)), answer(request).await),
        Verdict::Refused { gave_wrong_token } => {
            let body = refusal(config, request.uri().clone(), gave_wrong_token).await;
            (None, (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], body).into_response())
        }
    };
    (AppendHeaders(cookie), [(CACHE_CONTROL, "no-store")], response).into_response()
}

async fn refusal(config: &Config, uri: Uri, gave_wrong_token: bool) -> Response {
    match uri.path() {
        "/" | "/stats" => {
            let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
            let fields = query.into_owned().filter(|(name, _)| name != "token").collect();
            config.page(StatusCode::UNAUTHORIZED, Content::Locked { gave_wrong_token, fields }).await
        }
        path if path.starts_with("/stats/") => Json(Failure::WrongToken).into_response(),
        _ => "the figures need the stats token: send `Authorization: Bearer TOKEN`\n".into_response(),
    }
}

/// Another site's page can post JSON only after a preflight, which is never granted.
/// That holds behind any proxy.
fn may_be_from_another_site(request: &Request) -> bool {
    let header = |name: &str| request.headers().get(name).map(|value| value.as_bytes());
    header(CONTENT_TYPE.as_str()).is_none_or(|kind| !kind.starts_with(b"application/json"))
        || header("sec-fetch-site").is_some_and(|site| site != b"same-origin")
}
