//! A story, whichever source it came from.

use std::sync::Arc;

use chrono::{DateTime, Utc};
pub use idlewire_app::card::SUMMARY_CHARS;

/// Text fields are plain text on one line: single spaces between words, no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Story {
    /// Lower-case ASCII letters and digits, so it is safe in a URL, an attribute or a log line.
    pub id: String,
    pub title: String,
    pub summary: String,
    pub section: String,
    pub published: Option<DateTime<Utc>>,
    pub author: Option<String>,
    /// A BCP 47 tag.
    pub language: Option<String>,
    /// The original article: an absolute `http` or `https` URL.
    pub link: Option<String>,
    /// An absolute `http` or `https` URL, or a path on this server.
    pub picture: Option<String>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    /// Paragraphs with blank lines between them.
    Text(String),
    /// Untrusted HTML as the feed gave it. It is sanitised when the article is rendered.
    Html(String),
}

/// Everything that an edition is made from.
#[derive(Clone, Debug)]
pub struct Collection {
    /// The name for the masthead.
    pub title: String,
    /// Newest first. Undated stories come last, and ties keep their feed's order.
    pub stories: Vec<Arc<Story>>,
}

/// A story's id: the low 60 of `bits`, as 12 characters of base 32.
pub fn id_from(bits: u64) -> String {
    const DIGITS: &[u8; 32] = b"abcdefghijklmnopqrstuvwxyz234567";
    (0..12).map(|place| char::from(DIGITS[(bits >> (5 * place)) as usize % 32])).collect()
}
