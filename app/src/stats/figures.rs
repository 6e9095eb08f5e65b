//! The island: one signal holds the report, and each part follows its own slice of it.

use leptos::prelude::*;

use super::activity::{ActivityList, Surfaces};
use super::engineering::{Modes, Prefetches};
use super::live::{LiveStatus, use_live};
use super::plot::OverTime;
use super::report::Report;
use super::stories::Stories;
use super::text::{Total, percent};
use super::{Counts, Range, Selection, read_report};
use crate::format::{counted, grouped};

#[component]
pub fn Figures(report: Report) -> impl IntoView {
    let (selection, naive_share, has_feeds) =
        (report.selection, report.naive_share, !report.sources.is_empty());
    let report = RwSignal::new(report);
    let live = use_live(report, move || read_report(selection));
    let total = part(report, |report| &report.total);
    let problems = Memo::new(move |_| {
        live.server_error().into_iter().chain(report.read().problems.clone()).collect::<Vec<_>>()
    });
    let sources = part(report, |report| &report.sources);
    view! {
        <Problems problems />
        <div class="stats-controls">
            <Ranges selection />
            <a href="/?overlay=1">"See them on the front page"</a>
            <LiveStatus live />
        </div>
        <Totals total batches=part(report, |report| &report.batches) />
        <Stories selection rows=part(report, |report| &report.rows) count=part(report, |report| &report.stories) />
        <OverTime plot=part(report, |report| &report.plot) />
        <div class="stats-pair">
            <Surfaces surfaces=part(report, |report| &report.surfaces) />
            {has_feeds.then(|| view! { <ActivityList name="sources" title="Sources" items=sources /> })}
        </div>
        <h2 class="stats-part">"Engineering"</h2>
        <Prefetches total selection />
        <div class="stats-pair">
            <Modes naive_share cohorts=part(report, |report| &report.cohorts) />
            <ActivityList name="batches" title="Latest batches" items=part(report, |report| &report.latest_batches) />
        </div>
    }
    .into_any()
}

/// A signal that changes only when this part of the report does.
fn part<T>(report: RwSignal<Report>, of: fn(&Report) -> &T) -> Signal<T>
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    Memo::new(move |_| of(&report.read()).clone()).into()
}

#[component]
pub fn Problems(#[prop(into)] problems: Signal<Vec<String>>) -> impl IntoView {
    let item = |problem| view! { <p class="stats-problem">{problem}</p> };
    view! { <div data-live="problems" aria-live="polite">{move || problems.get().into_iter().map(item).collect_view()}</div> }
}

#[component]
fn Ranges(selection: Selection) -> impl IntoView {
    let link = |range: Range| {
        let href = Selection { range, page: 1, ..selection }.url("/stats");
        view! { <a href=href aria-current=(range == selection.range).then_some("true")>{range.label()}</a> }
    };
    view! { <nav aria-label="Time range">{Range::ALL.into_iter().map(link).collect_view()}</nav> }
}

#[component]
fn Totals(total: Signal<Counts>, batches: Signal<u64>) -> impl IntoView {
    let early = move || {
        let impressions = total.get().early_impressions;
        let note = format!(
            "{} from before clicks were counted. That period has no click-through, and is left out of it.",
            counted(impressions, "impression is", "impressions are")
        );
        (impressions > 0).then(|| view! { <p class="stats-note">{note}</p> })
    };
    let in_batches = Signal::derive(move || format!("in {}", counted(batches.get(), "batch", "batches")));
    view! {
        <dl class="stats-totals" data-live="totals">
            <Total name="Impressions" note=in_batches>{move || grouped(total.get().impressions)}</Total>
            <Total name="Viewable" note="stayed in view for a second">{move || percent(total.get().viewable_share())}</Total>
            <Total name="Clicks" note="on a headline">{move || grouped(total.get().clicks)}</Total>
            <Total name="Click-through" note="clicks per impression">{move || percent(total.get().click_through())}</Total>
            <Total name="Reads" note="articles opened, from anywhere">{move || grouped(total.get().reads)}</Total>
        </dl>
        {early}
    }
    .into_any()
}
