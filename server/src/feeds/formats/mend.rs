//! Rewrites a feed as the strict RSS 2.0 or Atom 1.0 that `feed-rs` reads without loss.
//!
//! `feed-rs` refuses a whole document for one bare ampersand or unknown type, skips the older dialects' names,
//! and takes kilobytes for each item. So it is given small, clean batches that hold only the fields we use.

use std::sync::Arc;

use foldhash::HashMap;
use quick_xml::escape::{escape, minimal_escape};
use quick_xml::events::BytesStart;
use url::Url;

use super::NotAFeed;
use super::xml_reader::{XmlReader, attribute, attributes};
use crate::feeds::text::{line, web_url};

const BATCH_ITEMS: usize = 200;

const ATOM: [&str; 2] = ["<feed>", "</feed>"];
const RSS: [&str; 2] = [
    r#"<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel>"#,
    "</channel></rss>",
];

/// The usual prefix of each namespace, by a part of its name that its common misspellings share.
const NAMESPACES: [(&str, &str); 8] = [
    ("w3.org/2005/Atom", "atom"),
    ("purl.org/atom/ns", "atom"),
    ("purl.org/dc/", "dc"),
    ("purl.org/rss/1.0/modules/content", "content"),
    ("search.yahoo.com/mrss", "media"),
    ("net/rss_2.0/enc", "enc"),
    ("itunes.com/", "itunes"),
    ("w3.org/1999/02/22-rdf-syntax-ns", "rdf"),
];

/// What an item says that `feed-rs` would drop.
#[derive(Default)]
pub struct Extras {
    /// RSS 1.0's name for a guid.
    pub about: Option<String>,
    pub base: Option<Arc<Url>>,
    pub language: Option<String>,
    /// The widest picture, and its width.
    pub picture: Option<(u32, String)>,
    /// An episode's or a paper's description.
    pub caption: Option<String>,
    /// A video's description, or only a photograph's credit.
    pub media_caption: Option<String>,
    /// From other vocabularies, for an item with none in its own.
    pub other_title: Option<String>,
    pub other_link: Option<String>,
}

/// Calls `read` with each batch of items as a document of its own. Returns one more document, with the
/// feed's own fields, and the rest of what the feed says of itself.
pub fn mend(
    source: &str,
    address: Option<&Url>,
    read: impl FnMut(&str, Vec<Extras>) -> anyhow::Result<()>,
) -> anyhow::Result<(String, Extras)> {
    let mut reader = XmlReader::new(source);
    let root = reader.child(None)?.ok_or_else(|| NotAFeed("it has no elements".into()))?;
    let is_atom = match root.local_name().as_ref() {
        "feed" => true,
        "rss" | "RDF" => false,
        other => return Err(NotAFeed(format!("its root element is <{}>", line(other, 40))).into()),
    };
    let [open, close] = if is_atom { ATOM } else { RSS };
    let (prefixes, batch, extras) = (HashMap::default(), String::new(), Vec::new());
    let mut mender = Mender { reader, address, is_atom, prefixes, batch, extras, read };
    let (mut head, mut feed) = (String::new(), Extras::default());
    mender.enter(&root, &mut feed);
    mender.fields(&root, &mut head, &mut feed)?;
    mender.flush()?;
    Ok(([open, &head, close].concat(), feed))
}

struct Mender<'a, F> {
    reader: XmlReader<'a>,
    address: Option<&'a Url>,
    is_atom: bool,
    /// From the document's prefixes to the usual ones.
    prefixes: HashMap<String, &'static str>,
    batch: String,
    extras: Vec<Extras>,
    read: F,
}

impl<F: FnMut(&str, Vec<Extras>) -> anyhow::Result<()>> Mender<'_, F> {
    /// Writes the fields of a feed or an item to `out`.
    fn fields(&mut self, parent: &BytesStart, out: &mut String, extras: &mut Extras) -> anyhow::Result<()> {
        while let Some(element) = self.reader.child(Some(parent))? {
            self.learn_prefixes(&element);
            match self.name(&element) {
                ("", "item" | "entry") => self.item(&element, extras)?,
                ("", "channel") | ("media", "group") => {
                    self.enter(&element, extras);
                    self.fields(&element, out, extras)?;
                }
                ("", "author") if self.is_atom => self.fields(&element, out, extras)?,
                ("atom", "author") => self.fields(&element, out, extras)?,
                ("media", "content" | "thumbnail") | ("itunes", "image") | ("" | "enc", "enclosure") => {
                    offer_picture(&element, extras);
                    self.fields(&element, &mut String::new(), extras)?;
                }
                name => self.field(&element, name, out, extras)?,
            }
        }
        Ok(())
    }

    fn item(&mut self, element: &BytesStart, feed: &Extras) -> anyhow::Result<()> {
        let about = attribute(element, "rdf:about");
        let (mut fields, mut extras) =
            (String::new(), Extras { about, base: feed.base.clone(), ..Extras::default() });
        self.enter(element, &mut extras);
        self.fields(element, &mut fields, &mut extras)?;
        let name = if self.is_atom { "entry" } else { "item" };
        self.batch.extend(["<", name, ">", &fields, "</", name, ">"]);
        self.extras.push(extras);
        if self.extras.len() == BATCH_ITEMS { self.flush() } else { Ok(()) }
    }

    fn field(
        &mut self,
        element: &BytesStart,
        name: (&str, &str),
        out: &mut String,
        extras: &mut Extras,
    ) -> anyhow::Result<()> {
        let kind = attribute(element, "type").unwrap_or_default();
        let is_escaped = attribute(element, "mode").is_some_and(|mode| mode == "escaped");
        let content = self.reader.content(element, kind.contains("xhtml") && !is_escaped)?;
        let text = content.text.trim();
        let is_atom = self.is_atom;
        let either = |atom, rss| if is_atom { atom } else { rss };
        let name = match name {
            ("" | "atom", "link") if attribute(element, "href").is_some() => {
                if attribute(element, "rel").is_some_and(|relation| relation == "enclosure") {
                    offer_picture(element, extras);
                }
                write_empty(out, either("link", "atom:link"), element, ["href", "rel"]);
                if attribute(element, "rel").is_none_or(|relation| relation == "alternate") {
                    extras.other_link = extras.other_link.take().or_else(|| attribute(element, "href"));
                }
                return Ok(());
            }
            ("", "category") if self.is_atom => {
                write_empty(out, "category", element, ["term", "label"]);
                return Ok(());
            }
            _ if text.is_empty() => return Ok(()),
            ("", "author" | "name") | ("atom", "name") | ("dc", "creator") => {
                let [open, close] = if self.is_atom { ["<name>", "</name>"] } else { ["", ""] };
                // Some RSS holds Atom's form of a person.
                let inner = text.split_once("<name>").and_then(|(_, rest)| rest.split_once("</name>"));
                if let Some(name) = without_address(inner.map_or(text, |(name, _)| name)) {
                    out.extend(["<author>", open, &minimal_escape(name), close, "</author>"]);
                }
                return Ok(());
            }
            ("dc" | "media" | "itunes" | "atom", "title") => {
                extras.other_title.get_or_insert_with(|| text.into());
                return Ok(());
            }
            ("", "image") if text.starts_with("http") => {
                extras.picture.get_or_insert_with(|| (0, text.into()));
                return Ok(());
            }
            ("media", "description") => {
                extras.media_caption.get_or_insert_with(|| text.into());
                return Ok(());
            }
            ("dc", "description") | ("itunes", "summary") => {
                extras.caption.get_or_insert_with(|| text.into());
                return Ok(());
            }
            ("" | "dc", "language") => {
                extras.language = Some(text.into());
                return Ok(());
            }
            ("", name @ ("title" | "link" | "category")) => name,
            ("dc", "subject") if !self.is_atom => "category",
            ("", "guid" | "id") => either("id", "guid"),
            ("" | "atom", "summary") | ("", "description") => either("summary", "description"),
            ("" | "atom", "content") | ("" | "content", "encoded") if is_text(&kind) => {
                self.enter(element, extras);
                either("content", "content:encoded")
            }
            ("" | "atom" | "dc", "pubDate" | "pubdate" | "published" | "issued") => {
                either("published", "pubDate")
            }
            ("" | "atom" | "dc", "updated" | "modified" | "date") => "updated",
            _ => return Ok(()),
        };
        let is_html =
            content.has_elements || kind.contains("html") || element.local_name().as_ref() == "encoded";
        let kind = if self.is_atom && is_html { r#" type="html""# } else { "" };
        out.extend(["<", name, kind, ">", &minimal_escape(text), "</", name, ">"]);
        Ok(())
    }

    /// Takes up the prefixes, base and language that `element` sets for what it holds.
    fn enter(&mut self, element: &BytesStart, extras: &mut Extras) {
        self.learn_prefixes(element);
        let outer = extras.base.as_deref().or(self.address);
        if let Some(base) = attribute(element, "xml:base").and_then(|base| web_url(&base, outer)) {
            extras.base = Some(Arc::new(base));
        }
        extras.language = attribute(element, "xml:lang").or(extras.language.take());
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

    fn flush(&mut self) -> anyhow::Result<()> {
        let [open, close] = if self.is_atom { ATOM } else { RSS };
        let document = [open, &self.batch, close].concat();
        self.batch.clear();
        (self.read)(&document, std::mem::take(&mut self.extras))
    }
}

fn write_empty(out: &mut String, name: &str, element: &BytesStart, keys: [&str; 2]) {
    out.extend(["<", name]);
    for key in keys {
        if let Some(value) = attribute(element, key) {
            out.extend([" ", key, "=\"", &escape(value), "\""]);
        }
    }
    out.push_str("/>");
}

fn is_text(kind: &str) -> bool {
    kind.is_empty() || kind.starts_with("text") || kind.contains("html")
}

fn offer_picture(element: &BytesStart, extras: &mut Extras) {
    let keys = ["url", "href", "resource", "rdf:resource"];
    let Some(url) = keys.into_iter().find_map(|key| attribute(element, key)) else { return };
    let is_image = match attribute(element, "medium").or_else(|| attribute(element, "type")) {
        Some(kind) => kind.starts_with("image"),
        None => {
            let path = url.split('?').next().unwrap_or_default().to_ascii_lowercase();
            ![".mp3", ".m4a", ".ogg", ".mp4", ".m4v", ".mov", ".webm", ".m3u8", ".pdf"]
                .iter()
                .any(|extension| path.ends_with(extension))
        }
    };
    // Without a width, a thumbnail is presumably small and anything else is not.
    let presumed = if element.local_name().as_ref() == "thumbnail" { 100 } else { 600 };
    let width = attribute(element, "width").and_then(|width| width.parse().ok()).unwrap_or(presumed);
    if is_image && extras.picture.as_ref().is_none_or(|(widest, _)| width > *widest) {
        extras.picture = Some((width, url));
    }
}

/// `jo@example.com (Jo March)` gives `Jo March`. An address is no byline, and `feed-rs` panics on one that
/// touches a character outside ASCII.
fn without_address(author: &str) -> Option<String> {
    if !author.contains('@') {
        return Some(author.into());
    }
    let words = author.split([' ', '\n', '\t', '(', ')', '（', '）']);
    let name: Vec<_> = words.filter(|word| !word.is_empty() && !word.contains('@')).collect();
    (!name.is_empty()).then(|| name.join(" "))
}
