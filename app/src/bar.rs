//! The slim bar: the mode switch, the switch for synthetic cost, and live counts.

use std::time::Duration;

use gloo_events::{EventListener, EventListenerOptions};
use idlewire_leptos::delivery::DeliveryEvent;
use idlewire_leptos::impressions::ImpressionEvent;
use idlewire_leptos::prefetch::{Outcome, PrefetchEvent};
use idlewire_scheduler::{Task, now};
use leptos::prelude::*;

use crate::activity::{Activity, Event};
use crate::address;
use crate::format::grouped;
use crate::mode::Mode;
use crate::settings::{self, SLOW_FILTER_MS, use_settings};

/// Counts are drawn together, and apart from the work that they count.
const DRAW_AFTER: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Default)]
struct Counts {
    seen: usize,
    batches: usize,
    prefetches: usize,
    worst_key_delay_ms: Option<usize>,
}

#[cfg_attr(feature = "lazy", island(lazy))]
#[cfg_attr(not(feature = "lazy"), island)]
pub fn Bar(is_inspecting: bool) -> impl IntoView {
    let settings = use_settings();
    let (counts, update) = use_counts();
    let set_slow = move |is_on: bool| {
        settings::experiment(settings, |settings| {
            settings.filter_cost_ms = if is_on { SLOW_FILTER_MS } else { 0 }
        });
        address::keep("slow", if is_on { "1" } else { "" });
        update(&|counts| counts.worst_key_delay_ms = None);
    };
    // The reader may have been quicker than the hydration, so the box is never unchecked for them.
    let switch = NodeRef::<leptos::html::Input>::new();
    switch.on_load(move |switch| {
        switch.set_checked(switch.checked() || settings.read_untracked().filter_cost_ms > 0)
    });

    let mode_link = move |mode: Mode, label: &'static str| {
        let is_current = settings.read_untracked().page.mode == mode;
        view! { <ParameterLink name="mode" value=mode.name() attr:aria-current=is_current.then_some("true")>{label}</ParameterLink> }
    };
    let count = move |name: &'static str, label: &'static str, text: fn(Counts) -> String| {
        view! { <div><dt>{label}</dt><dd data-count=name>{move || text(counts.get())}</dd></div> }
    };
    let (inspect, label) = if is_inspecting { ("", "Close") } else { ("1", "Inspect") };
    view! {
        <aside class="bar" aria-label="Scheduling">
            <nav aria-label="Mode">{mode_link(Mode::Scheduled, "Scheduled")} {mode_link(Mode::Naive, "Naive")}</nav>
            <label>
                <input
                    node_ref=switch
                    type="checkbox"
                    role="switch"
                    autocomplete="off"
                    on:change=move |event| set_slow(event_target_checked(&event))
                />
                <span>"Slow phone " <small>"synthetic 240 ms filter"</small></span>
            </label>
            <dl>
                {count("seen", "Seen", |counts| grouped(counts.seen))}
                {count("batches", "Batches", |counts| grouped(counts.batches))}
                {count("prefetches", "Prefetches", |counts| grouped(counts.prefetches))}
                {count("delay", "Worst key delay", |counts| counts.worst_key_delay_ms.map_or("–".into(), |ms| grouped(ms) + " ms"))}
            </dl>
            <ParameterLink name="inspect" value=inspect attr:aria-label=is_inspecting.then_some("Close inspector")>{label}</ParameterLink>
        </aside>
    }
}

/// A page is rendered once for all its addresses, so the link learns the rest of this one as it is followed.
#[component]
fn ParameterLink(name: &'static str, value: &'static str, children: Children) -> impl IntoView {
    let href = RwSignal::new(if value.is_empty() { "/".to_owned() } else { format!("/?{name}={value}") });
    view! { <a href=href on:click=move |_| href.set(address::with(&[(name, value)]))>{children()}</a> }
}

fn use_counts() -> (ReadSignal<Counts>, impl Fn(&dyn Fn(&mut Counts)) + Copy) {
    let (shown, show) = signal(Counts::default());
    let (latest, is_booked) = (StoredValue::new(Counts::default()), StoredValue::new(false));
    let update = move |change: &dyn Fn(&mut Counts)| {
        latest.update_value(change);
        if !std::mem::replace(&mut *is_booked.write_value(), true) {
            Task::new("bar").delay(DRAW_AFTER).deadline(DRAW_AFTER).run(move || {
                is_booked.set_value(false);
                show.set(latest.get_value());
            });
        }
    };
    expect_context::<Activity>().listen(move |event, _| match event {
        Event::Impression(ImpressionEvent::Seen { .. }) => update(&|counts| counts.seen += 1),
        Event::Delivery(DeliveryEvent::Queued(_)) => update(&|counts| counts.batches += 1),
        Event::Prefetch(PrefetchEvent::Ended(_, Outcome::Fetched)) => {
            update(&|counts| counts.prefetches += 1)
        }
        _ => {}
    });
    Effect::new(move |_| {
        EventListener::new_with_options(
            &window(),
            "keydown",
            EventListenerOptions::run_in_capture_phase(),
            move |key| {
                let delay = Some((now() - key.time_stamp()) as usize);
                update(&|counts| counts.worst_key_delay_ms = counts.worst_key_delay_ms.max(delay));
            },
        )
    });
    (shown, update)
}
