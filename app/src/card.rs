//! A headline card, for the front page and for search results.

use std::sync::Arc;

use idlewire_leptos::impressions::use_impression;
use idlewire_search::{Query, Story};
use leptos::either::Either;
use leptos::html;
use leptos::prelude::*;

use crate::language::direction;
use crate::place::Place;

pub const ID_ATTRIBUTE: &str = "data-article-id";
pub const PLACE_ATTRIBUTE: &str = "data-place";

#[derive(Clone, Debug)]
pub struct Picture {
    pub url: String,
    /// It is the first thing on the page, so it loads at once.
    pub leads: bool,
}

/// Each revision has its own, since a browser may still hold the article as it was before a correction.
pub fn article_href(id: &str, revision: u32) -> String {
    if revision == 0 { format!("/a/{id}") } else { format!("/a/{id}?v={revision}") }
}

#[component]
pub fn Card(
    story: Arc<Story>,
    #[prop(optional)] place: Option<Place>,
    #[prop(optional_no_strip)] picture: Option<Picture>,
    /// Its words are marked.
    #[prop(optional)]
    query: Arc<Query>,
) -> impl IntoView {
    let Story { id, title, summary, section, date, language, revision } = Arc::unwrap_or_clone(story);
    let element = NodeRef::<html::Article>::new();
    use_impression(element, id.clone());
    let href = article_href(&id, revision);
    let picture = picture.map(|Picture { url, leads }| {
        view! { <img alt="" src=url fetchpriority=leads.then_some("high") loading=(!leads).then_some("lazy") /> }
    });
    let dir = direction(&language, &title);
    let separator = if section.is_empty() || date.is_empty() { "" } else { " · " };
    view! {
        <article node_ref=element class="card" dir=dir data-article-id=id data-place=place.map(|place| place.to_string()) lang=(!language.is_empty()).then_some(language)>
            <a href=href>{picture} <h3>{marked(title, &query)}</h3></a>
            <p>{marked(summary, &query)}</p>
            // The date is isolated, or a right-to-left card would put the day after the year.
            <small>{section + separator} <bdi>{date}</bdi></small>
        </article>
    }
}

fn marked(text: String, query: &Query) -> impl IntoView + use<> {
    let matches = query.highlight(&text);
    if matches.is_empty() {
        return Either::Left(text);
    }
    let plain = |piece: &str| (!piece.is_empty()).then(|| Either::Left(piece.to_owned()));
    let (mut pieces, mut end) = (Vec::new(), 0);
    for found in matches {
        pieces.extend(plain(&text[end..found.start]));
        end = found.end;
        pieces.push(Either::Right(view! { <mark>{text[found].to_owned()}</mark> }));
    }
    pieces.extend(plain(&text[end..]));
    Either::Right(pieces)
}

#[cfg(all(test, feature = "ssr"))]
#[test]
fn text_stays_text_and_matches_are_marked() {
    let story = Arc::new(Story {
        id: "a1".into(),
        title: "<ACME> & the Café".into(),
        section: "<b>".into(),
        language: "\"en".into(),
        revision: 2,
        ..Story::default()
    });
    let query = Arc::new(Query::new("cafe acme"));
    let html = Owner::new().with(|| view! { <Card story query /> }.to_html()).replace("<!>", "");
    for part in [
        "<h3>&lt;<mark>ACME</mark>&gt; &amp; the <mark>Café</mark></h3>",
        "&quot;en",
        "&lt;b&gt;",
        "/a/a1?v=2",
    ] {
        assert!(html.contains(part), "{part} in {html}");
    }
}
