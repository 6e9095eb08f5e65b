//! The head and foot of every page.

use leptos::prelude::*;

use crate::search::MAX_QUERY_CHARS;

#[derive(Clone, Debug)]
pub struct Paper {
    pub title: String,
    /// The day of the newest story.
    pub dateline: String,
    pub is_sample: bool,
}

const FICTION: &str = "Sample edition: every story is fiction";

/// The front page's masthead, with the search form.
#[component]
pub fn Nameplate(paper: Paper, query: String, kept: Vec<(&'static str, &'static str)>) -> impl IntoView {
    let kept = kept.into_iter().map(|(name, value)| view! { <input type="hidden" name=name value=value /> });
    view! {
        <a class="skip" href="#main">"Skip to the stories"</a>
        <header class="nameplate">
            <p class="dateline">{paper.dateline} {paper.is_sample.then(|| view! { <em>{FICTION}</em> })}</p>
            <h1 dir="auto"><a href="/">{paper.title}</a></h1>
            <form role="search" action="/">
                <input
                    type="search"
                    name="q"
                    value=query
                    aria-label="Search every story"
                    aria-keyshortcuts="/"
                    placeholder="Search every story"
                    maxlength=MAX_QUERY_CHARS
                    autocomplete="off"
                    spellcheck="false"
                    dir="auto"
                />
                {kept.collect_view()}
                <button>"Search"</button>
            </form>
        </header>
    }
}

/// The slim masthead of every other page.
#[component]
pub fn Masthead(title: String, note: Option<&'static str>) -> impl IntoView {
    view! {
        <header class="masthead">
            <a href="/" dir="auto">{title}</a>
            {note.map(|note| view! { <em>{note}</em> })}
        </header>
    }
}

impl Paper {
    pub(super) fn masthead(&self) -> impl IntoView + use<> {
        view! { <Masthead title=self.title.clone() note=self.is_sample.then_some(FICTION) /> }
    }
}

#[component]
pub fn Colophon(paper: Paper) -> impl IntoView {
    let demo_links = view! {
        <nav aria-label="Instruments">
            <a href="/?inspect=1">"Inspector"</a>
            <a href="/model">"Scheduler model"</a>
            <a href="/stats">"Figures"</a>
        </nav>
    };
    view! {
        <footer class="colophon">
            <p dir="auto">{paper.title}</p>
            {paper.is_sample.then_some(demo_links)}
        </footer>
    }
}
