//! A story's body as HTML that is safe to put in a page.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::ControlFlow;

use ammonia::Builder;
use html5ever::tokenizer::{StartTag, Tag};
use quick_xml::escape::{escape, partial_escape};
use url::Url;

use super::html::{self, Piece, attribute};
use super::{cost, line, pictures, web_url};
use crate::{Body, Story};

const SCHEMES: [&str; 4] = ["http", "https", "mailto", "tel"];
const LINK_RELATION: &str = "noopener noreferrer nofollow";
/// Each relative address grows by its base, so a flattened article keeps only so many links and pictures.
const MAX_ADDRESSES: usize = 100_000;

/// The body of `story`, sanitised. Links are absolute, images are lazy and the page keeps its only `h1`.
pub fn article_html(story: &Story) -> String {
    match &story.body {
        Body::Text(text) => paragraphs(text),
        Body::Html(source) => {
            let link = story.link.as_deref().and_then(|link| Url::parse(link).ok());
            let base = html::base(source).and_then(|base| web_url(&base, link.as_ref())).or(link);
            if cost::is_cheap(source) { sanitise(source, base) } else { flatten(source, base.as_ref()) }
        }
    }
}

/// Makes the relative links in `html` resolve against `base`, in place of the story's link.
pub fn with_base(html: &str, base: &Url) -> String {
    format!("<base href=\"{}\">{html}", escape(base.as_str()))
}

fn paragraphs(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(|text| line(text, usize::MAX)).collect();
    let paragraphs = lines.split(String::is_empty).filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| format!("<p>{}</p>", partial_escape(lines.join(" ")))).collect()
}

fn sanitise(source: &str, base: Option<Url>) -> String {
    let link_base = base.clone();
    let clean = Builder::default()
        .rm_tags(["area", "article", "map", "nav"])
        .add_tags(["tfoot"])
        .add_clean_content_tags(html::HIDDEN)
        .add_generic_attributes(["dir"])
        .add_tag_attributes("img", pictures::source_attributes())
        .url_schemes(HashSet::from(SCHEMES))
        .attribute_filter(move |_, attribute, value| match attribute {
            "href" | "cite" => absolute(value, link_base.as_ref()).map(Cow::Owned),
            _ => Some(Cow::Borrowed(value)),
        })
        .link_rel(Some(LINK_RELATION))
        .clean(source)
        .to_string();
    // In sanitised HTML every other `<` and `>` is escaped, so these can only be tags.
    let clean = clean.replace("<h1", "<h2").replace("</h1>", "</h2>");
    // The sanitiser sees one attribute at a time, and it takes them all to tell what an image shows.
    let mut pieces = clean.split("<img");
    let mut article = pieces.next().unwrap_or_default().to_owned();
    for (attributes, after) in pieces.filter_map(|piece| piece.split_once('>')) {
        article += &rewrite_image(&format!("<img{attributes}>"), base.as_ref());
        article += after;
    }
    article
}

fn rewrite_image(source: &str, base: Option<&Url>) -> String {
    let mut markup = String::new();
    html::read(source, |piece| {
        if let Piece::Tag(tag) = piece {
            markup.extend(image(tag, base));
        }
        ControlFlow::Break(())
    });
    markup
}

/// Only the paragraphs, links and pictures of HTML that is too costly to sanitise. This builds no tree.
fn flatten(source: &str, base: Option<&Url>) -> String {
    let (mut article, mut paragraph) = (String::new(), String::new());
    let (mut link_end, mut addresses) = ("", 0);
    let mut visit = |piece: Piece| {
        let ends_link = match piece {
            Piece::Tag(tag) => &*tag.name == "a",
            Piece::Break => true,
            Piece::Text(_) => false,
        };
        if ends_link {
            paragraph += std::mem::take(&mut link_end);
        }
        match piece {
            Piece::Text(text) => paragraph += &partial_escape(text),
            Piece::Break if paragraph.trim().is_empty() => paragraph.clear(),
            Piece::Break => article.extend(["<p>", std::mem::take(&mut paragraph).trim(), "</p>"]),
            Piece::Tag(tag) if tag.kind != StartTag || addresses == MAX_ADDRESSES => {}
            Piece::Tag(tag) => {
                let link = link(tag, base).inspect(|_| link_end = "</a>");
                paragraph.extend(link.or_else(|| image(tag, base)).inspect(|_| addresses += 1));
            }
        }
        ControlFlow::Continue(())
    };
    html::read(source, &mut visit);
    let _ = visit(Piece::Break);
    article
}

fn link(tag: &Tag, base: Option<&Url>) -> Option<String> {
    let address = absolute(attribute(tag, "href").filter(|_| &*tag.name == "a")?, base)?;
    Some(format!(r#"<a href="{}" rel="{LINK_RELATION}">"#, escape(address)))
}

/// Nothing, for a tracking pixel or an image with no address.
fn image(tag: &Tag, base: Option<&Url>) -> Option<String> {
    let address = absolute(pictures::source(tag).filter(|_| &*tag.name == "img")?, base)?;
    let mut markup = format!(r#"<img src="{}""#, escape(address));
    for name in ["alt", "title", "width", "height"] {
        markup.extend(attribute(tag, name).map(|value| format!(r#" {name}="{}""#, escape(value))));
    }
    Some(markup + r#" loading="lazy">"#)
}

/// Writes every address out in full: a browser would take even `http:stats` as a path on this server.
fn absolute(address: &str, base: Option<&Url>) -> Option<String> {
    let url = Url::options().base_url(base).parse(address).ok()?;
    SCHEMES.contains(&url.scheme()).then(|| url.into())
}
