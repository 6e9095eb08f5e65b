//! Lays the newest stories out: the top stories, then a section at a time.

use std::sync::Arc;

use idlewire_search::Story;
use leptos::either::Either;
use leptos::prelude::*;

use crate::card::{Card, Picture};
use crate::place::Surface;

pub const FRONT_STORIES: usize = 500;
const TOP_STORIES: usize = 5;
const MOST_SECTIONS: usize = 12;
/// A section with fewer stories than this would not fill a row, so it joins the last one.
const SMALLEST_SECTION: usize = 4;
/// The browser lays out only the blocks near the viewport. Each opens with a row of pictures.
const CARDS_IN_BLOCK: usize = 16;
const PICTURES_IN_BLOCK: usize = 4;

#[derive(Clone)]
pub struct Headline {
    pub story: Arc<Story>,
    pub picture: Option<String>,
}

/// `headlines` come newest first.
#[component]
pub fn Sections(
    headlines: Arc<[Headline]>,
    /// It goes after the first section.
    #[prop(optional_no_strip)]
    mut aside: Option<AnyView>,
) -> impl IntoView {
    if headlines.is_empty() {
        return Either::Left(view! { <p class="empty">"There are no stories yet."</p> });
    }
    let (top, rest) = headlines.split_at(TOP_STORIES.min(headlines.len()));
    let groups = group(top, rest);
    let links = groups.iter().enumerate().filter(|_| groups.len() > 1).map(|(n, (name, _))| {
        view! { <a href=format!("#section-{n}") dir="auto">{name.to_string()}</a> }
    });
    let top = top.iter().enumerate().map(|(n, headline)| card(headline, n, true));
    let mut shown = top.len();
    let sections = groups.iter().enumerate().map(|(n, (name, members))| {
        let firsts = (shown..).step_by(CARDS_IN_BLOCK);
        shown += members.len();
        view! {
            <section class="section" id=format!("section-{n}")>
                <h2 dir="auto">{name.to_string()}</h2>
                {members.chunks(CARDS_IN_BLOCK).zip(firsts).map(block).collect_view()}
            </section>
            {aside.take()}
        }
    });
    Either::Right(view! {
        <nav class="sections" aria-label="Sections">{links.collect_view()}</nav>
        <section><h2 class="unseen">"Top stories"</h2><div class="top">{top.collect_view()}</div></section>
        {sections.collect_view()}
    })
}

fn block((members, first): (&[&Headline], usize)) -> impl IntoView + use<> {
    let cards =
        members.iter().enumerate().map(|(n, headline)| card(headline, first + n, n < PICTURES_IN_BLOCK));
    view! { <div class="block" data-rows=members.len().div_ceil(4)>{cards.collect_view()}</div> }
}

fn card(headline: &Headline, index: usize, has_room_for_picture: bool) -> impl IntoView + use<> {
    let (leads, place) = (index == 0, Surface::Front.place(index));
    let picture = headline.picture.clone().filter(|_| has_room_for_picture).map(|url| Picture { url, leads });
    let story = Arc::clone(&headline.story);
    view! { <Card story picture place /> }
}

/// Sections come in the order of their newest stories.
fn group<'a>(top: &'a [Headline], headlines: &'a [Headline]) -> Vec<(&'a str, Vec<&'a Headline>)> {
    let mut groups: Vec<(&str, Vec<&Headline>)> =
        top.iter().map(|headline| (&*headline.story.section, Vec::new())).collect();
    for headline in headlines {
        match groups.iter_mut().find(|(name, _)| *name == headline.story.section) {
            Some((_, members)) => members.push(headline),
            None => groups.push((&headline.story.section, vec![headline])),
        }
    }
    groups.retain(|(name, members)| !name.is_empty() && members.len() >= SMALLEST_SECTION);
    groups.truncate(MOST_SECTIONS);
    let is_placed = |headline: &&Headline| groups.iter().any(|(name, _)| *name == headline.story.section);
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
        story: Arc::new(Story { id: format!("s{n}"), section: section(n), ..Story::default() }),
        picture: None,
    };
    let headlines = (0..60).map(headline).collect();
    let html = Owner::new().with(|| view! { <Sections headlines /> }.to_html());
    assert!((0..60).all(|n| html.matches(&format!("data-article-id=\"s{n}\"")).count() == 1));
    let headings: Vec<_> =
        html.split("<h2 dir=\"auto\">").skip(1).filter_map(|rest| rest.split('<').next()).collect();
    assert_eq!(headings, ["World", "More news"]);
}
