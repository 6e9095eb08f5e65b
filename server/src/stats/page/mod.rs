//! The page at `/stats`. It works as plain HTML; an island keeps each `data-live` region up to date.

mod activity;
mod experience;
mod plot;
mod stories;
mod text;

use leptos::prelude::*;

use self::text::{counted, number, percent};
use super::rate::Rate;
use super::report::Report;
use super::selection::Selection;
use crate::store::Range;

pub fn whole(report: &Report) -> String {
    let selection = report.selection;
    let range_link = |range| {
        let href = Selection { range, page: 1, ..selection }.url("/stats");
        view! { <a href=href aria-current=(range == selection.range).then_some("true")>{range_name(range)}</a> }
    };
    let page = view! {
        <main class="stats" id="main">
            {heading("What readers saw, what was fetched ahead of them, and what they went on to read.")}
            <div class="stats-controls">
                <nav aria-label="Time range">{Range::ALL.into_iter().map(range_link).collect_view()}</nav>
            </div>
            {live_regions(report)}
        </main>
    };
    page.to_html()
}

/// The part of the page that changes.
pub fn regions(report: &Report) -> String {
    live_regions(report).to_html()
}

/// What a visitor without the token sees.
pub fn locked(gave_wrong_token: bool) -> String {
    let page = view! {
        <main class="stats" id="main">
            {heading("These figures need the stats token. “idlewire token” prints it, unless the server was given one with --stats-token.")}
            <form class="stats-unlock" action="/stats">
                <label for="token">"Token"</label>
                <input id="token" name="token" type="password" required />
                <button>"Show the figures"</button>
            </form>
            {gave_wrong_token.then(|| view! { <p class="stats-error" role="alert">"That is not the token."</p> })}
        </main>
    };
    page.to_html()
}

/// What is left of the page when the store cannot be read.
pub fn unreadable(all: &[String]) -> String {
    view! { <main class="stats" id="main">{heading("The figures cannot be read.")} {problems(all)}</main> }
        .to_html()
}

fn problems(all: &[String]) -> AnyView {
    let items = all.iter().map(|problem| view! { <p class="stats-error">{problem.clone()}</p> });
    view! { <div data-live="problems">{items.collect_view()}</div> }.into_any()
}

fn heading(standfirst: &'static str) -> AnyView {
    view! {
        <header class="stats-head">
            <h1>{super::TITLE}</h1>
            <p>{standfirst}</p>
        </header>
    }
    .into_any()
}

fn live_regions(report: &Report) -> AnyView {
    view! {
        {problems(&report.problems)}
        {totals(report)}
        {plot::section(&report.series)}
        {stories::section(report)}
        <div class="stats-pair">{experience::section(report)} {activity::batches(report)}</div>
        {activity::sources(report)}
    }
    .into_any()
}

fn totals(report: &Report) -> AnyView {
    let total = &report.total;
    let tiles = [
        (
            "Impressions",
            number(total.impressions).into_any(),
            format!("in {}", counted(report.batches, "batch", "batches")),
        ),
        ("Viewable", percent(Rate::viewable(total)), "stayed in view for a second".to_owned()),
        ("Reads", number(total.reads).into_any(), "articles opened".to_owned()),
        ("Click-through", percent(Rate::click_through(total)), "reads per impression".to_owned()),
        (
            "Prefetches used",
            percent(report.prefetches_used),
            format!("at most, of {}", counted(total.prefetches, "prefetch", "prefetches")),
        ),
    ];
    let tile = |(name, figure, note): (&'static str, AnyView, String)| {
        view! { <div><dt>{name}</dt><dd class="stats-figure">{figure}</dd><dd>{note}</dd></div> }
    };
    view! { <dl class="stats-totals" data-live="totals">{tiles.into_iter().map(tile).collect_view()}</dl> }
        .into_any()
}

fn range_name(range: Range) -> &'static str {
    match range {
        Range::Hour => "Last hour",
        Range::Day => "24 hours",
        Range::Week => "7 days",
        Range::Month => "30 days",
        Range::All => "All time",
    }
}
