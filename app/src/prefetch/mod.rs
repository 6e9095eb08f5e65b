//! Fetches the articles that a reader dwells on, so that a click needs no download.

#[cfg(target_arch = "wasm32")]
mod request;
pub mod turns;

#[cfg(target_arch = "wasm32")]
pub(crate) use self::request::{drop_waiting, on_seen, on_viewable};
