//! Keeps the stories of feeds, in files, folders and on the web, fresh and stored.
//!
//! ```text
//! refresh -> sources -> subscriptions -> stored_corpus -> Listing
//!                                            '-> storage
//! ```

mod health;
mod pace;
mod refresh;
mod sources;
mod storage;
mod stored_corpus;
mod subscriptions;

pub use health::{Health, SourceState};
pub use idlewire_feeds::{MAX_STORIES, article_html};
pub use refresh::{Feeds, read_once};
pub use storage::has_story;

/// Turns a panic into an error, so that one feed cannot stop the others. The panic hook has logged it.
fn catch_panic<T>(work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(anyhow::anyhow!("it met a fault in Idlewire; please report the panic in the log"))
    })
}

#[cfg(test)]
mod tests;
