//! What every format says about a feed and its items, and the rules that make stories of it.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::{Document, Entry};
use crate::feeds::text::{MAX_URL_BYTES, Text, can_be_base, first_image, line, web_url, with_base};
use crate::story::{Body, SUMMARY_CHARS, Story};

/// The longest section, byline or name of a feed, in characters.
const NAME_CHARS: usize = 120;
/// The longest headline that is made from a story's text, in characters.
const MADE_TITLE_CHARS: usize = 80;

pub struct Feed {
    pub id: Option<String>,
    pub title: Option<Text>,
    pub own_link: Option<String>,
    pub home_link: Option<String>,
    pub author: Option<Text>,
    pub language: Option<String>,
    pub items: Vec<Item>,
}

pub struct Item {
    pub guid: Option<String>,
    pub title: Option<Text>,
    pub summary: Option<Text>,
    pub body: Option<Text>,
    pub category: Option<Text>,
    pub published: Option<DateTime<Utc>>,
    pub author: Option<Text>,
    pub language: Option<String>,
    pub link: Option<String>,
    pub picture: Option<String>,
    /// The `xml:base` in force at the item's body.
    pub base: Option<Arc<Url>>,
}

/// What items take from their feed.
struct Inherited {
    section: String,
    author: Option<String>,
    language: Option<String>,
    home: Option<Url>,
    base: Option<Url>,
}

impl Feed {
    pub fn into_document(self, address: Option<&Url>) -> Document {
        let title = self.title.map(|title| title.line(NAME_CHARS)).unwrap_or_default();
        let home = self.home_link.as_deref().and_then(|link| web_url(link, address));
        let own = self.own_link.as_deref().and_then(|link| web_url(link, address));
        let inherited = Inherited {
            section: if title.is_empty() { "News".into() } else { title.clone() },
            author: self.author.and_then(name),
            language: self.language.as_deref().and_then(language),
            base: home.clone().or_else(|| address.cloned()).or(own.map(without_secrets)),
            home,
        };
        let names = [self.id, self.own_link, self.home_link].into_iter().flatten();
        let identity = names.map(|name| line(&name, MAX_URL_BYTES)).find(|name| !name.is_empty());
        let mut entries = Vec::with_capacity(self.items.len());
        entries.extend(self.items.into_iter().filter_map(|item| item.into_entry(&inherited)));
        Document { identity: identity.unwrap_or_else(|| title.clone()), title, entries }
    }
}

impl Item {
    /// Nothing, for an item with nothing to show.
    fn into_entry(self, feed: &Inherited) -> Option<Entry> {
        let outer_base = self.base.as_deref().or(feed.base.as_ref());
        let permalink = || self.guid.as_deref().and_then(|guid| web_url(guid, None));
        let link = self.link.as_deref().and_then(|link| web_url(link, outer_base)).or_else(permalink);
        let base = self.base.as_deref().or(link.as_ref()).or(outer_base).filter(|base| can_be_base(base));

        let texts = || [&self.summary, &self.body].into_iter().flatten();
        let summary =
            texts().map(|text| text.line(SUMMARY_CHARS)).find(|s| !s.is_empty()).unwrap_or_default();
        let in_body = || {
            let mut html = texts().rev().filter(|text| matches!(text, Text::Html(_)));
            web_url(&html.find_map(|html| first_image(html.source()))?, base)
        };
        let picture = self.picture.and_then(|picture| web_url(&picture, base)).or_else(in_body);
        let title = match self.title.map(|title| title.headline()) {
            Some(title) if !title.is_empty() => title,
            _ if !summary.is_empty() => title_from(&summary),
            _ if link.is_some() || picture.is_some() => "Untitled".into(),
            _ => return None,
        };
        let body = self.body.filter(|body| !body.source().trim().is_empty()).or(self.summary);
        let body = match (body, base) {
            (Some(Text::Html(html)), Some(base)) if Some(base) != link.as_ref() && html.contains('<') => {
                Body::Html(with_base(&html, base))
            }
            (Some(Text::Html(html)), _) if html.contains('<') || html.contains('&') => Body::Html(html),
            (Some(Text::Html(text) | Text::Plain(text) | Text::Loose(text)), _) => Body::Text(text),
            (None, _) => Body::Text(String::new()),
        };

        let guid = self.guid.as_deref().map(str::trim).filter(|guid| !guid.is_empty());
        let own_page = link.as_ref().filter(|link| Some(*link) != feed.home.as_ref());
        let key = guid.or(own_page.map(Url::as_str)).map(|key| xxh3_64(key.as_bytes()));
        let story = Story {
            id: String::new(),
            title,
            summary,
            section: self.category.and_then(name).unwrap_or_else(|| feed.section.clone()),
            published: self.published,
            author: self.author.and_then(name).or_else(|| feed.author.clone()),
            language: self.language.as_deref().and_then(language).or_else(|| feed.language.clone()),
            link: link.map(String::from),
            picture: picture.map(String::from),
            body,
        };
        Some(Entry { key, story: story.into() })
    }
}

/// `url` without the parts that may hold a password or a token.
pub fn without_secrets(mut url: Url) -> Url {
    // These fail only for a URL that cannot have credentials.
    let _ = (url.set_username(""), url.set_password(None));
    url.set_query(None);
    url.set_fragment(None);
    url
}

/// The first words of `text`.
fn title_from(text: &str) -> String {
    let Some((limit, _)) = text.char_indices().nth(MADE_TITLE_CHARS) else { return text.into() };
    let end = text[..limit].rfind(' ').filter(|space| *space > limit / 2).unwrap_or(limit);
    format!("{}…", text[..end].trim_end_matches([' ', ',', '.', ';', ':']))
}

fn name(text: Text) -> Option<String> {
    Some(text.line(NAME_CHARS)).filter(|name| !name.is_empty())
}

fn language(tag: &str) -> Option<String> {
    let tag = tag.trim().replace('_', "-");
    let mut parts = tag.split('-');
    let is_valid = parts.next().is_some_and(|primary| matches!(primary.len(), 2 | 3))
        && parts.all(|part| matches!(part.len(), 1..=8))
        && tag.len() <= 35
        && tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_valid.then_some(tag)
}
