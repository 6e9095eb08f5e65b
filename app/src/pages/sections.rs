//! Lays stories out in blocks of cards, and the front page's as top stories and then a section at a time.

use std::sync::Arc;

use idlewire_search::Story;
use leptos::either::Either;
use leptos::prelude::*;

use super::Paper;
use super::section::{MORE_NEWS, SectionLink, SectionNav};
use crate::card::{Card, Picture};
use crate::language::ENGLISH;
use crate::place::Surface;

pub const FRONT_STORIES: usize = 500;
const TOP_STORIES: usize = 5;
/// The browser lays out only the blocks near the viewport. Each opens with a row of pictures.
const CARDS_IN_BLOCK: usize = 16;
const CARDS_IN_ROW: usize = 4;

#[derive(Clone)]
pub struct Headline {
    pub story: Arc<Story>,
    pub picture: Option<String>,
}

impl Headline {
    /// The description and the picture of a page that shows `headlines`.
    pub fn preview(headlines: &[Self]) -> (String, Option<String>) {
        let first = &headlines[..headlines.len().min(3)];
        let titles = Vec::from_iter(first.iter().map(|headline| headline.story.title.as_str()));
        (titles.join(" · "), first.iter().find_map(|headline| headline.picture.clone()))
    }
}

/// `headlines` come newest first, after the editor's lead.
#[component]
pub fn Sections(
    headlines: Arc<[Headline]>,
    /// It goes after the first section.
    #[prop(optional_no_strip)]
    mut aside: Option<AnyView>,
) -> impl IntoView {
    if headlines.is_empty() {
        return Either::Left(view! { <p class="empty" lang=ENGLISH>"There are no stories yet."</p> });
    }
    let (top, rest) = headlines.split_at(TOP_STORIES.min(headlines.len()));
    let top = top.iter().enumerate().map(|(n, headline)| card(headline, Surface::Front, n, true));
    let mut shown = top.len();
    let sections = group(rest, &expect_context::<Paper>().sections).into_iter().map(|(name, members)| {
        let cards = blocks(&members, Surface::Front, shown);
        shown += members.len();
        view! { <section class="section"><h2><SectionLink name /></h2>{cards}</section> {aside.take()} }
    });
    Either::Right(view! {
        <SectionNav />
        <section><h2 class="unseen" lang=ENGLISH>"Top stories"</h2><div class="top">{top.collect_view()}</div></section>
        {sections.collect_view()}
    })
}

/// `before` is how many cards the surface has before these.
pub fn blocks(headlines: &[Headline], surface: Surface, before: usize) -> impl IntoView + use<> {
    let block = |(members, first): (&[Headline], usize)| {
        let card = |(n, headline)| card(headline, surface, first + n, n < CARDS_IN_ROW);
        let cards = members.iter().enumerate().map(card).collect_view();
        view! { <div class="block" data-rows=members.len().div_ceil(CARDS_IN_ROW)>{cards}</div> }
    };
    headlines.chunks(CARDS_IN_BLOCK).zip((before..).step_by(CARDS_IN_BLOCK)).map(block).collect_view()
}

fn card(
    headline: &Headline,
    surface: Surface,
    index: usize,
    has_room_for_picture: bool,
) -> impl IntoView + use<> {
    let (leads, place) = (index == 0, surface.place(index));
    let picture = headline.picture.clone().filter(|_| has_room_for_picture).map(|url| Picture { url, leads });
    let story = Arc::clone(&headline.story);
    view! { <Card story picture place /> }
}

/// Every group comes in the order of its newest story, so that none of the latest is at the foot of the page.
fn group(headlines: &[Headline], sections: &[String]) -> Vec<(String, Vec<Headline>)> {
    let mut groups: Vec<(String, Vec<Headline>)> = Vec::new();
    for headline in headlines {
        let section = &headline.story.section;
        let name = if sections.contains(section) { section } else { MORE_NEWS };
        match groups.iter_mut().find(|(other, _)| other == name) {
            Some((_, members)) => members.push(headline.clone()),
            None => groups.push((name.to_owned(), vec![headline.clone()])),
        }
    }
    groups
}
