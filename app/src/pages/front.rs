//! The front page, or the same page with results in place of its sections.

use leptos::prelude::*;

use super::masthead::{Colophon, Nameplate, Paper};
use super::results::{ResultList, Results};
use crate::bar::Bar;
use crate::impressions::Impressions;
use crate::mode::Mode;
use crate::search::LiveSearch;

#[component]
pub fn FrontPage(
    paper: Paper,
    /// The HTML of [`super::sections`], or nothing if there are results.
    sections: String,
    results: Results,
    mode: Mode,
    has_bar: bool,
    is_inspecting: bool,
) -> impl IntoView {
    let mut kept = Vec::new();
    kept.extend((mode == Mode::Naive).then_some(("mode", mode.name())));
    kept.extend(is_inspecting.then_some(("inspect", "1")));
    view! {
        <Nameplate paper=paper.clone() query=results.text.clone() kept />
        <main id="main">
            <ResultList results />
            <div class="front" inner_html=sections></div>
        </main>
        <Colophon paper />
        {has_bar.then(|| view! { <Bar mode is_inspecting /> })}
        <Impressions />
        <LiveSearch />
    }
}
