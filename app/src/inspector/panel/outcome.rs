//! What each experiment has measured so far.

use gloo_events::EventListener;
use idlewire_leptos::timeline::{LONG_TASK, duration};
use idlewire_scheduler::trace;
use leptos::ev::KeyboardEvent;
use leptos::prelude::*;

use super::gauges::index_in_words;
use crate::activity::Source;
use crate::experiments::{BusyLoad, Delays, Running, SLICES, Setup, Trial, Typing, compare};
use crate::format::counted;
use crate::inspector::{Instruments, Notes};
use crate::settings::{SYNTHETIC_COST_MS, use_settings};

#[component]
pub fn Outcome(running: Running) -> impl IntoView {
    let sentence: fn(&Notes) -> String = match running.setup.get_untracked().trial() {
        Trial::SlowSearch => return view! { <KeyDelays setup=running.setup /> }.into_any(),
        Trial::BusyLoad => return view! { <FinishingOrder load=running.busy_load /> }.into_any(),
        Trial::BuildIndex => |notes| match notes.index {
            Some(index) if index.indexed == 0 && index.loaded == index.total => {
                "The archive is here. Type now.".into()
            }
            _ => format!("Index: {}.", index_in_words(notes)),
        },
        Trial::NoIdleTime => |notes| {
            let tally = notes.deliveries.tally;
            let on_timeout = counted(tally.on_timeout, "batch", "batches");
            format!("{on_timeout} left on the timeout, {} in idle time.", tally.in_idle_time)
        },
        Trial::RunawayBanner => |notes| {
            let search = match notes.answered_by {
                Some(Source::Scan | Source::Partial) => " The last search scanned.",
                Some(Source::Index) => " The last search used it.",
                Some(Source::Server) => " The server answered the last search.",
                None => "",
            };
            format!("Index: {}.{search}", index_in_words(notes))
        },
        Trial::OlderBrowser => |notes| {
            let apis = trace::native_apis();
            let native =
                [apis.post_task, apis.scheduler_yield, apis.idle_callback].into_iter().filter(|is| *is);
            let stored = counted(notes.deliveries.tally.stored, "batch", "batches");
            format!("{} of 3 APIs native. {stored} stored, {} prefetched.", native.count(), notes.prefetches)
        },
        Trial::SaveData => |notes| {
            format!("{} seen, {} prefetched.", counted(notes.seen, "headline", "headlines"), notes.prefetches)
        },
        Trial::Unreachable => |notes| {
            let tally = notes.deliveries.tally;
            let waiting = counted(tally.batches.saturating_sub(tally.stored), "batch", "batches");
            let failed = counted(tally.failed_attempts, "failed try", "failed tries");
            format!("{waiting} waiting, {} stored, {failed}.", tally.stored)
        },
    };
    view! { <p data-outcome="">{expect_context::<Instruments>().text(sentence)}</p> }.into_any()
}

/// A column for each slice length, under its link.
#[component]
fn KeyDelays(setup: RwSignal<Setup>) -> impl IntoView {
    let (recorder, settings) = (expect_context::<Instruments>().recorder, use_settings());
    let mode = settings.read_untracked().page.mode;
    let typing = SLICES.map(|slice| (slice, RwSignal::new(Typing::default())));
    // Only a key that changed the text starts a search.
    StoredValue::new_local(EventListener::new(&window(), "input", move |event| {
        let is_search = event_target::<web_sys::Element>(event).matches("[type=search]") == Ok(true);
        let key = recorder.read(|_, keys| keys.last().copied().filter(|key| !key.is_tap)).flatten();
        let column = typing.iter().find(|(slice, _)| *slice == setup.get_untracked().slice());
        if let Some((key, (_, typing))) =
            key.zip(column).filter(|_| is_search && settings.read_untracked().synthetic_cost_ms > 0)
        {
            typing.write().add(key);
        }
    }));
    let columns = typing.map(|(slice, typing)| {
        Memo::new(move |_| compare(typing.read().keys(), SYNTHETIC_COST_MS.into(), mode, slice))
    });
    let row = |name: &'static str, side: usize| {
        let cells = columns.map(|column| {
            let delays = move || column.get().map(|both| both[side]);
            let words =
                |Delays { mean, worst }| format!("{} / {}", mean.round() as u32, worst.round() as u32);
            view! {
                <td class:bad=move || delays().is_some_and(|delays| delays.worst > LONG_TASK)>
                    {move || delays().map_or("–".into(), words)}
                </td>
            }
        });
        view! { <tr><th scope="row">{name}</th>{cells}</tr> }
    };
    let names = SLICES.map(|slice| {
        view! { <th scope="col"><span class="unseen">{slice.map_or("No slices".into(), duration)}</span></th> }
    });
    view! {
        <table data-outcome="" aria-label="Key delay">
            <thead><tr><th scope="col">"Key delay, ms" <small>"mean / worst"</small></th>{names}</tr></thead>
            <tbody>{row("Measured", 0)} {row("Model", 1)}</tbody>
        </table>
    }
}

#[component]
fn FinishingOrder(load: BusyLoad) -> impl IntoView {
    let place = |place: usize| {
        let finish = move || load.finished.read().get(place).copied();
        let time = move || finish().map_or("working".into(), |(_, time)| format!("after {}", duration(time)));
        view! { <li><b>{move || finish().map_or("…", |(name, _)| name)}</b> <span>{time}</span></li> }
    };
    let first_tap = move || {
        load.first_tap_ms
            .get()
            .map_or("No tap yet.".into(), |ms| format!("The first tap waited {}.", duration(ms)))
    };
    // The press starts the jobs, so its release is a real tap in the middle of them.
    let on_key = move |event: KeyboardEvent| _ = (event.key() == " ").then(|| load.start_again());
    view! {
        <ol data-outcome="" aria-label="Order of finishing">{[0, 1, 2, 3].map(place)}</ol>
        <div class="inspector-retry">
            <button type="button" on:pointerdown=move |_| load.start_again() on:keydown=on_key>"Tap while it loads"</button>
            <span data-first-tap="">{first_tap}</span>
        </div>
    }
}
