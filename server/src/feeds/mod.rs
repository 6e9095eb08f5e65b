//! Stories from RSS, Atom and JSON feeds, in files, folders and on the web.
//!
//! ```text
//! sources -> formats -> shelf (one a feed, with ids) -> library -> Collection
//!                         '-> archive
//! ```

mod archive;
mod formats;
mod health;
mod ids;
mod library;
mod live;
mod shelf;
mod sources;
mod text;

pub use health::{Health, SourceState};
pub use live::{Feeds, read_once};
pub use text::article_html;

/// The most stories that the site shows. Past it the oldest are left out, and the log says so.
pub const MAX_STORIES: usize = 250_000;

#[cfg(test)]
mod tests;
