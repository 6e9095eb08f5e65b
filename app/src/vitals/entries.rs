//! The browser's performance entries.

use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{PerformanceObserver, PerformanceObserverEntryList};

use crate::dom;

/// The shortest event that a browser will report.
const SHORTEST_EVENT_MS: u32 = 16;

/// Hands over the entries of each kind that the browser has, starting with those from before the call.
pub fn observe(kinds: &[&str], take: fn(&Array)) -> PerformanceObserver {
    let on_entries =
        dom::callback(move |list| take(&list.unchecked_into::<PerformanceObserverEntryList>().get_entries()));
    let observer = PerformanceObserver::new(&on_entries).unwrap_throw();
    for &kind in kinds.iter().filter(|kind| is_supported(kind)) {
        observer.observe(&dom::options(&[
            ("type", kind.into()),
            ("buffered", true.into()),
            ("durationThreshold", SHORTEST_EVENT_MS.into()),
        ]));
    }
    observer
}

pub fn is_supported(kind: &str) -> bool {
    let kinds = dom::property(&dom::property(&dom::window(), "PerformanceObserver"), "supportedEntryTypes");
    kinds.unchecked_into::<Array>().includes(&kind.into(), 0)
}
