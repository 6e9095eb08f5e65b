//! The queues, the index, what this browser offers, and the inspector's own cost.

use idlewire_leptos::performance::is_supported;
use idlewire_leptos::timeline::{Cost, Kind, ms};
use idlewire_scheduler::trace::{self, Lane};
use idlewire_scheduler::{Priority, now};
use idlewire_search::Progress;
use leptos::prelude::*;

use crate::format::grouped;
use crate::inspector::labels::use_labels;
use crate::inspector::{Instruments, Notes};

const QUEUES: [Lane; 4] = [
    Lane::Task(Priority::UserBlocking),
    Lane::Task(Priority::UserVisible),
    Lane::Task(Priority::Background),
    Lane::Idle,
];

#[component]
pub fn Gauges() -> impl IntoView {
    let instruments: Instruments = expect_context();
    let is_labelled = RwSignal::new(true);
    use_labels(instruments, is_labelled.into());
    view! {
        <div class="inspector-pair">{queues(instruments)} {apis()}</div>
        <dl class="inspector-facts">
            <dt>"Index"</dt>
            <dd data-index="">
                <progress aria-label="Stories indexed" max="100" value=instruments.memo(percent_indexed)></progress>
                {instruments.text(index_in_words)}
            </dd>
            <dt>"Own cost"</dt>
            <dd>{instruments.text(move |notes| cost_in_words(instruments.recorder.cost(), notes))}</dd>
            <dt>"Cards"</dt>
            <dd>
                <label>
                    <input type="checkbox" checked on:change=move |event| is_labelled.set(event_target_checked(&event)) />
                    "Label each with its state"
                </label>
            </dd>
        </dl>
    }
    .into_any()
}

fn queues(instruments: Instruments) -> AnyView {
    let row = |lane: Lane| {
        let (kind, deepest) = (Kind::from(lane), StoredValue::new(0));
        instruments
            .recorder
            .on_entry(move |_| deepest.update_value(|most| *most = trace::waiting(lane).max(*most)));
        view! {
            <tr>
                <th scope="row" data-queue=kind.name()>{kind.name()}</th>
                <td>{instruments.text(move |_| grouped(trace::waiting(lane)))}</td>
                <td>{instruments.text(move |_| grouped(deepest.get_value()))}</td>
                <td>{instruments.text(move |notes| grouped(notes.runs[kind as usize]))}</td>
            </tr>
        }
    };
    view! {
        <table class="inspector-queues" aria-label="Queues">
            <thead>
                <tr>
                    <th scope="col"><h3>"Queues"</h3></th>
                    {["now", "peak", "runs"].map(|name| view! { <th scope="col">{name}</th> })}
                </tr>
            </thead>
            <tbody>{QUEUES.map(row)}</tbody>
        </table>
    }
    .into_any()
}

fn apis() -> AnyView {
    let native = trace::native_apis();
    let apis = [
        ("scheduler.postTask", native.post_task, "MessageChannel"),
        ("scheduler.yield", native.scheduler_yield, "a new task"),
        ("requestIdleCallback", native.idle_callback, "a timer"),
        ("Event Timing", is_supported("event"), "the next frame"),
        ("Long Tasks", is_supported("longtask"), "our script only"),
    ];
    let row = |(name, is_native, stand_in): (&'static str, bool, &'static str)| {
        let (class, how) = if is_native { ("good", "native") } else { ("stand-in", stand_in) };
        let missing = (!is_native).then(|| view! { <span class="unseen">"missing, so "</span> });
        view! { <tr><th scope="row">{name}</th><td class=class>{missing} {how}</td></tr> }
    };
    view! { <table class="inspector-apis" aria-label="Browser APIs"><tbody>{apis.map(row)}</tbody></table> }
        .into_any()
}

fn percent_indexed(notes: &Notes) -> usize {
    notes.index.map_or(0, |index| 100 * index.indexed / index.total.max(1))
}

pub fn index_in_words(notes: &Notes) -> String {
    let Some(Progress { indexed, loaded, total }) = notes.index else {
        return "nothing downloaded yet".into();
    };
    let loaded = if loaded < total { format!(", {} downloaded", grouped(loaded)) } else { String::new() };
    format!("{} of {} stories{loaded}", grouped(indexed), grouped(total))
}

fn cost_in_words(cost: Cost, notes: &Notes) -> String {
    let share = (1e3 * (cost.drawing_ms + cost.other_ms + notes.cost_ms) / now()).round() / 10.0;
    format!(
        "{} ms to draw a frame, {}% of the time in all",
        ms(cost.drawing_ms / cost.frames.max(1) as f64),
        ms(share)
    )
}
