//! What is coming in: the latest batches, and the state of each feed.

use leptos::prelude::*;

use super::text::{ago, counted};
use crate::feeds::SourceState;
use crate::stats::report::Report;
use crate::store::{Batch, Time};

pub fn batches(report: &Report) -> AnyView {
    let list = if report.latest.is_empty() {
        view! { <p class="stats-empty">"None since the server started."</p> }.into_any()
    } else {
        let items = report.latest.iter().map(|(at, latest)| batch(latest, *at, report.now));
        view! { <ol class="stats-list">{items.collect_view()}</ol> }.into_any()
    };
    view! { <section data-live="batches"><header><h2>"Latest batches"</h2></header>{list}</section> }
        .into_any()
}

fn batch(batch: &Batch, at: Time, now: Time) -> AnyView {
    let lists = [
        (&batch.impressions, "impression", "impressions"),
        (&batch.viewable, "viewable", "viewable"),
        (&batch.reads, "read", "reads"),
    ];
    let held = lists.into_iter().filter(|(ids, ..)| !ids.is_empty());
    let mut contents: Vec<_> = held.map(|(ids, one, many)| counted(ids.len() as u64, one, many)).collect();
    contents.extend(batch.vitals.map(|_| "vitals".to_owned()));
    let contents = if contents.is_empty() { "No known story".to_owned() } else { contents.join(", ") };
    // The same words as in the log, so that the batch can be found there.
    let receipt = batch.receipt.iter().map(|receipt| format!("view={} seq={}", receipt.view, receipt.seq));
    let fields: Vec<_> =
        receipt.chain(batch.reason.map(|reason| format!("reason={}", reason.name()))).collect();
    view! { <li><b>{contents}</b><span>{ago(at, now)}</span><code>{fields.join(" ")}</code></li> }.into_any()
}

/// Nothing for the sample edition, which has no sources.
pub fn sources(report: &Report) -> Option<AnyView> {
    let items = report.sources.iter().map(|state| source(state, report.now));
    (!report.sources.is_empty()).then(|| {
        view! {
            <section data-live="sources">
                <header><h2>"Sources"</h2></header>
                <ul class="stats-list">{items.collect_view()}</ul>
            </section>
        }
        .into_any()
    })
}

fn source(source: &SourceState, now: Time) -> AnyView {
    let fetched = source
        .last_success
        .map_or("never read".to_owned(), |at| format!("read {}", ago(at.timestamp(), now)));
    view! {
        <li>
            <b>{source.name.clone()}</b>
            <span>{format!("{}, {fetched}", counted(source.stories as u64, "story", "stories"))}</span>
            {source.error.as_ref().map(|error| view! { <p class="stats-error">{format!("Failing: {error}")}</p> })}
        </li>
    }
    .into_any()
}
