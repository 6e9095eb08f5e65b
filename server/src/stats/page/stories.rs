//! The table of stories.

use leptos::prelude::*;

use super::plot;
use super::text::{number, percent};
use crate::stats::rate::{Rate, SMALL_SAMPLE};
use crate::stats::report::{PAGE_STORIES, Report, Row};
use crate::stats::selection::{Column, Order, Selection};
use crate::store::Article;

const COLUMNS: [(Column, &str); 5] = [
    (Column::Impressions, "Impressions"),
    (Column::Viewable, "Viewable"),
    (Column::Prefetches, "Prefetches"),
    (Column::Reads, "Reads"),
    (Column::Ctr, "Click-through"),
];

pub fn section(report: &Report) -> AnyView {
    let download = Selection { page: 1, ..report.selection }.url("/stats.csv");
    let body = if report.rows.is_empty() {
        view! {
            <p class="stats-empty">
                "Nothing has been counted in this range. Scroll " <a href="/">"the front page"</a>
                " in another window, and its headlines will appear here."
            </p>
        }
        .into_any()
    } else {
        table(report)
    };
    view! {
        <section data-live="stories" id="stories">
            <header>
                <h2 id="stories-title">"Story by story"</h2>
                <a href=download download>"Download as CSV"</a>
            </header>
            {body}
        </section>
    }
    .into_any()
}

fn table(report: &Report) -> AnyView {
    let selection = report.selection;
    let link = |selection: Selection| selection.url("/stats") + "#stories";
    let heading = |(sort, name): (Column, &'static str)| {
        let current = (sort == selection.sort).then_some(selection.order);
        let order = if current == Some(Order::Descending) { Order::Ascending } else { Order::Descending };
        let href = link(Selection { sort, order, page: 1, ..selection });
        view! { <th scope="col" aria-sort=current.map(Order::name)><a href=href>{name}</a></th> }
    };
    let before = (selection.page - 1) * PAGE_STORIES;
    let through = before + report.rows.len();
    let turn = |page: usize, rel: &'static str, name: &'static str| {
        view! { <a href=link(Selection { page, ..selection }) rel=rel>{name}</a> }
    };
    let [first, last, all] = [before + 1, through, report.stories].map(|count| number(count as u64));
    view! {
        <table class="stats-stories" aria-labelledby="stories-title">
            <thead>
                <tr>
                    <th scope="col">"Story"</th>
                    <th scope="col" class="stats-trend">"Over time"</th>
                    {COLUMNS.into_iter().map(heading).collect_view()}
                </tr>
            </thead>
            <tbody>{report.rows.iter().map(|story| row(story, report)).collect_view()}</tbody>
        </table>
        <footer>
            <p class="stats-note">
                {format!("† A small sample: fewer than {SMALL_SAMPLE} cases. Such rates are sorted last.")}
            </p>
            <nav aria-label="Pages of stories">
                <span>{format!("{first}–{last} of {all}")}</span>
                {(before > 0).then(|| turn(selection.page - 1, "prev", "← Previous"))}
                {(through < report.stories).then(|| turn(selection.page + 1, "next", "Next →"))}
            </nav>
        </footer>
    }
    .into_any()
}

fn row(row: &Row, report: &Report) -> AnyView {
    let Article { id, title, counts } = row.article.clone();
    let headline = if row.is_published {
        view! { <a href=format!("/a/{id}") dir="auto">{title}</a> }.into_any()
    } else {
        view! { <bdi>{title}</bdi> " " <small>"no longer published"</small> }.into_any()
    };
    view! {
        <tr data-story=id>
            <th scope="row">{headline}</th>
            <td class="stats-trend">{plot::trend(&report.series, &row.trend, report.now)}</td>
            <td>{number(counts.impressions)}</td>
            <td>{percent(Rate::viewable(&counts))}</td>
            <td>{number(counts.prefetches)}</td>
            <td>{number(counts.reads)}</td>
            <td>{percent(Rate::click_through(&counts))}</td>
        </tr>
    }
    .into_any()
}
