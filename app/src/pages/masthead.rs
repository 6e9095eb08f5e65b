//! The head and foot of every page.

use std::sync::Arc;

use leptos::prelude::*;
use leptos_meta::{Html, Link, Title};

use crate::language::{ENGLISH, Language};
use crate::shell::Assets;

#[derive(Clone, Debug, Default)]
pub struct Paper {
    pub title: String,
    /// The day of the newest story.
    pub dateline: String,
    pub is_sample: bool,
    pub language: Language,
    /// The names in the navigation.
    pub sections: Arc<[String]>,
    /// The site's own address, such as `https://news.example`, if it was given.
    pub origin: Option<String>,
}

fn fiction(paper: &Paper) -> Option<impl IntoView + use<>> {
    paper.is_sample.then(|| view! { <em>"Sample edition: every story is fiction"</em> })
}

fn root(Language { tag, direction }: Language) -> impl IntoView {
    view! { <Html {..} lang=tag dir=direction /> }
}

/// leptos_meta writes a title as it is given.
#[component]
pub fn PageTitle(text: String) -> impl IntoView {
    view! { <Title text=html_escape::encode_text(&text).into_owned() /> }
}

/// Links a style sheet from `public/css`, for what most readers never see.
#[component]
pub fn ExtraStyles(names: &'static [&'static str]) -> impl IntoView {
    let assets: Assets = expect_context();
    names.iter().map(|name| view! { <Link rel="stylesheet" href=assets.style(name) /> }).collect_view()
}

/// The line above the front page's nameplate.
#[component]
pub fn Dateline() -> impl IntoView {
    let paper: Paper = expect_context();
    view! {
        {root(paper.language.clone())}
        <a class="skip" href="#main" lang=ENGLISH>"Skip to the stories"</a>
        <p class="dateline"><bdi>{paper.dateline.clone()}</bdi> {fiction(&paper)}</p>
    }
}

/// The slim masthead of every other page. `page` names the page in its tab.
#[component]
pub fn Masthead(
    #[prop(into)] page: String,
    #[prop(optional)] language: Language,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let paper: Paper = expect_context();
    view! {
        {root(language)}
        <PageTitle text=format!("{page} · {}", paper.title) />
        <header class="masthead">
            <a href="/" dir=paper.language.direction>{paper.title.clone()}</a>
            {fiction(&paper)}
            {children.map(|children| children())}
        </header>
    }
}

/// The frame of a page for engineers or editors.
#[component]
pub fn InstrumentPage(
    title: &'static str,
    styles: &'static [&'static str],
    children: Children,
) -> impl IntoView {
    view! { <ExtraStyles names=styles /> <Masthead page=title /> {children()} }
}

#[component]
pub fn Colophon() -> impl IntoView {
    let paper: Paper = expect_context();
    let demo_links = view! {
        <nav aria-label="Instruments">
            <a href="/?inspect=1">"Inspector"</a>
            <a href="/model">"Scheduler model"</a>
            <a href="/stats">"Figures"</a>
        </nav>
    };
    view! {
        <footer class="colophon">
            <p dir=paper.language.direction>{paper.title}</p>
            {paper.is_sample.then_some(demo_links)}
        </footer>
    }
}
