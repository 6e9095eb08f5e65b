//! A story's body as HTML that is safe to put in a page.

use std::borrow::Cow;
use std::collections::HashSet;

use ammonia::Builder;
use quick_xml::escape::{escape, partial_escape};
use url::Url;

use super::{html, line, rehearsal, web_url};
use crate::story::{Body, Story};

const SCHEMES: [&str; 4] = ["http", "https", "mailto", "tel"];

/// The body of `story`, sanitised. Links are absolute, images are lazy and the page keeps its only `h1`.
pub fn article_html(story: &Story) -> String {
    match &story.body {
        Body::Text(text) => paragraphs(text),
        Body::Html(source) if rehearsal::is_cheap(source) => {
            let link = story.link.as_deref().and_then(|link| Url::parse(link).ok());
            sanitise(source, html::base(source).and_then(|base| web_url(&base, link.as_ref())).or(link))
        }
        Body::Html(source) => paragraphs(&html::paragraphs(source)),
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
    let clean = Builder::default()
        .rm_tags(["area", "article", "map", "nav"])
        .add_tags(["tfoot"])
        .add_clean_content_tags(html::HIDDEN)
        // Its content is parsed as text, which would show as markup.
        .add_clean_content_tags(["noscript"])
        .add_generic_attributes(["dir"])
        .url_schemes(HashSet::from(SCHEMES))
        .attribute_filter(move |_, attribute, value| match attribute {
            "href" | "src" | "cite" => absolute(value, base.as_ref()).map(Cow::Owned),
            _ => Some(Cow::Borrowed(value)),
        })
        .link_rel(Some("noopener noreferrer nofollow"))
        .set_tag_attribute_value("img", "loading", "lazy")
        .clean(source)
        .to_string();
    // In sanitised HTML every other `<` is escaped, so these can only be tags.
    clean.replace("<h1", "<h2").replace("</h1>", "</h2>")
}

/// Writes every address out in full: a browser would take even `http:stats` as a path on this server.
fn absolute(address: &str, base: Option<&Url>) -> Option<String> {
    let url = Url::options().base_url(base).parse(address).ok()?;
    SCHEMES.contains(&url.scheme()).then(|| url.into())
}
