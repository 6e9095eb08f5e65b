//! A headline card. It is a string, not a component, so that a page of results is one write to the DOM.

use std::borrow::Cow;

use html_escape::encode_double_quoted_attribute_to_string as escape;

use crate::search::Query;

/// The longest summary, in characters.
pub const SUMMARY_CHARS: usize = 300;
pub const SELECTOR: &str = "[data-article-id]";
pub const ID_ATTRIBUTE: &str = "data-article-id";

/// Every field is plain text, and all but the id may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Card<'a> {
    pub id: Cow<'a, str>,
    pub title: Cow<'a, str>,
    pub summary: Cow<'a, str>,
    pub section: Cow<'a, str>,
    pub date: Cow<'a, str>,
    pub language: Cow<'a, str>,
}

#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub url: &'a str,
    /// It is the first thing on the page, so it loads at once.
    pub leads: bool,
}

impl Card<'_> {
    /// Appends the card's HTML, with the words of `query` marked.
    pub fn write(&self, picture: Option<Picture>, query: &Query, html: &mut String) {
        write_between(html, "<article class=\"card\" dir=\"auto\" data-article-id=\"", &self.id, "\"");
        if !self.language.is_empty() {
            write_between(html, " lang=\"", &self.language, "\"");
        }
        write_between(html, "><a href=\"/a/", &self.id, "\">");
        if let Some(Picture { url, leads }) = picture {
            let end = if leads { "\" fetchpriority=\"high\">" } else { "\" loading=\"lazy\">" };
            write_between(html, "<img alt=\"\" src=\"", url, end);
        }
        html.push_str("<h3>");
        write_marked(html, &self.title, query);
        html.push_str("</h3></a><p>");
        write_marked(html, &self.summary, query);
        html.push_str(cut_mark(&self.summary));
        let separator = if self.section.is_empty() || self.date.is_empty() { "" } else { " · " };
        write_between(html, "</p><small>", &self.section, separator);
        // Isolated, or a right-to-left card would put the day after the year.
        write_between(html, "<bdi>", &self.date, "</bdi></small></article>");
    }
}

/// An ellipsis for a summary that was cut, which may have lost a space at its end too.
pub fn cut_mark(summary: &str) -> &'static str {
    let is_cut = summary.len() + 1 >= SUMMARY_CHARS && summary.chars().nth(SUMMARY_CHARS - 2).is_some();
    if is_cut && !summary.ends_with('…') { "…" } else { "" }
}

fn write_between(html: &mut String, before: &str, text: &str, after: &str) {
    html.push_str(before);
    escape(text, html);
    html.push_str(after);
}

fn write_marked(html: &mut String, text: &str, query: &Query) {
    query.split(text, &mut |piece, is_match| {
        let (before, after) = if is_match { ("<mark>", "</mark>") } else { ("", "") };
        write_between(html, before, piece, after);
    });
}

#[test]
fn text_stays_text_and_matches_are_marked() {
    let card = Card {
        id: "a1".into(),
        title: "<ACME> & the Café".into(),
        summary: "\"cafe\"".into(),
        section: "<b>".into(),
        date: "1 Jan 2027".into(),
        language: "\"en".into(),
    };
    let mut html = String::new();
    card.write(Some(Picture { url: "/p?\"", leads: false }), &Query::new("cafe <a"), &mut html);
    assert_eq!(
        html,
        "<article class=\"card\" dir=\"auto\" data-article-id=\"a1\" lang=\"&quot;en\"><a href=\"/a/a1\">\
         <img alt=\"\" src=\"/p?&quot;\" loading=\"lazy\">\
         <h3><mark>&lt;A</mark>CME&gt; &amp; the <mark>Café</mark></h3></a>\
         <p>&quot;<mark>cafe</mark>&quot;</p><small>&lt;b&gt; · <bdi>1 Jan 2027</bdi></small></article>"
    );
}

#[test]
fn only_a_summary_of_the_greatest_length_is_marked_as_cut() {
    assert_eq!([298, 299, 300].map(|length| cut_mark(&"é".repeat(length))), ["", "…", "…"]);
}
