//! Search over the whole archive, with one matcher for the server and the browser.
//!
//! ```text
//! cards -> chunks -> Archive -> Index
//!                       \        /
//!            Query ->     Search   -> Matches
//! ```

pub mod archive;
mod filter;
mod fold;
mod index;
#[cfg(target_arch = "wasm32")]
mod live;
mod query;
mod story_set;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use leptos::prelude::*;

pub use self::archive::Archive;
pub use self::filter::{Matches, Search};
pub use self::index::Index;
pub use self::query::Query;
use crate::numbers::counted;

/// How many results show at first, and how many each further page adds.
pub const PAGE: usize = 50;
/// The longest query, in characters.
pub const MAX_QUERY_CHARS: usize = 256;

/// Makes the server's search form answer as it is typed in.
#[island]
pub fn LiveSearch() -> impl IntoView {
    #[cfg(target_arch = "wasm32")]
    live::start();
}

/// The sentence above a complete list.
pub fn tally(matches: usize) -> String {
    match matches {
        0 => "No story matches".to_owned(),
        _ => counted(matches, "story matches", "stories match"),
    }
}
