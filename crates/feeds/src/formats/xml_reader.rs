//! Reads XML the way feeds are written: with bare ampersands, HTML's entities and unescaped markup.

use std::borrow::Cow;

use anyhow::{anyhow, bail, ensure};
use foldhash::HashMap;
use quick_xml::Reader;
use quick_xml::escape::{partial_escape, resolve_xml_entity, unescape};
use quick_xml::events::{BytesRef, BytesStart, Event};

use crate::text::{decode_entity, line};

const MAX_DEPTH: usize = 256;
/// How much text a document's own entities may add to it in all.
const MAX_EXPANDED_BYTES: usize = 1 << 20;

pub struct XmlReader<'a> {
    source: &'a str,
    reader: Reader<&'a [u8]>,
    /// The document's own entities. One that refers to a file or to another entity has no text.
    entities: HashMap<String, Option<String>>,
    expanded_bytes: usize,
    depth: usize,
    /// The element just opened was written `<like/>` this.
    is_empty: bool,
    /// Kept between calls for its capacity.
    html: String,
}

/// What an element holds.
pub struct Content {
    pub text: String,
    /// It held elements, so `text` is HTML whatever the field's type.
    pub is_html: bool,
}

impl<'a> XmlReader<'a> {
    pub fn new(source: &'a str) -> Self {
        let mut reader = Reader::from_str(source);
        let config = reader.config_mut();
        config.allow_dangling_amp = true;
        config.allow_unmatched_ends = true;
        config.check_end_names = false;
        let (entities, html) = Default::default();
        Self { source, reader, entities, expanded_bytes: 0, depth: 0, is_empty: false, html }
    }

    /// Opens the next child of `parent`, or the root. Pass each child to this, or to `content`, in turn.
    pub fn child(&mut self, parent: Option<&BytesStart>) -> anyhow::Result<Option<BytesStart<'a>>> {
        while !std::mem::take(&mut self.is_empty) {
            match self.event()? {
                Event::Start(child) => return self.descend().map(|()| Some(child)),
                Event::Empty(child) => {
                    self.is_empty = true;
                    return self.descend().map(|()| Some(child));
                }
                Event::End(end) if parent.is_some_and(|parent| parent.name() == end.name()) => break,
                Event::DocType(doctype) => self.declare_entities(&doctype),
                Event::Eof => return parent.map_or(Ok(None), |parent| Err(never_closed(parent))),
                _ => {}
            }
        }
        self.depth -= 1;
        Ok(None)
    }

    /// Reads to the end of `element`. In XHTML, and among elements, the text stays escaped.
    pub fn content(&mut self, element: &BytesStart, is_xhtml: bool) -> anyhow::Result<Content> {
        // Which of the two is wanted is only known at the end.
        let (mut text, mut html) = (String::new(), std::mem::take(&mut self.html));
        let (outer_depth, mut namesakes, mut has_elements) = (self.depth - 1, 0, false);
        html.clear();
        while !std::mem::take(&mut self.is_empty) {
            let (piece, needs_escaping) = match self.event()? {
                Event::Text(piece) => (piece.xml10_content(), false),
                Event::CData(piece) => (piece.xml10_content(), is_xhtml),
                Event::GeneralRef(name) => (self.entity(&name)?, true),
                Event::Start(tag) => {
                    namesakes += usize::from(tag.name() == element.name());
                    has_elements = true;
                    html.extend(["<", tag.local_name().as_ref(), tag.attributes_raw(), ">"]);
                    if !matches!(tag.local_name().as_ref(), "br" | "img" | "p" | "li") {
                        self.descend()?;
                    }
                    continue;
                }
                Event::Empty(tag) => {
                    has_elements = true;
                    let name = tag.local_name();
                    html.extend(["<", name.as_ref(), tag.attributes_raw(), ">"]);
                    if name.as_ref() != "br" {
                        html.extend(["</", name.as_ref(), ">"]);
                    }
                    continue;
                }
                Event::End(tag) if tag.name() == element.name() && namesakes == 0 => break,
                Event::End(tag) => {
                    namesakes -= usize::from(tag.name() == element.name());
                    self.depth = outer_depth.max(self.depth.saturating_sub(1));
                    html.extend(["</", tag.local_name().as_ref(), ">"]);
                    continue;
                }
                Event::Eof => return Err(never_closed(element)),
                _ => continue,
            };
            text.push_str(&piece);
            html.push_str(&if needs_escaping { partial_escape(piece) } else { piece });
        }
        let is_html = is_xhtml || has_elements;
        let text = if is_html { &html } else { &text }.trim().to_owned();
        (self.depth, self.html) = (outer_depth, html);
        Ok(Content { text, is_html })
    }

    fn event(&mut self) -> anyhow::Result<Event<'a>> {
        self.reader.read_event().map_err(|error| {
            let before = self.source.bytes().take(self.reader.error_position() as usize);
            anyhow!("invalid XML at line {}: {error}", 1 + before.filter(|byte| *byte == b'\n').count())
        })
    }

    fn descend(&mut self) -> anyhow::Result<()> {
        self.depth += 1;
        ensure!(self.depth <= MAX_DEPTH, "its elements are nested more than {MAX_DEPTH} deep");
        Ok(())
    }

    fn declare_entities(&mut self, doctype: &str) {
        for declaration in doctype.split("<!ENTITY").skip(1) {
            let Some((name, rest)) = declaration.trim_start().split_once(char::is_whitespace) else {
                continue;
            };
            let rest = rest.trim_start();
            let quoted =
                ['"', '\''].into_iter().find_map(|quote| rest.strip_prefix(quote)?.split_once(quote));
            let text = quoted.and_then(|(text, _)| unescape(text).ok()).map(Cow::into_owned);
            self.entities.insert(name.into(), text);
        }
    }

    fn entity(&mut self, name: &str) -> anyhow::Result<Cow<'static, str>> {
        if let Some(text) = resolve_xml_entity(name) {
            return Ok(text.into());
        }
        // Some feeds write all their text as numbers. HTML takes those of control codes for Windows-1252.
        if let Ok(Some(character)) = BytesRef::new(name).resolve_char_ref()
            && !character.is_control()
        {
            return Ok(character.to_string().into());
        }
        match self.entities.get(name) {
            Some(Some(text)) => {
                self.expanded_bytes += text.len();
                ensure!(self.expanded_bytes <= MAX_EXPANDED_BYTES, "its entities expand to more than 1 MiB");
                Ok(text.clone().into())
            }
            Some(None) => bail!("its entity &{}; refers to a file or to other entities", line(name, 40)),
            None if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#') => {
                Ok(decode_entity(name).into())
            }
            // A bare ampersand, with a semicolon somewhere after it.
            None => Ok(format!("&{name};").into()),
        }
    }
}

/// The attributes of `element`, quoted or not.
pub fn attributes<'a>(element: &'a BytesStart) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
    let mut attributes = element.html_attributes();
    attributes.with_checks(false);
    attributes.flatten().map(|attribute| (attribute.key.0, attribute.value))
}

pub fn attribute(element: &BytesStart, name: &str) -> Option<String> {
    let (_, value) = attributes(element).find(|(key, _)| *key == name)?;
    Some(unescape(&value).unwrap_or(Cow::Borrowed(&value)).trim().to_owned())
        .filter(|value| !value.is_empty())
}

fn never_closed(element: &BytesStart) -> anyhow::Error {
    anyhow!("invalid XML: it ends before <{}> is closed", line(element.name().0, 40))
}
