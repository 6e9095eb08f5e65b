//! JSON Feed 1 and 1.1. An optional field of the wrong type is taken as missing.

use std::fmt;

use anyhow::Context;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use super::item::{Feed, Item};
use super::{NotAFeed, check_count};
use crate::text::Text;
use crate::text::pictures::Picture;

/// A value of any type, which is only looked into if it is needed.
type Field<'a> = Option<&'a RawValue>;

#[derive(Default, Deserialize)]
#[serde(default)]
struct JsonFeed<'a> {
    #[serde(borrow)]
    title: Field<'a>,
    feed_url: Field<'a>,
    home_page_url: Field<'a>,
    language: Field<'a>,
    author: Field<'a>,
    authors: Field<'a>,
    #[serde(deserialize_with = "items")]
    items: Option<Vec<Item>>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "an item")]
struct JsonItem<'a> {
    #[serde(borrow)]
    id: Field<'a>,
    url: Field<'a>,
    external_url: Field<'a>,
    title: Field<'a>,
    summary: Field<'a>,
    content_html: Field<'a>,
    content_text: Field<'a>,
    image: Field<'a>,
    banner_image: Field<'a>,
    attachments: Field<'a>,
    date_published: Field<'a>,
    date_modified: Field<'a>,
    author: Field<'a>,
    authors: Field<'a>,
    tags: Field<'a>,
    language: Field<'a>,
}

/// An author or an attachment.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Object<'a> {
    #[serde(borrow)]
    name: Field<'a>,
    url: Field<'a>,
    mime_type: Field<'a>,
}

pub fn parse(source: &str) -> anyhow::Result<Feed> {
    let feed: JsonFeed = serde_json::from_str(source).context("invalid JSON Feed")?;
    Ok(Feed {
        items: feed.items.ok_or_else(|| NotAFeed("it is JSON without `items`".into()))?,
        title: text(feed.title).map(Text::Plain),
        own_link: text(feed.feed_url),
        home_link: text(feed.home_page_url),
        author: author(feed.authors).or_else(|| author(feed.author)),
        language: text(feed.language),
        ..Feed::default()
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

impl From<JsonItem<'_>> for Item {
    fn from(item: JsonItem) -> Self {
        let attached_picture = || {
            let is_image =
                |file: &Object| text(file.mime_type).is_some_and(|kind| kind.starts_with("image/"));
            text(list(item.attachments).filter_map(object).find(is_image)?.url)
        };
        let picture = text(item.image).or_else(|| text(item.banner_image)).or_else(attached_picture);
        Self {
            picture: picture.and_then(|address| Picture::new(address, None, None)),
            guid: text(item.id),
            title: text(item.title).map(Text::Plain),
            summary: text(item.summary).map(Text::Plain),
            body: text(item.content_html)
                .map(Text::Html)
                .or_else(|| text(item.content_text).map(Text::Plain)),
            categories: list(item.tags).filter_map(text).map(Text::Plain).collect(),
            published: text(item.date_published),
            updated: text(item.date_modified),
            author: author(item.authors).or_else(|| author(item.author)),
            language: text(item.language),
            link: text(item.url).or_else(|| text(item.external_url)),
            ..Self::default()
        }
    }
}

/// A string that is not blank, or a number as it was written.
fn text(field: Field) -> Option<String> {
    /// Read as bytes, a string may hold the lone surrogate that cutting an emoji in two leaves.
    /// It is dropped.
    struct Characters;

    impl Visitor<'_> for Characters {
        type Value = String;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a string")
        }

        fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
            Ok(bytes.utf8_chunks().map(|chunk| chunk.valid()).collect())
        }
    }

    let value = field?;
    if value.get().starts_with(|first: char| first.is_ascii_digit() || first == '-') {
        return Some(value.get().into());
    }
    value.deserialize_bytes(Characters).ok().filter(|text| !text.trim().is_empty())
}

/// The values of a list, or a value that stands in place of the list.
fn list(field: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    field.into_iter().flat_map(|value| Vec::deserialize(value).unwrap_or_else(|_| vec![Some(value)]))
}

fn object(field: Field<'_>) -> Option<Object<'_>> {
    Object::deserialize(field?).ok()
}

fn author(field: Field) -> Option<Text> {
    list(field).find_map(|author| text(object(author).map_or(author, |author| author.name))).map(Text::Plain)
}
