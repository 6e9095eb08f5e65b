//! What every route gets: security headers, compression, and a 500 in place of a panic.

use axum::Router;
use axum::body::Body;
use axum::http::{HeaderValue, Response, header};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::compression::CompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;

pub fn with_layers(router: Router, policy: &str) -> Router {
    let set = |name, value: &str| {
        SetResponseHeaderLayer::overriding(
            name,
            HeaderValue::from_str(value).expect("these values are ASCII"),
        )
    };
    router.layer(
        ServiceBuilder::new()
            .layer(set(header::CONTENT_SECURITY_POLICY, policy))
            .layer(set(header::X_CONTENT_TYPE_OPTIONS, "nosniff"))
            .layer(set(header::X_FRAME_OPTIONS, "DENY"))
            // Queries and tokens are in addresses, so no other site is told them.
            .layer(set(header::REFERRER_POLICY, "same-origin"))
            // A body that may be compressed has room for an encoder, which each layer above would copy.
            .map_response(|response: Response<_>| response.map(Body::new))
            // It passes over a `Resource`, which is compressed already.
            .layer(CompressionLayer::new())
            .layer(CatchPanicLayer::new()),
    )
}

/// Allows the site's own files, and by hash the inline scripts of `trusted_page`, which Leptos adds to every
/// page. A nonce would not do, since a page is rendered once for many readers.
pub fn content_security_policy(trusted_page: &str, reload_port: Option<u32>) -> String {
    let scripts = trusted_page.split("<script>").skip(1).filter_map(|rest| rest.split_once("</script>"));
    let hashes: String = scripts
        .map(|(script, _)| format!(" 'sha256-{}'", BASE64_STANDARD.encode(Sha256::digest(script))))
        .collect();
    let reload = reload_port.map(|port| format!("; connect-src 'self' ws://*:{port}")).unwrap_or_default();
    // A feed's pictures may be anywhere.
    format!(
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'{hashes}; img-src 'self' https: http:; \
         object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'{reload}"
    )
}
