//! A page of one section's stories, and the links that lead to such pages.

use std::sync::Arc;

use leptos::prelude::*;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::masthead::{Colophon, Masthead, Paper};
use super::preview::Preview;
use super::sections::{Headline, blocks};
use crate::counting::Counting;
use crate::format::grouped;
use crate::language::ENGLISH;
use crate::place::Surface;
use crate::search::PlainSearchForm;
use crate::settings::{PageContext, PageSettings};

/// The section of the stories that are in none of the main ones.
pub const MORE_NEWS: &str = "More news";
pub const SECTION_STORIES: usize = 48;
const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-');

/// What names a section in its address. Names that differ only in case are one section.
pub fn section_key(name: &str) -> String {
    name.to_lowercase().replace(' ', "-")
}

fn path(name: &str, page: usize) -> String {
    let path = format!("/s/{}", utf8_percent_encode(&section_key(name), ENCODED));
    if page > 1 { format!("{path}?page={page}") } else { path }
}

#[derive(Clone)]
pub struct SectionPageData {
    pub name: String,
    /// From 1.
    pub page: usize,
    pub pages: usize,
    pub headlines: Arc<[Headline]>,
    pub settings: PageSettings,
}

#[component]
pub fn SectionPage() -> impl IntoView {
    let SectionPageData { name, page, pages, headlines, settings } = expect_context();
    let paper: Paper = expect_context();
    let title = if page > 1 { format!("{name}, page {page}") } else { name.clone() };
    let (description, picture) = Headline::preview(&headlines);
    let link = |to: usize, rel, text| {
        (1..=pages).contains(&to).then(|| view! { <a rel=rel href=path(&name, to)>{text}</a> })
    };
    let paging = (pages > 1).then(|| {
        view! {
            <nav class="paging" aria-label="Pages" lang=ENGLISH>
                {link(page - 1, "prev", "Newer stories")}
                <span>{format!("Page {} of {}", grouped(page), grouped(pages))}</span>
                {link(page + 1, "next", "Older stories")}
            </nav>
        }
    });
    let cards = blocks(&headlines, Surface::Section, (page - 1) * SECTION_STORIES);
    view! {
        <Preview title=title.clone() description picture path=path(&name, page) />
        <Masthead page=title language=paper.language><PlainSearchForm /></Masthead>
        <main id="main" class="listing">
            <SectionNav current=name.clone() />
            <section class="section">
                <h1><bdi>{name}</bdi></h1>
                <h2 class="unseen" lang=ENGLISH>"Stories"</h2>
                {cards}
            </section>
            {paging}
        </main>
        <Colophon />
        <PageContext page=settings><Counting children=Box::new(|| ().into_any()) /></PageContext>
    }
}

#[component]
pub fn SectionLink(#[prop(into)] name: String, #[prop(optional)] is_current: bool) -> impl IntoView {
    let (href, language) = (path(&name, 1), (name == MORE_NEWS).then_some(ENGLISH));
    view! { <a href=href lang=language dir="auto" aria-current=is_current.then_some("page")>{name}</a> }
}

/// With only one section it has no links, and shows as a line.
#[component]
pub fn SectionNav(#[prop(optional)] current: String) -> impl IntoView {
    let names = expect_context::<Paper>().sections;
    let link = |name: &String| view! { <SectionLink name=name.clone() is_current={*name == current} /> };
    let links = names.iter().filter(|_| names.len() > 1).map(link).collect_view();
    view! { <nav class="sections" aria-label="Sections">{links}</nav> }
}
