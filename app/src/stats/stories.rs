//! The table of stories.

use leptos::prelude::*;

use super::report::Row;
use super::text::percent;
use super::{Column, Order, PAGE_STORIES, SMALL_SAMPLE, Selection, plot};
use crate::format::grouped;

const COLUMNS: [(Column, &str); 5] = [
    (Column::Impressions, "Impressions"),
    (Column::Viewable, "Viewable"),
    (Column::Clicks, "Clicks"),
    (Column::Reads, "Reads"),
    (Column::Ctr, "Click-through"),
];

#[component]
pub fn Stories(selection: Selection, rows: Signal<Vec<Row>>, count: Signal<usize>) -> impl IntoView {
    let empty = || {
        view! {
            <p class="stats-empty">
                "Nothing has been counted in this range. Scroll " <a href="/">"the front page"</a>
                " in another window, and its headlines will appear here."
            </p>
        }
    };
    view! {
        <section data-live="stories" id="stories">
            <header>
                <h2 id="stories-title">"Story by story"</h2>
                <a href=Selection { page: 1, ..selection }.url("/stats.csv") download>"Download as CSV"</a>
            </header>
            <Show when=move || !rows.read().is_empty() fallback=empty>
                <Table selection rows />
                <Pages selection count />
            </Show>
        </section>
    }
    .into_any()
}

fn link(selection: Selection) -> String {
    selection.url("/stats") + "#stories"
}

#[component]
fn Table(selection: Selection, rows: Signal<Vec<Row>>) -> impl IntoView {
    let heading = |(sort, name): (Column, &'static str)| {
        let current = (sort == selection.sort).then_some(selection.order);
        let order = if current == Some(Order::Descending) { Order::Ascending } else { Order::Descending };
        let href = link(Selection { sort, order, page: 1, ..selection });
        view! { <th scope="col" aria-sort=current.map(Order::name)><a href=href>{name}</a></th> }
    };
    // Moving a row would take the keyboard from its link, so the order waits.
    let (has_focus, set_has_focus) = signal(false);
    let ids = Memo::new(move |last: Option<&Vec<String>>| match (has_focus.get(), last) {
        (true, Some(last)) => last.clone(),
        _ => rows.read().iter().map(|row| row.id.clone()).collect(),
    });
    view! {
        <table class="stats-stories" aria-labelledby="stories-title">
            <thead>
                <tr>
                    <th scope="col">"Story"</th>
                    <th scope="col" class="stats-trend">"Over time"</th>
                    {COLUMNS.into_iter().map(heading).collect_view()}
                </tr>
            </thead>
            <tbody on:focusin=move |_| set_has_focus.set(true) on:focusout=move |_| set_has_focus.set(false)>
                <For each=move || ids.get() key=String::clone let:id>
                    <StoryRow id rows />
                </For>
            </tbody>
        </table>
    }
    .into_any()
}

#[component]
fn StoryRow(id: String, rows: Signal<Vec<Row>>) -> impl IntoView {
    let (href, wanted) = (format!("/a/{id}"), id.clone());
    let row = Memo::new(move |last| {
        rows.read().iter().find(|row| row.id == wanted).or(last).cloned().unwrap_or_default()
    });
    let counts = move || row.read().counts;
    let is_published = move || row.read().is_published;
    view! {
        <tr data-story=id>
            <th scope="row">
                <a href=move || is_published().then(|| href.clone()) dir="auto">{move || row.read().title.clone()}</a>
                {move || (!is_published()).then(|| view! { <small>" no longer published"</small> })}
            </th>
            <td class="stats-trend">{move || row.with(|row| plot::trend(&row.trend, &row.peak))}</td>
            <td>{move || grouped(counts().impressions)}</td>
            <td>{move || percent(counts().viewable_share())}</td>
            <td>{move || grouped(counts().clicks)}</td>
            <td>{move || grouped(counts().reads)}</td>
            <td>{move || percent(counts().click_through())}</td>
        </tr>
    }
    .into_any()
}

#[component]
fn Pages(selection: Selection, count: Signal<usize>) -> impl IntoView {
    let before = (selection.page - 1) * PAGE_STORIES;
    let through = move || count.get().min(before + PAGE_STORIES);
    let turn = move |page: usize, rel: &'static str, name: &'static str| {
        view! { <a href=link(Selection { page, ..selection }) rel=rel>{name}</a> }
    };
    view! {
        <footer>
            <p class="stats-note">{format!("† A small sample: fewer than {SMALL_SAMPLE} cases. Such rates are sorted last.")}</p>
            <nav aria-label="Pages of stories">
                <span>{move || format!("{}–{} of {}", grouped(before + 1), grouped(through()), grouped(count.get()))}</span>
                {(before > 0).then(|| turn(selection.page - 1, "prev", "← Previous"))}
                {move || (through() < count.get()).then(|| turn(selection.page + 1, "next", "Next →"))}
            </nav>
        </footer>
    }
    .into_any()
}
