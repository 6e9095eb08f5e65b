//! The feeds as their callers see them: real files, real storage and a web server on loopback.

mod files;
mod publisher;
mod redirects;
mod urls;
mod version_1;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use idlewire_feeds::Listing;
use tokio::sync::mpsc;

use super::{Feeds, Health};
use crate::story::Story;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

/// A feed of undated items, each a guid and a title.
fn feed(items: &[(&str, &str)]) -> String {
    let item =
        |(guid, title): &(&str, &str)| format!("<item><guid>{guid}</guid><title>{title}</title></item>");
    format!(
        "<rss><channel><title>Courier</title>{}</channel></rss>",
        items.iter().map(item).collect::<String>()
    )
}

fn titles(stories: &[Arc<Story>]) -> Vec<&str> {
    stories.iter().map(|story| story.title.as_str()).collect()
}

/// Starts and stops, as a server would.
async fn restart(sources: &[String], data: &Path) -> (Listing, Health) {
    let (feeds, listing) = Feeds::open(sources, data).await.unwrap();
    (listing, feeds.health())
}

struct Listings(mpsc::UnboundedReceiver<Listing>);

impl Listings {
    fn of(feeds: Feeds) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        tokio::spawn(feeds.keep_fresh(Duration::from_millis(10), move |listing| drop(sender.send(listing))));
        Self(receiver)
    }

    async fn next(&mut self) -> Listing {
        tokio::time::timeout(PATIENCE, self.0.recv()).await.unwrap().unwrap()
    }
}
