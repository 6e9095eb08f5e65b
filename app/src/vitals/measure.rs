//! Takes the figures from the browser, where it has them.

use std::cell::{Cell, OnceCell, RefCell};

use idlewire_scheduler::now;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{PerformanceEntry, PerformanceObserver};

use super::entries::{is_supported, observe};
use super::interactions::Interactions;
use crate::impressions::wire::Vitals;
use crate::{dom, settings};

#[derive(Default)]
struct View {
    interactions: Interactions,
    earlier_interactions: u32,
    long_tasks: u32,
    index_ms: Option<u32>,
    reported: Option<Vitals>,
}

thread_local! {
    static VIEW: RefCell<View> = RefCell::default();
    static OBSERVER: OnceCell<PerformanceObserver> = const { OnceCell::new() };
    static INDEX_WANTED_AT: Cell<Option<f64>> = const { Cell::new(None) };
    static INDEX_IS_READY: Cell<bool> = const { Cell::new(false) };
}

pub fn start() {
    let observer = observe(&["event", "first-input", "longtask"], note);
    OBSERVER.with(|cell| _ = cell.set(observer));
}

pub fn note_index_wanted() {
    INDEX_WANTED_AT.set(Some(now()));
    // A small archive is indexed before it is wanted. Leaving those views out would lengthen the typical wait.
    if INDEX_IS_READY.get() {
        note_index_ready();
    }
}

pub fn note_index_ready() {
    INDEX_IS_READY.set(true);
    if let Some(wanted_at) = INDEX_WANTED_AT.take() {
        VIEW.with_borrow_mut(|view| view.index_ms = Some((now() - wanted_at) as u32));
    }
}

pub fn begin_new_view() {
    INDEX_WANTED_AT.set(None);
    VIEW.set(View { earlier_interactions: interaction_count().unwrap_or(0), ..View::default() });
}

/// The figures, unless they are as last taken or nothing is being measured.
pub fn take_if_changed() -> Option<Vitals> {
    note(&OBSERVER.with(|observer| observer.get().map(PerformanceObserver::take_records))?);
    VIEW.with_borrow_mut(|view| {
        let vitals = Vitals {
            mode: settings::get().mode,
            group: settings::get().group,
            inp_ms: view
                .interactions
                .inp_ms(interaction_count().map(|count| count - view.earlier_interactions)),
            long_tasks: is_supported("longtask").then_some(view.long_tasks),
            index_ms: view.index_ms,
        };
        (view.reported.replace(vitals) != Some(vitals)).then_some(vitals)
    })
}

fn note(entries: &Array) {
    VIEW.with_borrow_mut(|view| {
        for entry in entries.iter().map(PerformanceEntry::unchecked_from_js) {
            match dom::property(&entry, "interactionId").as_f64() {
                Some(id) if id > 0.0 => view.interactions.note(id as u32, entry.duration() as u32),
                _ => view.long_tasks += u32::from(entry.entry_type() == "longtask"),
            }
        }
    });
}

fn interaction_count() -> Option<u32> {
    let performance = dom::property(&dom::window(), "performance");
    dom::property(&performance, "interactionCount").as_f64().map(|count| count as u32)
}
