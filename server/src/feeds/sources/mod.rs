//! Where feeds come from: files, folders and URLs.

pub mod local;
mod redirects;
pub mod remote;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use idlewire_feeds::{Document, line};
use url::{Position, Url};
use xxhash_rust::xxh3::xxh3_128;

/// A document and the stamp that tells when it changes, nothing if it has not changed, or what went wrong.
pub type Reading = anyhow::Result<Option<(Document, String)>>;

#[derive(Clone, PartialEq)]
pub enum Source {
    /// A file or a folder, by its absolute path.
    Local(PathBuf),
    Remote(Url),
}

/// One document to read: a file or a URL.
#[derive(Clone, Debug, PartialEq)]
pub struct Label {
    /// Its name in storage.
    pub key: String,
    /// Its name for people, which holds no secret.
    pub name: String,
}

impl Source {
    /// In the order given, without repeats.
    pub fn parse_all(sources: &[String]) -> anyhow::Result<Vec<Self>> {
        let mut parsed = Vec::new();
        for (position, source) in (1..).zip(sources) {
            // The text may hold a password, so an error names its position.
            let source = Self::parse(source).with_context(|| format!("cannot use feed number {position}"))?;
            if !parsed.contains(&source) {
                parsed.push(source);
            }
        }
        Ok(parsed)
    }

    fn parse(source: &str) -> anyhow::Result<Self> {
        if !source.contains("://") {
            return Ok(Self::Local(std::path::absolute(source)?.components().collect()));
        }
        let url = Url::parse(source).context("it is not a valid URL")?;
        ensure!(matches!(url.scheme(), "http" | "https"), "a URL must start with http:// or https://");
        Ok(Self::Remote(url))
    }
}

impl Label {
    pub fn of_path(path: &std::path::Path) -> Self {
        let key = path.display().to_string();
        // A URL whose scheme was forgotten is taken for a path.
        let name = key.split_once('?').map_or(key.clone(), |(path, _)| format!("{path}?…"));
        Self { name: line(&name, usize::MAX), key }
    }

    /// `position` is the source's among all, which tells apart two on one host.
    pub fn of_url(url: &Url, position: usize) -> Self {
        // A new password is not a new source.
        let address = [url.scheme(), "://", &url[Position::BeforeHost..]].concat();
        Self {
            key: format!("url:{:032x}", xxh3_128(address.as_bytes())),
            name: format!("{} (number {})", shown(url), position + 1),
        }
    }
}

/// All of a URL that may be logged. A token may be in its path as well as in its query.
fn shown(url: &Url) -> String {
    format!("{}/…", url.origin().ascii_serialization())
}

#[test]
fn a_source_is_known_by_its_address_without_its_credentials() {
    let key = |url| Label::of_url(&Url::parse(url).unwrap(), 0).key;
    assert_eq!(key("https://desk:old@a.example/feed?a"), key("https://a.example/feed?a"));
    assert_ne!(key("https://a.example/feed?a"), key("https://a.example/feed?b"));
}
