//! Lets the cross-site check work behind a reverse proxy.
//!
//! Over plain HTTP browsers send no `Sec-Fetch-Site`, and the check compares `Origin` with `Host`, which a
//! proxy may have changed. Another site's page can set neither header that is trusted here without a CORS
//! preflight.

use axum::extract::Request;
use axum::http::header::{CONTENT_TYPE, HOST, ORIGIN};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use tower_http::csrf::ProtectionError;

pub fn as_the_browser_sent_it(mut request: Request) -> Request {
    let headers = request.headers_mut();
    if headers.get(CONTENT_TYPE).is_some_and(|kind| kind == crate::delivery::CONTENT_TYPE) {
        headers.remove(ORIGIN);
    } else if headers.contains_key(ORIGIN)
        && let Some(host) = public_host(headers)
    {
        headers.insert(HOST, host);
    }
    request
}

/// Written as in an `Origin`.
fn public_host(headers: &HeaderMap) -> Option<HeaderValue> {
    let hosts = headers.get("x-forwarded-host").or(headers.get(HOST))?.to_str().ok()?;
    let host = hosts.split(',').next()?.trim();
    let default_port = if headers[ORIGIN].as_bytes().starts_with(b"https:") { ":443" } else { ":80" };
    host.strip_suffix(default_port).unwrap_or(host).to_ascii_lowercase().try_into().ok()
}

pub fn refuse(_: ProtectionError) -> Response {
    (StatusCode::FORBIDDEN, "cross-site posts are refused\n").into_response()
}
