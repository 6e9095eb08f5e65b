//! The browser's performance entries.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{PerformanceEntry, PerformanceObserver, PerformanceObserverEntryList};

/// The shortest event that a browser will report.
const SHORTEST_EVENT_MS: u32 = 16;

/// Observes until it is dropped.
pub struct Entries {
    observer: PerformanceObserver,
    _callback: Closure<dyn Fn(PerformanceObserverEntryList)>,
}

impl Entries {
    /// Hands over the entries of each kind that the browser has, starting with those from before the call.
    pub fn observe(kinds: &[&str], take: impl Fn(&PerformanceEntry) + 'static) -> Self {
        let callback = Closure::new(move |list: PerformanceObserverEntryList| {
            list.get_entries().iter().for_each(|entry| take(entry.unchecked_ref()));
        });
        let observer = PerformanceObserver::new(callback.as_ref().unchecked_ref()).unwrap_throw();
        for &kind in kinds.iter().filter(|kind| is_supported(kind)) {
            let options = Object::new();
            for (name, value) in [
                ("type", kind.into()),
                ("buffered", true.into()),
                ("durationThreshold", SHORTEST_EVENT_MS.into()),
            ] {
                _ = Reflect::set(&options, &name.into(), &value);
            }
            observer.observe(options.unchecked_ref());
        }
        Self { observer, _callback: callback }
    }

    /// Those that have not been handed over yet.
    pub fn take_pending(&self) -> impl Iterator<Item = PerformanceEntry> + use<> {
        self.observer.take_records().into_iter().map(JsCast::unchecked_into)
    }
}

impl Drop for Entries {
    fn drop(&mut self) {
        self.observer.disconnect();
    }
}

/// Whether the browser has entries of this kind.
pub fn is_supported(kind: &str) -> bool {
    let class = Reflect::get(&js_sys::global(), &"PerformanceObserver".into());
    let kinds = class.and_then(|class| Reflect::get(&class, &"supportedEntryTypes".into()));
    kinds.is_ok_and(|kinds| kinds.unchecked_into::<Array>().includes(&kind.into(), 0))
}
