//! From the bytes of an RSS, Atom or JSON Feed document to its stories.

mod dates;
mod decode;
mod item;
mod json;
mod not_a_feed;
mod xml;
mod xml_reader;

use anyhow::ensure;
use url::Url;

pub use self::item::without_secrets;
pub use self::not_a_feed::NotAFeed;
use crate::identity::{Head, Prints};
use crate::{MAX_STORIES, Story};

/// A document with more items is refused, since they are all in memory before the oldest can be left out.
const MAX_ITEMS: usize = 4 * MAX_STORIES;

/// One reading of a feed.
#[derive(Debug)]
pub struct Document {
    pub(crate) head: Head,
    /// What ids are made from: the feed's id, else its own address, else its home page, else its title.
    pub(crate) name: String,
    /// In the document's order.
    pub(crate) entries: Vec<Entry>,
    /// The keys of the items that it has a tombstone for.
    pub(crate) deleted: Vec<u64>,
    /// The dates that could not be read, as they were written.
    pub unread_dates: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// It has no id yet, and its date is the one that the feed gave.
    pub story: Story,
    pub prints: Prints,
    /// Its guid may only number its place in the document.
    pub has_positional_key: bool,
}

/// What a web server said about the bytes. A file has neither.
#[derive(Default)]
pub struct Origin {
    /// Without credentials or query, because relative links are resolved against it.
    pub url: Option<Url>,
    pub charset: Option<String>,
}

/// Reads a feed. The error is a [`NotAFeed`] if the bytes are something else altogether.
pub fn parse(bytes: &[u8], origin: &Origin) -> anyhow::Result<Document> {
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
    Ok(feed.into_document(origin.url.as_ref()))
}

fn check_count(items: usize) -> anyhow::Result<()> {
    ensure!(items <= MAX_ITEMS, "it has more than {MAX_ITEMS} items");
    Ok(())
}

#[cfg(test)]
mod tests;
