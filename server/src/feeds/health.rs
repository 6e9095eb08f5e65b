//! How each source is doing.

use std::sync::Arc;

use arc_swap::ArcSwap;
use chrono::{DateTime, Utc};

/// A cheap handle on the latest state of every source.
#[derive(Clone, Default)]
pub struct Health(Arc<ArcSwap<Vec<SourceState>>>);

/// One file or URL. A folder has one for each of its feeds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceState {
    /// The path, or the URL's host and its number among the sources. The rest of a URL may be secret.
    pub name: String,
    pub stories: usize,
    /// When the file was last read, or the server last answered with the feed or with "not modified".
    pub last_success: Option<DateTime<Utc>>,
    /// Why the latest attempt failed, if it did.
    pub error: Option<String>,
}

impl Health {
    pub fn snapshot(&self) -> Vec<SourceState> {
        self.0.load().to_vec()
    }

    pub(super) fn set(&self, states: Vec<SourceState>) {
        self.0.store(Arc::new(states));
    }
}
