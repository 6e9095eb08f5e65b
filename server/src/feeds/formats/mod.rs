//! From the bytes of an RSS, Atom or JSON Feed document to its stories.

mod dates;
mod decode;
mod item;
mod json;
mod mend;
mod xml;
mod xml_reader;

use std::fmt;
use std::sync::Arc;

use anyhow::ensure;
use url::Url;

pub use self::item::without_secrets;
use crate::story::Story;

/// A document with more items is refused, since they are all in memory before the oldest can be left out.
const MAX_ITEMS: usize = 4 * super::MAX_STORIES;

/// One reading of a feed.
#[derive(Debug)]
pub struct Document {
    /// Empty when the feed has none.
    pub title: String,
    /// What the feed calls itself: its id, else its own address, else its home page, else its title.
    pub identity: String,
    /// In the document's order.
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// A hash of what the feed calls this item: its guid, else its link. Items may share one, or have none.
    pub key: Option<u64>,
    /// Its id is empty until it reaches a shelf.
    pub story: Arc<Story>,
}

/// What a web server said about the bytes. A file has neither.
#[derive(Default)]
pub struct Origin {
    /// Without credentials or query, because relative links are resolved against it.
    pub url: Option<Url>,
    pub charset: Option<String>,
}

/// The document is something else altogether, as opposed to a broken feed.
#[derive(Debug)]
pub struct NotAFeed(String);

impl fmt::Display for NotAFeed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "not an RSS, Atom or JSON feed: {}", self.0)
    }
}

impl std::error::Error for NotAFeed {}

pub fn parse(bytes: Vec<u8>, origin: &Origin) -> anyhow::Result<Document> {
    let text = decode::text(bytes, origin.charset.as_deref());
    let source = text.trim_start_matches('\u{feff}');
    let feed = match source.trim_start().chars().next() {
        Some(_) if source.bytes().take(2).any(|byte| byte == 0) => {
            return Err(NotAFeed("it is binary, or UTF-16 without a byte order mark".into()).into());
        }
        Some('<') => xml::parse(source, origin.url.as_ref())?,
        Some('{') => json::parse(source)?,
        Some(_) => return Err(NotAFeed("it starts with neither `<` nor `{`".into()).into()),
        None => return Err(NotAFeed("it is empty".into()).into()),
    };
    drop(text);
    Ok(feed.into_document(origin.url.as_ref()))
}

fn check_count(items: usize) -> anyhow::Result<()> {
    ensure!(items <= MAX_ITEMS, "it has more than {MAX_ITEMS} items");
    Ok(())
}

#[cfg(test)]
mod tests;
