//! Reads what it needs from HTML with the tokeniser alone: it builds no tree, and stops once it has enough.

use std::cell::{Cell, RefCell};
use std::ops::ControlFlow;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{
    BufferQueue, StartTag, Tag, Token, TokenSink, TokenSinkResult, Tokenizer, TokenizerOpts,
};

use super::Line;

/// Elements whose content is not for reading.
pub const HIDDEN: [&str; 10] = [
    "script", "style", "iframe", "noembed", "noframes", "noscript", "title", "textarea", "select", "template",
];

/// How much HTML the tokeniser is given between checks of whether to stop.
const STEP_BYTES: usize = 512;
/// The tokeniser compares each attribute of a tag with all before it, so a scan gives up on a tag this long.
pub const MAX_TAG_SEPARATORS: usize = 16_384;

/// What a reader meets in HTML.
pub enum Piece<'a> {
    Text(&'a str),
    /// A block starts or ends, or a line is broken.
    Break,
    /// Any other tag.
    Tag(&'a Tag),
}

/// The start of the text, on one line.
pub fn line(html: &str, max_chars: usize) -> String {
    let mut line = Line::new(max_chars);
    read(html, |piece| {
        match piece {
            Piece::Text(text) => line.push(text),
            Piece::Break => line.push(" "),
            Piece::Tag(_) => {}
        }
        line.wants_more()
    });
    line.text
}

/// What `&name;` stands for in HTML. An unknown name stays as it was written.
pub fn decode_entity(name: &str) -> String {
    let mut decoded = String::new();
    read(&format!("&{name};"), |piece| {
        if let Piece::Text(text) = piece {
            decoded.push_str(text);
        }
        ControlFlow::Continue(())
    });
    decoded
}

/// The address in a `<base>` that opens the text.
pub fn base(html: &str) -> Option<String> {
    let mut base = None;
    scan(html, |token| {
        if let Token::TagToken(tag) = token
            && &*tag.name == "base"
        {
            base = attribute(tag, "href").map(str::to_owned);
        }
        ControlFlow::Break(())
    });
    base
}

pub fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs.iter().find(|attribute| &*attribute.name.local == name).map(|attribute| attribute.value.trim())
}

/// Visits what is for reading, until told to stop.
pub fn read(html: &str, mut visit: impl FnMut(Piece) -> ControlFlow<()>) {
    let mut is_hidden = false;
    scan(html, |token| match token {
        Token::CharacterTokens(text) if !is_hidden => visit(Piece::Text(text)),
        Token::TagToken(tag) => {
            is_hidden = hides_content(tag);
            visit(if breaks_line(&tag.name) { Piece::Break } else { Piece::Tag(tag) })
        }
        _ => ControlFlow::Continue(()),
    });
}

fn breaks_line(name: &str) -> bool {
    matches!(name, "br" | "hr" | "p" | "pre" | "blockquote" | "center" | "div" | "figure" | "figcaption")
        || matches!(name, "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "header" | "footer")
        || matches!(name, "article" | "aside" | "section" | "ol" | "ul" | "li" | "dt" | "dd" | "td" | "th")
}

fn hides_content(tag: &Tag) -> bool {
    tag.kind == StartTag && !tag.self_closing && HIDDEN.contains(&&*tag.name)
}

/// Short pieces of `html`, each with the number of its characters that could end an attribute.
pub fn steps(mut html: &str) -> impl Iterator<Item = (&str, usize)> {
    std::iter::from_fn(move || {
        let step;
        (step, html) = html.split_at(html.ceil_char_boundary(STEP_BYTES));
        let separators = step.bytes().filter(|byte| *byte <= b' ' || b"/\"'".contains(byte)).count();
        (!step.is_empty()).then_some((step, separators))
    })
}

/// Visits tokens until told to stop.
pub fn scan(html: &str, visit: impl FnMut(&Token) -> ControlFlow<()>) {
    let sink = Sink { visit: RefCell::new(visit), stopped: Cell::new(false), separators: Cell::new(0) };
    let tokeniser = Tokenizer::new(sink, TokenizerOpts::default());
    let (sink, input) = (&tokeniser.sink, BufferQueue::default());
    for (step, separators) in steps(html) {
        sink.separators.set(sink.separators.get() + separators);
        input.push_back(step.into());
        // The sink never pauses the tokeniser, so this consumes the whole step.
        let _ = tokeniser.feed(&input);
        if sink.stopped.get() || sink.separators.get() > MAX_TAG_SEPARATORS {
            return;
        }
    }
    tokeniser.end();
}

struct Sink<F> {
    visit: RefCell<F>,
    stopped: Cell<bool>,
    /// How many characters that could end an attribute have passed since the last token.
    separators: Cell<usize>,
}

impl<F: FnMut(&Token) -> ControlFlow<()>> TokenSink for Sink<F> {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        if self.stopped.get() || matches!(token, Token::ParseError(_)) {
            return TokenSinkResult::Continue;
        }
        self.separators.set(0);
        self.stopped.set(self.visit.borrow_mut()(&token).is_break());
        match token {
            Token::TagToken(tag) if hides_content(&tag) => TokenSinkResult::RawData(RawKind::Rawtext),
            _ => TokenSinkResult::Continue,
        }
    }
}
