//! The batches, newest first, in the words of the server's log.

use leptos::prelude::*;

use crate::format::grouped;
use crate::inspector::Instruments;
use crate::inspector::deliveries::Delivery;

const PAGE: usize = 5;

#[component]
pub fn Batches() -> impl IntoView {
    let instruments: Instruments = expect_context();
    // The number after the newest batch on show. `None` follows the latest.
    let before = RwSignal::new(None::<usize>);
    let kept = instruments.memo(|notes| notes.deliveries.numbers());
    let end = move || before.get().map_or(kept.get().end, |end| end.max(kept.get().start + 1));
    let page = instruments.memo(move |notes| {
        let end = end();
        let shown = notes.deliveries.latest.iter().rev().skip_while(|delivery| delivery.number >= end);
        shown.take(PAGE).cloned().enumerate().collect::<Vec<_>>()
    });
    let has_older = move || end() > kept.get().start + PAGE;
    let older = move |_| {
        if has_older() {
            before.set(Some(end() - PAGE));
        }
    };
    let newer = move |_| before.set(Some(end() + PAGE).filter(|end| *end < kept.get().end));
    let tally = instruments.text(|notes| {
        let tally = notes.deliveries.tally;
        format!("{} of {} stored", grouped(tally.stored), grouped(tally.batches))
    });
    view! {
        <section class="inspector-batches" aria-label="Batches">
            <header>
                <p data-tally="">{tally}</p>
                <button type="button" aria-disabled=move || before.get().is_none().to_string() on:click=newer>
                    "Newer"
                </button>
                <button type="button" aria-disabled=move || (!has_older()).to_string() on:click=older>"Older"</button>
            </header>
            <ol>
                // With its place in the key, a row is made anew when one comes above it, and so never shifts.
                <For
                    each=move || page.get()
                    key=|(place, delivery)| (*place, delivery.number, delivery.answer, delivery.attempts)
                    children=|(_, delivery)| row(&delivery)
                />
            </ol>
        </section>
    }
    .into_any()
}

fn row(delivery: &Delivery) -> AnyView {
    let mut answer = delivery.answer.text();
    if delivery.attempts > 1 {
        answer += &format!(" (try {})", delivery.attempts);
    }
    let mut ids = format!("ids={}", delivery.ids.join(","));
    if !delivery.viewable.is_empty() {
        ids += &format!(" viewable={}", delivery.viewable.join(","));
    }
    if !delivery.is_own {
        ids += " (left by an earlier page)";
    }
    view! {
        <li>
            <code>{delivery.heading()}</code>
            <b class:good=delivery.answer.is_stored() class:bad=delivery.answer.has_failed()>{answer}</b>
            <code>{ids}</code>
        </li>
    }
    .into_any()
}
