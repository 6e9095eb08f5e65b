//! How responsive this page view has been: its INP, its long tasks and its wait for the index.

#[cfg(target_arch = "wasm32")]
pub mod entries;
pub mod interactions;
#[cfg(target_arch = "wasm32")]
mod measure;

#[cfg(target_arch = "wasm32")]
pub(crate) use self::measure::{begin_new_view, note_index_ready, note_index_wanted, start, take_if_changed};
