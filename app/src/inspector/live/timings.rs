//! What only the browser can measure: long tasks, when a key's frame was shown, and downloads.

use idlewire_app::dom;
use idlewire_app::vitals::entries::observe;
use wasm_bindgen::JsCast;
use web_sys::PerformanceEntry;

use super::note;
use crate::inspector::Notes;

pub fn start() {
    observe(&["longtask", "event", "resource"], |entries| {
        note(|notes, _| entries.iter().for_each(|entry| take_in(notes, entry.unchecked_ref())));
    });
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
