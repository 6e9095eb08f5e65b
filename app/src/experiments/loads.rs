//! Synthetic work that goes on for as long as the page is shown. It takes no notice of the mode.

use std::time::Duration;

use idlewire_leptos::sleep;
use idlewire_scheduler::{Controller, Priority, Scope, Task, now, yield_behind};
use leptos::prelude::*;

use crate::activity::{Event, use_activity};

const PIECE_MS: f64 = 4.0;
const FRAME_WORK_MS: f64 = 8.0;
const SWEEP_MS: f64 = 2000.0;
const HIDDEN_REST: Duration = Duration::from_millis(500);

pub fn spin(ms: f64) {
    let end = now() + ms;
    while now() < end {}
}

#[component]
pub fn Banner(is_demoted: Signal<bool>) -> impl IntoView {
    let activity = use_activity();
    // Holds the timeline when the index is ready, or the banner's work would scroll that out of sight.
    activity.listen(move |event, _| {
        if matches!(event, Event::IndexReady) {
            activity.report(Event::Noteworthy);
        }
    });
    Effect::new(move |running: Option<Controller>| {
        let priority = if is_demoted.get() { Priority::Background } else { Priority::UserBlocking };
        let banner = running.unwrap_or_else(|| {
            let banner = Controller::new(priority);
            keep_busy(Task::new("banner (synthetic)").controller(&banner));
            banner
        });
        banner.set_priority(priority);
        banner
    });
    view! { <Strip label="SALE! Offer ends soon!" is_moving=true each_frame=|| () /> }
}

/// It works in each frame, and prepares the next in all the time between, which leaves none idle.
#[component]
pub fn Animation(is_on: Signal<bool>) -> impl IntoView {
    let (name, activity) = ("animation (synthetic)", use_activity());
    Effect::new(move |_| {
        let scope = Scope::new();
        if is_on.get() {
            keep_busy(Task::new(name).priority(Priority::Background).scope(&scope));
        }
        scope
    });
    let each_frame = move || {
        let start = now();
        spin(FRAME_WORK_MS);
        activity.report(Event::Animated { name, start });
    };
    view! { <Strip label="a heavy animation" is_moving=is_on each_frame /> }
}

/// What a load looks like on the page.
#[component]
fn Strip(
    label: &'static str,
    #[prop(into)] is_moving: Signal<bool>,
    each_frame: impl Fn() + Copy + 'static,
) -> impl IntoView {
    let (marker, frames) = (NodeRef::<leptos::html::I>::new(), Trigger::new());
    Effect::new(move |booked: Option<Option<AnimationFrameRequestHandle>>| {
        frames.track();
        booked.flatten().inspect(|frame| frame.cancel());
        let marker = marker.get().filter(|_| is_moving.get())?;
        let draw = move || {
            each_frame();
            let percent = (100.0 * (now() % SWEEP_MS) / SWEEP_MS) as u32;
            _ = web_sys::HtmlElement::style(&marker).set_property("--sweep", &format!("{percent}%"));
            frames.notify();
        };
        request_animation_frame_with_handle(draw).ok()
    });
    view! { <p class="synthetic-load">"Synthetic load: " {label} <i node_ref=marker></i></p> }
}

fn keep_busy(task: Task) {
    task.spawn(async {
        loop {
            if document().hidden() {
                sleep("rest while hidden", HIDDEN_REST).await;
            } else {
                spin(PIECE_MS);
                yield_behind().await;
            }
        }
    });
}
