//! HTTP itself: connections and their limits, security headers, compression and revalidation.

mod listener;
mod resource;
mod security;

pub use self::listener::serve;
pub use self::resource::{Cache, Effort, HTML, Resource};

/// The port of the socket on which `cargo leptos watch` announces rebuilds, if that is running the server.
pub fn reload_port() -> Option<u16> {
    std::env::var_os("LEPTOS_WATCH")?;
    std::env::var("LEPTOS_RELOAD_PORT").ok()?.parse().ok()
}
