//! Publishes an edition whenever the sources' stories or the editor's decisions change.

use std::sync::Arc;
use std::time::Duration;

use idlewire_feeds::Listing;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::timeout;

use super::{Decisions, Editorial};
use crate::story::Collection;

/// Another process may have written a decision, and SQLite cannot tell us.
const CHECK_INTERVAL: Duration = Duration::from_millis(250);

pub struct Editions {
    editorial: Editorial,
    decisions: Decisions,
    listings: watch::Sender<Arc<Listing>>,
    latest: watch::Receiver<Arc<Listing>>,
    is_failing: bool,
}

impl Editions {
    /// With the first edition's stories.
    pub fn new(editorial: Editorial, listing: Listing) -> anyhow::Result<(Self, Collection)> {
        let decisions = editorial.decisions()?;
        let collection = decisions.apply(&listing);
        let (listings, latest) = watch::channel(Arc::new(listing));
        Ok((Self { editorial, decisions, listings, latest, is_failing: false }, collection))
    }

    /// Where to hand in new listings. Those that come while an edition is being made share the next one.
    pub fn listings(&self) -> impl Fn(Listing) + use<> {
        let listings = self.listings.clone();
        move |listing| drop(listings.send_replace(Arc::new(listing)))
    }

    /// Runs until the server stops. `publish` is called on a thread where it may block.
    pub async fn follow(mut self, publish: impl Fn(Collection) + Send + Sync + 'static) {
        let publish = Arc::new(publish);
        loop {
            let has_new_listing = timeout(CHECK_INTERVAL, self.latest.changed()).await.is_ok();
            let Ok((collection, this)) = spawn_blocking(move || (self.next(has_new_listing), self)).await
            else {
                return;
            };
            self = this;
            if let Some(collection) = collection {
                let publish = Arc::clone(&publish);
                if let Err(error) = spawn_blocking(move || publish(collection)).await {
                    tracing::error!("the site keeps its last edition: {error}");
                }
            }
        }
    }

    fn next(&mut self, has_new_listing: bool) -> Option<Collection> {
        let read = self.editorial.decisions();
        if let (Err(error), false) = (&read, self.is_failing) {
            tracing::error!("cannot read the editor's decisions, so the last that were read hold: {error:#}");
        }
        self.is_failing = read.is_err();
        match read {
            Ok(decisions) if decisions != self.decisions => self.decisions = decisions,
            _ if has_new_listing => {}
            _ => return None,
        }
        let listing = Arc::clone(&self.latest.borrow_and_update());
        Some(self.decisions.apply(&listing))
    }
}
