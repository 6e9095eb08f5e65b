//! What each experiment has measured so far.

use idlewire_app::settings::{self, SLOW_FILTER_MS};
use idlewire_scheduler::trace;
use leptos::prelude::*;

use super::gauges::index_in_words;
use super::{counted, duration, reading, text};
use crate::experiments::live::{self as running, busy_load};
use crate::experiments::{Delays, SLICES, Trial, compare};
use crate::inspector::Notes;
use crate::timeline::LONG_TASK;

pub fn outcome(trial: Trial) -> AnyView {
    let sentence: fn(&Notes) -> String = match trial {
        Trial::SlowSearch => return key_delays(),
        Trial::BusyLoad => return finishing_order(),
        Trial::NoIdleTime => |notes| {
            let tally = notes.deliveries.tally;
            let on_timeout = counted(tally.on_timeout, "batch", "batches");
            format!("{on_timeout} left on the timeout, {} in idle time.", tally.in_idle_time)
        },
        Trial::RunawayBanner => |notes| {
            let search = match notes.searched_by_scan {
                Some(true) => " The last search scanned.",
                Some(false) => " The last search used it.",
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
            format!(
                "{} seen, {} prefetched.",
                counted(notes.score.seen, "headline", "headlines"),
                notes.prefetches
            )
        },
        Trial::Unreachable => |notes| {
            let tally = notes.deliveries.tally;
            let waiting = counted(tally.batches.saturating_sub(tally.stored), "batch", "batches");
            format!(
                "{waiting} waiting, {} stored, {}.",
                tally.stored,
                counted(tally.failed_attempts, "failed try", "failed tries")
            )
        },
    };
    view! { <p data-outcome>{text(sentence)}</p> }.into_any()
}

/// A column for each slice length, under its link.
fn key_delays() -> AnyView {
    let columns = SLICES.map(|slice| {
        let keys = reading(move |_| running::keys_typed_with(slice));
        Memo::new(move |_| compare(&keys.read(), SLOW_FILTER_MS.into(), settings::get().mode, slice))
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
        <table data-outcome aria-label="Key delay">
            <thead><tr><th scope="col">"Key delay, ms" <small>"mean / worst"</small></th>{names}</tr></thead>
            <tbody>{row("Measured", 0)} {row("Model", 1)}</tbody>
        </table>
    }
    .into_any()
}

fn finishing_order() -> AnyView {
    let place = |place: usize| {
        let finish = move || busy_load::finished().get(place).copied();
        let name = text(move |_| finish().map_or("…", |(name, _)| name).to_owned());
        let time =
            text(move |_| finish().map_or("working".into(), |(_, time)| format!("after {}", duration(time))));
        view! { <li><b>{name}</b> <span>{time}</span></li> }
    };
    view! { <ol data-outcome aria-label="Order of finishing">{[0, 1, 2, 3].map(place)}</ol> }.into_any()
}
