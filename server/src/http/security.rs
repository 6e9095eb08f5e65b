//! The headers that every answer carries.

use axum::http::{HeaderName, HeaderValue, header};

pub fn headers() -> [(HeaderName, HeaderValue); 4] {
    let reload =
        super::reload_port().map(|port| format!("; connect-src 'self' ws://*:{port}")).unwrap_or_default();
    // A feed's pictures may be anywhere.
    let policy = format!(
        "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' https: http:; \
         object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'{reload}"
    );
    [
        (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(policy.leak())),
        (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
        (header::X_FRAME_OPTIONS, HeaderValue::from_static("DENY")),
        // Queries and tokens are in addresses, so no other site is told them.
        (header::REFERRER_POLICY, HeaderValue::from_static("same-origin")),
    ]
}
