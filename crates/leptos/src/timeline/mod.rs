//! The timeline drawing that the model and the inspector share.
//!
//! A [`Scene`] says what happened, a [`Geometry`] where each time and lane lies, and a [`Drawing`] lists the
//! shapes. All three are plain Rust; `Canvas` only paints the list.

mod bursts;
#[cfg(target_arch = "wasm32")]
mod canvas;
mod drawing;
mod geometry;
mod scene;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

#[cfg(target_arch = "wasm32")]
pub use canvas::Canvas;
pub use drawing::{Drawing, Ink, Label, Point, Rect};
pub use geometry::{Geometry, Hit};
pub use scene::{Key, Kind, LONG_TASK, Scene, Span, ms};
