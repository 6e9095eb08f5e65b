//! Says what a document is when it is not a feed, and what to give in its place.

use std::fmt;
use std::ops::ControlFlow;

use html5ever::tokenizer::{Tag, Token};
use url::{Position, Url};

use crate::text::html::{attribute, scan};
use crate::text::line;

const MAX_NAMED: usize = 3;
/// A longer query than `feed=comments-rss2` may be a token, and errors are logged.
const MAX_QUERY_BYTES: usize = 18;

/// The document is something else altogether, as opposed to a broken feed.
#[derive(Debug)]
pub struct NotAFeed(pub(super) String);

impl fmt::Display for NotAFeed {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "not an RSS, Atom or JSON feed: {}", self.0)
    }
}

impl std::error::Error for NotAFeed {}

impl NotAFeed {
    pub(super) fn with_root(root: &str, source: &str, address: Option<&Url>) -> Self {
        let feeds = named_feeds(source, address);
        Self(match (root.to_ascii_lowercase().as_str(), feeds.is_empty()) {
            ("opml", false) => {
                format!("it is an OPML list; give each feed's address instead, such as {}", feeds.join(", "))
            }
            ("opml", true) => "it is an OPML list; give each feed's address instead".into(),
            (_, false) => format!("it is a web page; give its feed instead: {}", feeds.join(" or ")),
            ("html", true) => "it is a web page that names no feed; give the feed's own address".into(),
            (_, true) => format!("its root element is <{}>", line(root, 40)),
        })
    }
}

fn named_feeds(source: &str, address: Option<&Url>) -> Vec<String> {
    let mut feeds = Vec::new();
    scan(source, |token| {
        if let Token::TagToken(tag) = token {
            feeds.extend(named_feed(tag).map(|feed| for_the_log(feed, address)));
        }
        if feeds.len() < MAX_NAMED { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    feeds
}

fn named_feed(tag: &Tag) -> Option<&str> {
    let is_feed = |kind: &str| ["rss", "atom", "rdf", "feed+json"].iter().any(|name| kind.contains(name));
    match &*tag.name {
        "outline" => attribute(tag, "xmlurl"),
        "link" if attribute(tag, "type").is_some_and(is_feed) => attribute(tag, "href"),
        _ => None,
    }
}

fn for_the_log(feed: &str, address: Option<&Url>) -> String {
    let feed = match Url::options().base_url(address).parse(feed) {
        Ok(url) => [url.scheme(), "://", &url[Position::BeforeHost..]].concat(),
        Err(_) => feed.into(),
    };
    match feed.split_once('?') {
        Some((path, query)) if query.len() > MAX_QUERY_BYTES => line(path, 200) + "?…",
        _ => line(&feed, 200),
    }
}
