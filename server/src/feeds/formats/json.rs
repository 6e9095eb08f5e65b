//! JSON Feed 1 and 1.1. An optional field of the wrong type is taken as missing.

use std::fmt;

use anyhow::Context;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::item::{Feed, Item};
use super::{NotAFeed, check_count, dates};
use crate::feeds::text::Text;

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonFeed {
    title: Value,
    feed_url: Value,
    home_page_url: Value,
    language: Value,
    author: Value,
    authors: Value,
    #[serde(deserialize_with = "items")]
    items: Option<Vec<Item>>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an item")]
struct JsonItem {
    id: Value,
    url: Value,
    external_url: Value,
    title: Value,
    summary: Value,
    content_html: Value,
    content_text: Value,
    image: Value,
    banner_image: Value,
    attachments: Value,
    date_published: Value,
    date_modified: Value,
    author: Value,
    authors: Value,
    tags: Value,
    language: Value,
}

pub fn parse(source: &str) -> anyhow::Result<Feed> {
    let feed: JsonFeed = serde_json::from_str(source).context("invalid JSON Feed")?;
    Ok(Feed {
        items: feed.items.ok_or_else(|| NotAFeed("it is JSON without `items`".into()))?,
        id: None,
        title: text(feed.title).map(Text::Plain),
        own_link: text(feed.feed_url),
        home_link: text(feed.home_page_url),
        author: author(feed.authors).or_else(|| author(feed.author)),
        language: text(feed.language),
    })
}

/// Converts each item as it is read, so that the document is never held twice.
fn items<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Vec<Item>>, D::Error> {
    struct Items;

    impl<'de> Visitor<'de> for Items {
        type Value = Vec<Item>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a list of items")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Item>, A::Error> {
            let mut items = Vec::new();
            while let Some(item) = list.next_element::<Option<JsonItem>>()? {
                items.extend(item.map(Item::from));
                check_count(items.len()).map_err(de::Error::custom)?;
            }
            Ok(items)
        }
    }

    deserializer.deserialize_seq(Items).map(Some)
}

impl From<JsonItem> for Item {
    fn from(item: JsonItem) -> Self {
        let date = |value: &Value| dates::parse(value.as_str()?);
        let attached_picture = || {
            let is_image =
                |file: &&Value| file["mime_type"].as_str().is_some_and(|t| t.starts_with("image/"));
            text(item.attachments.as_array()?.iter().find(is_image)?["url"].clone())
        };
        Self {
            picture: text(item.image).or_else(|| text(item.banner_image)).or_else(attached_picture),
            guid: text(item.id),
            title: text(item.title).map(Text::Plain),
            summary: text(item.summary).map(Text::Plain),
            body: text(item.content_html)
                .map(Text::Html)
                .or_else(|| text(item.content_text).map(Text::Plain)),
            category: first(item.tags, text).map(Text::Plain),
            published: date(&item.date_published).or_else(|| date(&item.date_modified)),
            author: author(item.authors).or_else(|| author(item.author)),
            language: text(item.language),
            link: text(item.url).or_else(|| text(item.external_url)),
            base: None,
        }
    }
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// The first usable value of a list, or a value that stands in place of the list.
fn first(value: Value, read: impl Fn(Value) -> Option<String>) -> Option<String> {
    match value {
        Value::Array(values) => values.into_iter().find_map(read),
        value => read(value),
    }
}

fn author(value: Value) -> Option<Text> {
    let name = first(value, |author| match author {
        Value::Object(mut author) => text(author.remove("name")?),
        name => text(name),
    });
    name.map(Text::Plain)
}
