//! Lays the newest stories out: the top stories, then a section at a time.

use leptos::prelude::*;

use crate::card::{Card, Picture};
use crate::search::Query;

pub const FRONT_STORIES: usize = 500;
const TOP_STORIES: usize = 5;
const MOST_SECTIONS: usize = 12;
/// A section with fewer stories than this would not fill a row, so it joins the last one.
const SMALLEST_SECTION: usize = 4;
/// The browser lays out only the blocks near the viewport. Each opens with a row of pictures.
const CARDS_IN_BLOCK: usize = 16;
const PICTURES_IN_BLOCK: usize = 4;

pub struct Headline<'a> {
    pub card: Card<'a>,
    pub picture: Option<&'a str>,
}

/// HTML for `headlines`, newest first. Each line is one whole element, so a browser can add them one by one.
pub fn sections(headlines: &[Headline]) -> String {
    if headlines.is_empty() {
        return view! { <p class="empty">"There are no stories yet."</p> }.to_html();
    }
    let (top, rest) = headlines.split_at(TOP_STORIES.min(headlines.len()));
    let groups = group(top, rest);
    let links = groups.iter().enumerate().filter(|_| groups.len() > 1).map(|(n, (name, _))| {
        view! { <a href=format!("#section-{n}") dir="auto">{name.to_string()}</a> }
    });
    let mut top_cards = String::new();
    for (n, Headline { card, picture }) in top.iter().enumerate() {
        card.write(picture.map(|url| Picture { url, leads: n == 0 }), &Query::default(), &mut top_cards);
    }
    let mut lines = vec![
        view! { <nav class="sections" aria-label="Sections">{links.collect_view()}</nav> }.to_html(),
        view! { <section><h2 class="unseen">"Top stories"</h2><div class="top" inner_html=top_cards></div></section> }
            .to_html(),
    ];
    for (n, (name, members)) in groups.iter().enumerate() {
        let blocks = members
            .chunks(CARDS_IN_BLOCK)
            .map(|members| view! { <div class="block" data-rows=members.len().div_ceil(4) inner_html=block(members)></div> });
        let section = view! {
            <section class="section" id=format!("section-{n}")>
                <h2 dir="auto">{name.to_string()}</h2>
                {blocks.collect_view()}
            </section>
        };
        lines.push(section.to_html());
    }
    lines.join("\n")
}

fn block(members: &[&Headline]) -> String {
    let mut html = String::new();
    for (n, Headline { card, picture }) in members.iter().enumerate() {
        let picture = picture.filter(|_| n < PICTURES_IN_BLOCK).map(|url| Picture { url, leads: false });
        card.write(picture, &Query::default(), &mut html);
    }
    html
}

/// Sections come in the order of their newest stories.
fn group<'a>(top: &'a [Headline], headlines: &'a [Headline<'a>]) -> Vec<(&'a str, Vec<&'a Headline<'a>>)> {
    let mut groups: Vec<(&str, Vec<&Headline>)> =
        top.iter().map(|headline| (&*headline.card.section, Vec::new())).collect();
    for headline in headlines {
        match groups.iter_mut().find(|(name, _)| *name == headline.card.section) {
            Some((_, members)) => members.push(headline),
            None => groups.push((&headline.card.section, vec![headline])),
        }
    }
    groups.retain(|(name, members)| !name.is_empty() && members.len() >= SMALLEST_SECTION);
    groups.truncate(MOST_SECTIONS);
    let is_placed = |headline: &&Headline| groups.iter().any(|(name, _)| *name == headline.card.section);
    let others: Vec<_> = headlines.iter().filter(|headline| !is_placed(headline)).collect();
    if !others.is_empty() {
        groups.push(("More news", others));
    }
    groups
}

#[test]
fn every_story_gets_one_card_and_small_sections_are_gathered() {
    let section = |n: usize| if n % 2 == 1 { "World".to_owned() } else { format!("Tag {n}") };
    let headline = |n: usize| Headline {
        card: Card { id: format!("s{n}").into(), section: section(n).into(), ..Card::default() },
        picture: None,
    };
    let html = sections(&(0..60).map(headline).collect::<Vec<_>>());
    assert!((0..60).all(|n| html.matches(&format!("data-article-id=\"s{n}\"")).count() == 1));
    let headings: Vec<_> =
        html.split("<h2 dir=\"auto\">").skip(1).filter_map(|rest| rest.split('<').next()).collect();
    assert_eq!(headings, ["World", "More news"]);
}
