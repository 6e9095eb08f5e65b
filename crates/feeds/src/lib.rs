//! From the bytes of RSS, Atom and JSON feeds to stories that keep their identity.
//!
//! ```text
//! bytes -> parse -> Document -> Corpus (a History for each feed) -> Listing
//! ```
//!
//! Nothing here reads a file, the network or the clock.

mod formats;
mod identity;
mod story;
mod text;

pub use formats::{Document, NotAFeed, Origin, parse, without_secrets};
pub use identity::{Changes, Corpus, Head, History, Id, Life, Listing, Presence, Record};
pub use story::{Body, Story};
pub use text::{SUMMARY_CHARS, article_html, line};

/// The most stories that are kept of one feed, and of all together. Past it the oldest are left out.
pub const MAX_STORIES: usize = 250_000;
