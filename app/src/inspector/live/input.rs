//! Times the page's input handlers, and each key from its press to its paint. Which key it was is not kept.

use std::cell::Cell;
use std::time::Duration;

use idlewire_app::dom;
use idlewire_scheduler::now;
use leptos::prelude::{request_animation_frame, set_timeout};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use super::note;
use crate::experiments;
use crate::timeline::{Key, Kind, Span};

thread_local!(static DISPATCHED_AT: Cell<f64> = const { Cell::new(0.0) });

pub fn start() {
    let window = dom::window();
    // An event's handlers all run between its capture at the window and its return there.
    for name in ["keydown", "input", "click", "scroll"] {
        dom::listen(&window, name, |_| DISPATCHED_AT.set(now()));
        let on_return = dom::callback(move |event| on_handled(name, event.unchecked_ref()));
        _ = window.add_event_listener_with_callback(name, &on_return);
    }
}

fn comes_from(event: &Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

fn on_handled(name: &'static str, event: &Event) {
    let (start, end) = (DISPATCHED_AT.get(), now());
    if comes_from(event, "[data-inspector]") {
        return;
    }
    note(|notes, _| {
        notes.ran(Span::new(name, Kind::Input, start, end));
        match name {
            // Autofill sends key events that no key was pressed for.
            "keydown" if !dom::property(event, "key").is_undefined() => {
                let at = event.time_stamp();
                notes.pressed(Key { at, delay: (start - at).max(0.0), latency: None });
                time_the_next_frame();
            }
            "input" if comes_from(event, "input[type=search]") => {
                notes.viewport.hold(end);
                experiments::live::on_typed(notes.recording.keys().last());
            }
            "scroll" => notes.viewport.release(),
            _ => {}
        }
    });
}

/// Event Timing is more exact, but leaves out quick keys, and some browsers lack it.
fn time_the_next_frame() {
    request_animation_frame(|| {
        let start = now();
        set_timeout(move || note(|notes, now| notes.recording.frame_ended(start, now)), Duration::ZERO);
    });
}
