//! A story, whichever source it came from.

use chrono::{DateTime, Utc};

/// Text fields are plain text on one line: single spaces between words, no control characters.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Story {
    /// Lower-case ASCII letters and digits, so it is safe in a URL, an attribute or a log line.
    pub id: String,
    /// How many times its title, summary or body has been corrected.
    pub revision: u32,
    /// Its publisher took it out of the feed while it was new. It is off the front page and its section, but search finds it and its link works.
    pub is_pulled: bool,
    pub title: String,
    /// One that was cut ends with an ellipsis.
    pub summary: String,
    /// The first category, else the feed's title.
    pub section: String,
    pub categories: Vec<String>,
    pub published: Option<DateTime<Utc>>,
    pub author: Option<String>,
    /// A BCP 47 tag: the item's, else its feed's.
    pub language: Option<String>,
    /// The original article: an absolute `http` or `https` URL.
    pub link: Option<String>,
    /// An absolute `http` or `https` URL, or a path on this server.
    pub picture: Option<String>,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Body {
    /// Paragraphs with blank lines between them.
    Text(String),
    /// Untrusted HTML as the feed gave it. It is sanitised when the article is rendered.
    Html(String),
}

impl Default for Body {
    fn default() -> Self {
        Self::Text(String::new())
    }
}
