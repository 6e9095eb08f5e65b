//! Idlewire's pages, and the logic that the server and the browser share.
//!
//! Decisions are plain Rust that is given the time. The modules built for `wasm32` connect them to the browser.

pub mod bar;
pub mod card;
#[cfg(target_arch = "wasm32")]
pub mod dom;
pub mod events;
pub mod impressions;
pub mod mode;
pub mod numbers;
#[cfg(not(target_arch = "wasm32"))]
pub mod pages;
pub mod prefetch;
pub mod search;
#[cfg(target_arch = "wasm32")]
pub mod settings;
pub mod vitals;
