//! From a card coming into view to a line in the server's log.
//!
//! ```text
//! observer -> sightings -> beacon -> batcher -> idle queue -> courier -> outbox -> POST /i
//!                  '-> prefetch
//! ```

pub mod batcher;
#[cfg(target_arch = "wasm32")]
mod beacon;
#[cfg(target_arch = "wasm32")]
mod courier;
mod json;
#[cfg(target_arch = "wasm32")]
pub(crate) mod observer;
pub mod outbox;
#[cfg(target_arch = "wasm32")]
mod page_view;
#[cfg(target_arch = "wasm32")]
mod saved;
pub mod sightings;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
pub mod wire;

use leptos::prelude::*;

/// Counts the page's cards as they are seen, and prefetches those that are dwelt on.
#[island]
pub fn Impressions() -> impl IntoView {
    #[cfg(target_arch = "wasm32")]
    page_view::start_front_page();
}

/// Reports the page's article as read, once it is shown.
#[island]
pub fn ReadReceipt() -> impl IntoView {
    #[cfg(target_arch = "wasm32")]
    page_view::start_article();
}
