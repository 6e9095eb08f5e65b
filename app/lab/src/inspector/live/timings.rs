//! What only the browser can measure: long tasks, when a key's frame was shown, and downloads.

use idlewire_app::dom;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{PerformanceEntry, PerformanceObserver, PerformanceObserverEntryList};

use super::note;
use crate::inspector::Notes;

/// The shortest event that a browser will report.
const SHORTEST_EVENT_MS: u32 = 16;

pub fn is_reported(kind: &str) -> bool {
    let kinds = dom::property(&dom::property(&dom::window(), "PerformanceObserver"), "supportedEntryTypes");
    kinds.unchecked_into::<Array>().includes(&kind.into(), 0)
}

pub fn start() {
    let on_entries = dom::callback(|list| {
        let entries = list.unchecked_into::<PerformanceObserverEntryList>().get_entries();
        note(|notes, _| entries.iter().for_each(|entry| take_in(notes, entry.unchecked_ref())));
    });
    let observer = PerformanceObserver::new(&on_entries).unwrap_throw();
    for kind in ["longtask", "event", "resource"].into_iter().filter(|kind| is_reported(kind)) {
        observer.observe(&dom::options(&[
            ("type", kind.into()),
            ("buffered", true.into()),
            ("durationThreshold", SHORTEST_EVENT_MS.into()),
        ]));
    }
}

fn take_in(notes: &mut Notes, entry: &PerformanceEntry) {
    let (name, start, duration) = (entry.name(), entry.start_time(), entry.duration());
    match entry.entry_type().as_str() {
        "longtask" => notes.recording.add_long_task(start, start + duration),
        "event" if name == "keydown" => notes.recording.key_painted(start, duration),
        // The page reports its batches and prefetches itself.
        "resource" if name.contains("/archive/") && dom::property(entry, "initiatorType") == "fetch" => {
            let chunk = name.rsplit('/').next().unwrap_or_default();
            notes.requested(format!("archive chunk {chunk}"), start, start + duration);
        }
        _ => {}
    }
}
