//! What every format says about a feed and its items, and the rules that make stories of it.

use std::sync::Arc;

use chrono::{DateTime, Utc};
use foldhash::HashMap;
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::{Document, Entry, dates};
use crate::identity::{Head, Prints};
use crate::text::pictures::{self, Picture};
use crate::text::{MAX_URL_BYTES, Text, can_be_base, has_markup, line, summary, web_url, with_base};
use crate::{Body, Story};

/// The longest section, byline or name of a feed, in characters.
const NAME_CHARS: usize = 120;
const MAX_CATEGORIES: usize = 64;

#[derive(Default)]
pub struct Feed {
    pub id: Option<String>,
    pub title: Option<Text>,
    pub own_link: Option<String>,
    pub home_link: Option<String>,
    pub author: Option<Text>,
    pub language: Option<String>,
    pub items: Vec<Item>,
    /// The guid of each deleted item, and when it was deleted.
    pub tombstones: Vec<(String, Option<DateTime<Utc>>)>,
}

#[derive(Default)]
pub struct Item {
    pub guid: Option<String>,
    pub title: Option<Text>,
    pub summary: Option<Text>,
    pub body: Option<Text>,
    pub categories: Vec<Text>,
    pub published: Option<String>,
    pub updated: Option<String>,
    pub author: Option<Text>,
    pub language: Option<String>,
    pub link: Option<String>,
    pub picture: Option<Picture>,
    /// The `xml:base` in force at the item, and the one that its body sets for itself.
    pub base: Option<Arc<Url>>,
    pub body_base: Option<Arc<Url>>,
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
        let tidy = |name: Option<String>| Some(line(&name?, MAX_URL_BYTES)).filter(|name| !name.is_empty());
        let id = tidy(self.id).or_else(|| tidy(self.own_link));

        let mut tombstones: HashMap<_, _> = self.tombstones.into_iter().collect();
        let mut unread_dates = Vec::new();
        let mut entries = Vec::with_capacity(self.items.len());
        for (position, item) in self.items.into_iter().enumerate() {
            if let Some(guid) = &item.guid
                && let Some(Some(deleted)) = tombstones.get(guid)
                && item.updated.as_deref().and_then(dates::parse).is_some_and(|updated| updated > *deleted)
            {
                // It was published again (RFC 6721).
                tombstones.remove(guid);
            }
            let has_positional_key = item.guid.as_deref().is_some_and(|guid| is_position(guid, position));
            let entry = item.into_entry(&inherited, &mut unread_dates);
            entries.extend(entry.map(|entry| Entry { has_positional_key, ..entry }));
        }
        Document {
            head: Head { id: id.as_deref().map(hash), title: title.clone(), language: inherited.language },
            name: id.or_else(|| tidy(self.home_link)).unwrap_or(title),
            entries,
            deleted: tombstones.keys().map(|guid| hash(guid)).collect(),
            unread_dates,
        }
    }
}

impl Item {
    /// Nothing, for an item with nothing to show.
    fn into_entry(self, feed: &Inherited, unread_dates: &mut Vec<String>) -> Option<Entry> {
        let (published, date) = self.date(unread_dates);
        let outer_base = self.base.as_deref().or(feed.base.as_ref());
        let permalink = || self.guid.as_deref().and_then(|guid| web_url(guid, None));
        let link = self.link.as_deref().and_then(|link| web_url(link, outer_base)).or_else(permalink);
        let base = self.base.as_deref().or(link.as_ref()).or(outer_base);
        let body_base = self.body_base.as_deref().or(base).filter(|base| can_be_base(base));

        let texts = [&self.summary, &self.body].into_iter().flatten();
        let in_body = || texts.clone().rev().find_map(|text| pictures::in_text(text)?.resolve(body_base));
        let picture = pictures::choose(self.picture.and_then(|picture| picture.resolve(base)), in_body);
        let (title, summary) = match self.title.map(|title| title.headline()).filter(|t| !t.is_empty()) {
            Some(title) => (title.clone(), summary::under(&title, texts)),
            None => summary::with_made_title(texts).or_else(|| {
                (link.is_some() || picture.is_some()).then(|| ("Untitled".into(), String::new()))
            })?,
        };
        let body = self.body.filter(|body| !body.source().trim().is_empty()).or(self.summary);
        let body = match (body, body_base) {
            (Some(Text::Html(html)), Some(base)) if Some(base) != link.as_ref() && html.contains('<') => {
                Body::Html(with_base(&html, base))
            }
            (Some(Text::Html(html)), _) if has_markup(&html) => Body::Html(html),
            (Some(Text::Html(text) | Text::Plain(text) | Text::Loose(text)), _) => Body::Text(text),
            (None, _) => Body::default(),
        };
        let mut categories = Vec::new();
        for category in self.categories.into_iter().filter_map(name).take(MAX_CATEGORIES) {
            if !categories.contains(&category) {
                categories.push(category);
            }
        }

        let guid = self.guid.as_deref().map(str::trim).filter(|guid| !guid.is_empty());
        let own_page = link.as_ref().filter(|link| Some(*link) != feed.home.as_ref());
        let key = guid.or(own_page.map(Url::as_str)).map(hash);
        let story = Story {
            title,
            summary,
            section: categories.first().unwrap_or(&feed.section).clone(),
            categories,
            published,
            author: self.author.and_then(name).or_else(|| feed.author.clone()),
            language: self.language.as_deref().and_then(language).or_else(|| feed.language.clone()),
            link: link.map(String::from),
            picture,
            body,
            ..Story::default()
        };
        Some(Entry { prints: Prints::new(&story, key, date), story, has_positional_key: false })
    }

    /// The first date that can be read, and a number that stands for the item's date even if none can.
    fn date(&self, unread: &mut Vec<String>) -> (Option<DateTime<Utc>>, Option<i64>) {
        let mut written = [&self.published, &self.updated].into_iter().flatten();
        let first = written.clone().next();
        let date = written.find_map(|text| {
            let date = dates::parse(text);
            unread.extend(date.is_none().then(|| line(text, 80)));
            date
        });
        (date, date.map(|date| date.timestamp()).or(first.map(|text| hash(text).cast_signed())))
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

/// These are stored, so the function may never change.
fn hash(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

/// Whether `guid` ends with the item's place in the document, counted from 0 or from 1.
fn is_position(guid: &str, position: usize) -> bool {
    let number = guid.rsplit(|c: char| !c.is_ascii_digit()).next().and_then(|digits| digits.parse().ok());
    number.is_some_and(|number| (position..=position + 1).contains(&number))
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
