//! RSS 0.9 to 2.0 and Atom, in one pass. Publishers mix the vocabularies, so each is read in all of them.

use std::sync::Arc;

use anyhow::ensure;
use foldhash::HashMap;
use quick_xml::events::BytesStart;
use url::Url;

use super::item::{Feed, Item};
use super::xml_reader::{XmlReader, attribute, attributes};
use super::{NotAFeed, check_count, dates};
use crate::text::pictures::Picture;
use crate::text::{Text, line, web_url};

/// The usual prefix of each namespace, by a part of its name that its common misspellings share.
const NAMESPACES: [(&str, &str); 12] = [
    ("w3.org/2005/Atom", "atom"),
    ("purl.org/atom/ns", "atom"),
    ("purl.org/dc/", "dc"),
    ("purl.org/rss/1.0/modules/content", "content"),
    ("purl.org/rss/1.0/modules/", "module"),
    ("purl.org/rss/1.0", ""),
    ("netscape.com/rdf/simple", ""),
    ("backend.userland.com/rss", ""),
    ("search.yahoo.com/mrss", "media"),
    ("net/rss_2.0/enc", "enc"),
    ("itunes.com/", "itunes"),
    ("w3.org/1999/02/22-rdf-syntax-ns", "rdf"),
];

pub fn parse(source: &str, address: Option<&Url>) -> anyhow::Result<Feed> {
    let mut reader = XmlReader::new(source);
    let root = reader.child(None)?.ok_or_else(|| NotAFeed("it has no elements".into()))?;
    let is_atom = match root.local_name().as_ref() {
        "feed" => true,
        "rss" | "RDF" => false,
        other => return Err(NotAFeed::with_root(other, source, address).into()),
    };
    let (prefixes, feed) = Default::default();
    let mut parser = Parser { reader, address, is_atom, prefixes, feed, foreign_item: None };
    let mut fields = Fields::default();
    parser.enter(&root, &mut fields.item);
    parser.fields(&root, &mut fields)?;
    if let Some(name) = parser.foreign_item {
        ensure!(
            !parser.feed.items.is_empty(),
            "its <{name}> elements are in neither RSS's nor Atom's namespace"
        );
    }

    let own_link = fields.own_link.take();
    let Item { guid, title, link, author, language, .. } = fields.into_item();
    let tidy = |link: String| Url::parse(&link).map_or(link, String::from);
    Ok(Feed {
        id: guid.filter(|_| is_atom),
        title,
        own_link: own_link.map(tidy),
        home_link: link.map(tidy),
        author: author.filter(|_| is_atom),
        language,
        ..parser.feed
    })
}

/// The fields of a feed or an item, as far as they have been read.
#[derive(Default)]
struct Fields {
    /// In the format's own vocabulary.
    item: Item,
    /// From other vocabularies, for what the item lacks.
    other: Item,
    authors: Vec<String>,
    own_link: Option<String>,
    /// An alternate that is not a web page, such as a PDF.
    file_link: Option<String>,
    /// A video's description, or only a photograph's credit.
    media_caption: Option<Text>,
}

impl Fields {
    fn into_item(self) -> Item {
        let Self { item, other, mut authors, file_link, media_caption, .. } = self;
        authors.dedup();
        Item {
            guid: item.guid.or(other.guid),
            title: item.title.or(other.title),
            summary: item.summary.or(other.summary).or(media_caption.filter(|_| item.body.is_none())),
            link: item.link.or(other.link).or(file_link),
            picture: item.picture.or(other.picture),
            author: (!authors.is_empty()).then(|| Text::Loose(authors.join(", "))),
            ..item
        }
    }
}

struct Parser<'a> {
    reader: XmlReader<'a>,
    address: Option<&'a Url>,
    is_atom: bool,
    /// From the document's prefixes to the usual ones.
    prefixes: HashMap<String, &'static str>,
    feed: Feed,
    /// The name of something like an item that was passed over.
    foreign_item: Option<String>,
}

impl Parser<'_> {
    fn fields(&mut self, parent: &BytesStart, fields: &mut Fields) -> anyhow::Result<()> {
        while let Some(element) = self.reader.child(Some(parent))? {
            self.learn_prefixes(&element);
            match self.name(&element) {
                ("", "item" | "entry") => self.item(&element, fields)?,
                ("", "channel") | ("media", "group") => {
                    self.enter(&element, &mut fields.item);
                    self.fields(&element, fields)?;
                }
                ("", "author") if self.is_atom => self.fields(&element, fields)?,
                ("atom", "author") => self.fields(&element, fields)?,
                ("media", "content" | "thumbnail") | ("itunes", "image") | ("" | "enc", "enclosure") => {
                    offer_picture(&element, &mut fields.item);
                    self.fields(&element, fields)?;
                }
                name => {
                    self.read_attributes(&element, name, fields)?;
                    self.read_text(&element, name, fields)?;
                }
            }
        }
        Ok(())
    }

    fn item(&mut self, element: &BytesStart, feed: &Fields) -> anyhow::Result<()> {
        let mut fields = Fields::default();
        fields.other.guid = attribute(element, "rdf:about");
        fields.item.base.clone_from(&feed.item.base);
        self.enter(element, &mut fields.item);
        self.fields(element, &mut fields)?;
        self.feed.items.push(fields.into_item());
        check_count(self.feed.items.len())
    }

    fn read_attributes(
        &mut self,
        element: &BytesStart,
        name: (&str, &str),
        fields: &mut Fields,
    ) -> anyhow::Result<()> {
        match name {
            ("" | "atom", "link") => {
                let Some(href) = attribute(element, "href") else { return Ok(()) };
                let own_base = self.base_set_by(element, &fields.item);
                let href = own_base.and_then(|base| web_url(&href, Some(&base))).map_or(href, String::from);
                let is_page = attribute(element, "type").is_none_or(|kind| kind.contains("html"));
                let link = match attribute(element, "rel").as_deref().unwrap_or("alternate") {
                    "alternate" if is_page => &mut fields.other.link,
                    "alternate" => &mut fields.file_link,
                    "self" => &mut fields.own_link,
                    "enclosure" => {
                        offer_picture(element, &mut fields.item);
                        return Ok(());
                    }
                    _ => return Ok(()),
                };
                link.get_or_insert(href);
            }
            ("" | "atom", "category") => {
                let label = attribute(element, "label").or_else(|| attribute(element, "term"));
                fields.item.categories.extend(label.map(Text::Plain));
            }
            (_, "deleted-entry") => {
                let when = attribute(element, "when").and_then(|when| dates::parse(&when));
                self.feed.tombstones.extend(attribute(element, "ref").map(|guid| (guid, when)));
                check_count(self.feed.tombstones.len())?;
            }
            (_, "item" | "entry" | "channel") => self.foreign_item = Some(line(element.name().0, 40)),
            _ => {}
        }
        Ok(())
    }

    fn read_text(
        &mut self,
        element: &BytesStart,
        name: (&str, &str),
        fields: &mut Fields,
    ) -> anyhow::Result<()> {
        let kind = attribute(element, "type").unwrap_or_default();
        let is_xhtml =
            kind.contains("xhtml") && attribute(element, "mode").is_none_or(|mode| mode != "escaped");
        let content = self.reader.content(element, is_xhtml)?;
        if content.text.is_empty() {
            return Ok(());
        }
        // Atom says which text is HTML. In RSS a description always is, and a title may be.
        let is_html = content.is_html || kind.contains("html") || name.1 == "encoded";
        let typed = if is_html || !self.is_atom { Text::Html } else { Text::Plain };
        let Fields { item, other, .. } = fields;
        let text = content.text;
        match name {
            ("", "title") => {
                fill(&mut item.title, if self.is_atom { typed(text) } else { Text::Loose(text) })
            }
            ("dc" | "media" | "itunes" | "atom", "title") => fill(&mut other.title, Text::Loose(text)),
            ("", "link") if attribute(element, "href").is_none() => fill(&mut item.link, text),
            ("", "guid" | "id") => item.guid = Some(text),
            ("" | "atom", "summary") | ("", "description") => {
                item.body_base = item.body_base.take().or_else(|| self.base_set_by(element, item));
                item.summary = Some(typed(text));
            }
            ("dc", "description") | ("itunes", "summary") => fill(&mut other.summary, caption(text)),
            ("media", "description") => fill(&mut fields.media_caption, caption(text)),
            ("" | "atom", "content") | ("" | "content", "encoded") if is_text(&kind) => {
                item.body_base = self.base_set_by(element, item);
                item.language = attribute(element, "xml:lang").or(item.language.take());
                item.body = Some(typed(text));
            }
            ("", "category") | ("dc", "subject") => item.categories.push(Text::Loose(text)),
            ("", "author" | "name") | ("atom", "name") | ("dc", "creator") => {
                fields.authors.extend(byline(&text))
            }
            ("" | "atom" | "dc", "pubDate" | "pubdate" | "published" | "issued") => {
                fill(&mut item.published, text)
            }
            ("" | "atom" | "dc", "updated" | "modified" | "date") => fill(&mut item.updated, text),
            ("" | "dc", "language") => item.language = Some(text),
            ("", "image") if text.starts_with("http") => other.picture = Picture::new(text, None, None),
            _ => {}
        }
        Ok(())
    }

    /// Takes up the prefixes, base and language that `element` sets for what it holds.
    fn enter(&mut self, element: &BytesStart, item: &mut Item) {
        self.learn_prefixes(element);
        item.base = self.base_set_by(element, item).or(item.base.take());
        item.language = attribute(element, "xml:lang").or(item.language.take());
    }

    fn base_set_by(&self, element: &BytesStart, item: &Item) -> Option<Arc<Url>> {
        web_url(&attribute(element, "xml:base")?, item.base.as_deref().or(self.address)).map(Arc::new)
    }

    fn learn_prefixes(&mut self, element: &BytesStart) {
        for (key, namespace) in attributes(element) {
            if let Some(prefix) = key.strip_prefix("xmlns:")
                && let Some((_, usual)) = NAMESPACES.iter().find(|(part, _)| namespace.contains(part))
            {
                self.prefixes.insert(prefix.into(), usual);
            }
        }
    }

    /// The usual prefix, which is empty for the format's own elements, and the local name.
    fn name<'e>(&self, element: &'e BytesStart) -> (&'e str, &'e str) {
        let name = element.name().0;
        let Some((prefix, local)) = name.split_once(':') else { return ("", name) };
        match self.prefixes.get(prefix).copied().unwrap_or(prefix) {
            "atom" if self.is_atom => ("", local),
            prefix => (prefix, local),
        }
    }
}

fn fill<T>(field: &mut Option<T>, value: T) {
    field.get_or_insert(value);
}

fn is_text(kind: &str) -> bool {
    kind.is_empty() || kind.starts_with("text") || kind.contains("html")
}

/// Their vocabularies call captions plain text, and many hold HTML all the same.
fn caption(text: String) -> Text {
    if text.contains("</") { Text::Html(text) } else { Text::Plain(text) }
}

/// Keeps the widest picture.
fn offer_picture(element: &BytesStart, item: &mut Item) {
    let get = |key| attribute(element, key);
    let Some(address) = ["url", "href", "resource", "rdf:resource"].into_iter().find_map(get) else { return };
    let is_image = [get("medium"), get("type")]
        .into_iter()
        .flatten()
        .next()
        .is_none_or(|kind| kind.starts_with("image"));
    let picture =
        Picture::new(address, get("width").as_deref(), get("height").as_deref()).filter(|_| is_image);
    let is_thumbnail = element.local_name().as_ref() == "thumbnail";
    if let Some(picture) = picture.map(|picture| Picture { is_thumbnail, ..picture })
        && item.picture.as_ref().is_none_or(|widest| picture.presumed_width() > widest.presumed_width())
    {
        item.picture = Some(picture);
    }
}

/// `jo@example.com (Jo March)` gives `Jo March`: an address is no byline.
fn byline(author: &str) -> Option<String> {
    // Some RSS holds Atom's form of a person.
    let inner = author.split_once("<name>").and_then(|(_, rest)| rest.split_once("</name>"));
    let author = inner.map_or(author, |(name, _)| name);
    if !author.contains('@') {
        return Some(author.into());
    }
    let words = author.split([' ', '\n', '\t', '(', ')', '（', '）']);
    let name: Vec<_> = words.filter(|word| !word.is_empty() && !word.contains('@')).collect();
    (!name.is_empty()).then(|| name.join(" "))
}
