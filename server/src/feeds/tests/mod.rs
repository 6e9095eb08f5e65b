//! The feeds as their callers see them: real files, a real archive and a web server on loopback.

mod files;
mod ids;
mod stored_format;
mod urls;

use std::path::Path;
use std::time::Duration;

use tokio::sync::mpsc;

use super::{Feeds, Health};
use crate::story::Collection;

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

fn titles(collection: &Collection) -> Vec<&str> {
    collection.stories.iter().map(|story| story.title.as_str()).collect()
}

/// Starts and stops, as a server would.
async fn restart(sources: &[String], data: &Path) -> (Collection, Health) {
    let (feeds, collection) = Feeds::open(sources, data).await.unwrap();
    (collection, feeds.health())
}

struct Editions(mpsc::UnboundedReceiver<Collection>);

impl Editions {
    fn of(feeds: Feeds) -> Self {
        let (sender, receiver) = mpsc::unbounded_channel();
        tokio::spawn(feeds.keep_fresh(Duration::from_millis(10), move |edition| drop(sender.send(edition))));
        Self(receiver)
    }

    async fn next(&mut self) -> Collection {
        tokio::time::timeout(PATIENCE, self.0.recv()).await.unwrap().unwrap()
    }
}
