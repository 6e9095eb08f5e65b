//! `/compare`: one script of scrolls, taps and keys, played through each mode, and the results side by side.
//!
//! ```text
//! /compare -> /compare?play=naive -> debounce -> worker -> scheduled -> /compare
//! ```
//!
//! Each mode plays on a freshly loaded front page, and leaves its run in `sessionStorage`.

mod input;
#[cfg(feature = "ssr")]
mod page;
mod replay;
mod results;
mod run;
mod script;
mod setup;

#[cfg(feature = "ssr")]
pub use self::page::ComparePage;
pub use self::replay::Replay;
pub use self::results::Comparison;
pub use self::setup::{ARCHIVE_SIZES, Setup};
