//! Feeds a recorder from the scheduler, the page's input and the browser's own timings.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use gloo_events::{EventListener, EventListenerOptions};
use idlewire_scheduler::{now, trace};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, PerformanceEntry};

use super::{Entry, Key, Kind, Recorder, Span};
use crate::performance::Entries;

const INPUT_EVENTS: [&str; 5] = ["keydown", "input", "pointerdown", "click", "scroll"];

pub fn start(recorder: Recorder) {
    let runs = trace::subscribe(move |run| Span::of_run(run).map_or((), |span| recorder.add(span)));
    let timings = Entries::observe(&["longtask", "event"], move |entry| on_timing(recorder, entry));
    // An event's handlers all run between its capture at the window and its return there.
    let handlers = INPUT_EVENTS.map(|name| {
        let (began, capture) = (Rc::new(Cell::new(0.0)), EventListenerOptions::run_in_capture_phase());
        let start = Rc::clone(&began);
        [
            EventListener::new_with_options(&window(), name, capture, move |_| began.set(now())),
            EventListener::new(&window(), name, move |event| on_handled(recorder, name, event, start.get())),
        ]
    });
    StoredValue::new_local((runs, timings, handlers));
}

fn on_handled(recorder: Recorder, name: &'static str, event: &Event, start: f64) {
    let end = now();
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    if target.is_some_and(|target| matches!(target.closest("[data-timeline-ignore]"), Ok(Some(_)))) {
        return;
    }
    recorder.add(Span::new(name, Kind::Input, start, end));
    let press = |is_tap| {
        let at = event.time_stamp();
        let key = Key { is_tap, ..Key::new(at, (start - at).max(0.0)) };
        recorder.record(Entry::Key(key), |state| state.recording.add_key(key));
        time_the_next_frame(recorder);
    };
    match name {
        // Autofill sends key events that no key was pressed for.
        "keydown" if event.has_type::<KeyboardEvent>() => press(false),
        "pointerdown" => press(true),
        "input" | "click" => recorder.hold(end),
        "scroll" => recorder.release(),
        _ => {}
    }
}

/// Event Timing is more exact, but leaves out quick keys, and some browsers lack it.
fn time_the_next_frame(recorder: Recorder) {
    request_animation_frame(move || {
        let start = now();
        set_timeout(
            move || recorder.change(|state| state.recording.frame_ended(start, now())),
            Duration::ZERO,
        );
    });
}

fn on_timing(recorder: Recorder, entry: &PerformanceEntry) {
    let (start, duration) = (entry.start_time(), entry.duration());
    if entry.entry_type() == "longtask" {
        recorder.change(|state| state.recording.add_long_task(start, start + duration));
    } else if matches!(entry.name().as_str(), "keydown" | "pointerdown") {
        recorder.change(|state| state.recording.key_painted(start, duration));
    }
}
