//! Turns a feed's text, plain or HTML, into the one-line fields and the safe body of a story.

mod article;
mod cost;
pub mod html;
pub mod pictures;
pub mod summary;

use std::ops::ControlFlow;

use quick_xml::escape::partial_escape;
use url::Url;

pub use article::{article_html, with_base};
use html::Piece;
pub use html::decode_entity;
pub use summary::SUMMARY_CHARS;

/// A headline is cut here, in characters.
const TITLE_CHARS: usize = 500;
pub const MAX_URL_BYTES: usize = 2_048;
const MAX_BASE_BYTES: usize = 512;

/// Text as a feed gave it.
#[derive(Debug)]
pub enum Text {
    Plain(String),
    Html(String),
    /// An RSS title or category, which publishers write both ways. Entities are decoded and elements that are
    /// closed count as markup, but the brackets in `Vec<T>` are text.
    Loose(String),
}

impl Text {
    pub fn source(&self) -> &str {
        let (Self::Plain(source) | Self::Html(source) | Self::Loose(source)) = self;
        source
    }

    /// Plain text on one line, of at most `max_chars` characters.
    pub fn line(&self, max_chars: usize) -> String {
        match self {
            Self::Html(source) if has_markup(source) => html::line(source, max_chars),
            Self::Loose(source) if has_markup(source) => html::line(&escape_lone_tags(source), max_chars),
            _ => line(self.source(), max_chars),
        }
    }

    /// The first paragraphs, each on one line, with at most `max_chars` characters in all.
    fn paragraphs(&self, max_chars: usize) -> Vec<String> {
        let (mut paragraphs, mut line) = (Vec::new(), Line::new(max_chars));
        let mut visit = |piece: Piece| {
            match piece {
                Piece::Text(text) => line.push(text),
                Piece::Break => paragraphs.extend(line.take()),
                Piece::Tag(_) => {}
            }
            line.wants_more()
        };
        match self {
            Self::Html(source) if has_markup(source) => html::read(source, visit),
            _ => {
                let piece = |text| if str::trim(text).is_empty() { Piece::Break } else { Piece::Text(text) };
                let _ = self.source().split_inclusive('\n').map(piece).try_for_each(&mut visit);
            }
        }
        paragraphs.extend(line.take());
        paragraphs
    }

    /// Like `line`. Publishing systems write `&#8217;` into plain titles too, and never mean it literally.
    pub fn headline(&self) -> String {
        match self {
            Self::Plain(source) if source.contains("&#") => {
                html::line(&partial_escape(source).replace("&amp;#", "&#"), TITLE_CHARS)
            }
            _ => self.line(TITLE_CHARS),
        }
    }
}

pub fn has_markup(source: &str) -> bool {
    source.contains('<') || source.contains('&')
}

/// Plain text on one line, of at most `max_chars` characters.
pub fn line(text: &str, max_chars: usize) -> String {
    let mut line = Line::new(max_chars);
    line.text.reserve_exact(text.len().min(max_chars));
    line.push(text);
    line.text
}

/// `address` as an absolute `http` or `https` URL.
pub fn web_url(address: &str, base: Option<&Url>) -> Option<Url> {
    if address.trim().is_empty() || address.len() > MAX_URL_BYTES {
        return None;
    }
    let url = Url::options().base_url(base.filter(|base| can_be_base(base))).parse(address).ok()?;
    (matches!(url.scheme(), "http" | "https") && url.as_str().len() <= MAX_URL_BYTES).then_some(url)
}

/// Every relative link repeats its base, so a long one would let a small feed fill the memory.
pub fn can_be_base(url: &Url) -> bool {
    url.as_str().len() <= MAX_BASE_BYTES
}

fn escape_lone_tags(source: &str) -> String {
    // Each bracket searches the whole text, so the text must be short.
    let source = line(source, 4 * TITLE_CHARS);
    let lower_case = source.to_ascii_lowercase();
    let mut pieces = source.split('<');
    let mut escaped = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let name = piece.trim_start_matches('/').split([' ', '/', '>']).next().unwrap_or_default();
        let name = name.to_ascii_lowercase();
        let is_tag = matches!(name.as_str(), "br" | "img") || lower_case.contains(&format!("</{name}>"));
        escaped.push_str(if is_tag { "<" } else { "&lt;" });
        escaped.push_str(piece);
    }
    escaped
}

/// Collects words with single spaces between them and no control characters, until it is full.
struct Line {
    text: String,
    room: usize,
    space_is_due: bool,
}

impl Line {
    fn new(max_chars: usize) -> Self {
        Self { text: String::new(), room: max_chars, space_is_due: false }
    }

    fn wants_more(&self) -> ControlFlow<()> {
        if self.room == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// The words so far, if there are any. The next line has the room that is left.
    fn take(&mut self) -> Option<String> {
        self.space_is_due = false;
        Some(std::mem::take(&mut self.text)).filter(|text| !text.is_empty())
    }

    fn push(&mut self, text: &str) {
        for character in text.chars() {
            if character.is_whitespace() {
                self.space_is_due = !self.text.is_empty();
            } else if !character.is_control() && character != '\u{feff}' {
                let needed = 1 + usize::from(self.space_is_due);
                if self.room < needed {
                    self.room = 0;
                    return;
                }
                if std::mem::take(&mut self.space_is_due) {
                    self.text.push(' ');
                }
                self.text.push(character);
                self.room -= needed;
            }
        }
    }
}

#[cfg(test)]
mod tests;
