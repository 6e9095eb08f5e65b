//! RSS 0.9 to 2.0 and Atom, read by `feed-rs` once they are mended.

use anyhow::Context;
use feed_rs::model::{self, FeedType, Link, Person};
use url::Url;

use super::item::{Feed, Item};
use super::mend::{Extras, mend};
use super::{check_count, dates};
use crate::feeds::text::Text;

pub fn parse(source: &str, address: Option<&Url>) -> anyhow::Result<Feed> {
    let parser = feed_rs::parser::Builder::new()
        .id_generator(|_, _, _| String::new())
        .timestamp_parser(dates::parse)
        .sanitize_content(false)
        .build();
    let parse = |xml: &str| parser.parse(xml.as_bytes()).context("invalid feed");

    let mut items = Vec::new();
    let (head, extras) = mend(source, address, |xml, extras| {
        let batch = parse(xml)?;
        let is_atom = batch.feed_type == FeedType::Atom;
        items.extend(
            batch.entries.into_iter().zip(extras).map(|(entry, extras)| item(entry, extras, is_atom)),
        );
        check_count(items.len())
    })?;
    let head = parse(&head)?;
    Ok(Feed {
        id: Some(head.id),
        title: head
            .title
            .map(|title| text(title, head.feed_type == FeedType::Atom))
            .or(extras.other_title.map(Text::Loose)),
        own_link: link(&head.links, "self"),
        home_link: link(&head.links, "alternate"),
        author: byline(head.authors),
        language: extras.language,
        items,
    })
}

fn item(entry: model::Entry, extras: Extras, is_atom: bool) -> Item {
    let label = |label| if is_atom { Text::Plain(label) } else { Text::Loose(label) };
    let mut categories = entry.categories.into_iter().map(|category| category.label.unwrap_or(category.term));
    let other_summary = extras.caption.or(extras.media_caption.filter(|_| entry.content.is_none()));
    Item {
        guid: Some(entry.id).filter(|id| !id.trim().is_empty()).or(extras.about),
        title: entry.title.map(|title| text(title, is_atom)).or(extras.other_title.map(Text::Loose)),
        summary: entry.summary.map(|summary| text(summary, is_atom)).or(other_summary.map(caption)),
        body: entry.content.and_then(|content| {
            Some(if content.content_type.subty() == "html" { Text::Html } else { Text::Plain }(content.body?))
        }),
        category: categories.find(|category| !category.trim().is_empty()).map(label),
        published: entry.published.or(entry.updated),
        author: byline(entry.authors),
        language: extras.language,
        link: link(&entry.links, "alternate").or(extras.other_link),
        picture: extras.picture.map(|(_, url)| url),
        base: extras.base,
    }
}

fn text(text: model::Text, is_atom: bool) -> Text {
    match (text.content_type.subty() == "html", is_atom) {
        (true, _) => Text::Html(text.content),
        (false, true) => Text::Plain(text.content),
        (false, false) => Text::Loose(text.content),
    }
}

/// Their vocabularies call captions plain text, and many hold HTML all the same.
fn caption(text: String) -> Text {
    if text.contains("</") { Text::Html(text) } else { Text::Plain(text) }
}

fn link(links: &[Link], relation: &str) -> Option<String> {
    let matches =
        |link: &&Link| link.rel.as_deref().unwrap_or("alternate") == relation && !link.href.is_empty();
    links.iter().find(matches).map(|link| link.href.clone())
}

fn byline(people: Vec<Person>) -> Option<Text> {
    let mut names: Vec<_> = people.into_iter().filter_map(|person| person.name).collect();
    names.dedup();
    (!names.is_empty()).then(|| Text::Loose(names.join(", ")))
}
