//! Tells a post from this site's pages from one that another site's page made.

use axum::http::HeaderMap;
use axum::http::header::{HOST, ORIGIN};

/// Browsers set `Sec-Fetch-Site` and `Origin`, and pages cannot. A request with neither is not a page's.
pub fn is_foreign(headers: &HeaderMap) -> bool {
    if let Some(site) = headers.get("sec-fetch-site") {
        return site != "same-origin" && site != "none";
    }
    // Over plain HTTP, browsers send only `Origin`.
    headers.get(ORIGIN).is_some_and(|origin| !origin.to_str().is_ok_and(|origin| is_ours(origin, headers)))
}

/// A proxy may change the scheme, and may move the host to `X-Forwarded-Host`. Another site's page cannot
/// set that header without a CORS preflight, which is never granted.
fn is_ours(origin: &str, headers: &HeaderMap) -> bool {
    let Some((scheme, authority)) = origin.split_once("://") else { return false };
    let default_port = if scheme == "https" { ":443" } else { ":80" };
    let hosts = headers.get_all(HOST).iter().chain(headers.get_all("x-forwarded-host"));
    hosts
        .filter_map(|hosts| hosts.to_str().ok())
        .flat_map(|hosts| hosts.split(',').map(str::trim))
        .any(|host| host.strip_suffix(default_port).unwrap_or(host).eq_ignore_ascii_case(authority))
}
