//! How responsive this page view has been: its INP, its long tasks and its wait for the index.

mod interactions;

use std::cell::RefCell;
use std::rc::Rc;

use idlewire_leptos::InBrowser;
use idlewire_leptos::impressions::ImpressionEvent;
use idlewire_leptos::performance::{Entries, is_supported};
use js_sys::Reflect;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::PerformanceEntry;

use self::interactions::Interactions;
use super::wire::Vitals;
use crate::activity::{Event, use_activity};
use crate::settings::{Settings, use_settings};

#[derive(Default)]
struct View {
    was_shown: bool,
    interactions: Interactions,
    earlier_interactions: u32,
    long_tasks: u32,
    is_index_ready: bool,
    index_wanted_at: Option<f64>,
    index_ms: Option<u32>,
    reported: Option<Vitals>,
}

struct Measurements {
    view: Rc<RefCell<View>>,
    entries: Entries,
}

#[derive(Clone, Copy)]
pub struct VitalsMeter {
    measurements: InBrowser<Measurements>,
    settings: RwSignal<Settings>,
}

pub fn use_vitals() -> VitalsMeter {
    let measurements = InBrowser::new(|| {
        let view = Rc::<RefCell<View>>::default();
        let [timed, told] = [Rc::clone(&view), Rc::clone(&view)];
        use_activity().listen(move |event, at| told.borrow_mut().hear(event, at));
        let entries = Entries::observe(&["event", "first-input", "longtask"], move |entry| {
            timed.borrow_mut().note(entry)
        });
        Rc::new(Measurements { view, entries })
    });
    VitalsMeter { measurements, settings: use_settings() }
}

impl VitalsMeter {
    /// The figures, unless they are as last taken or the page has never been shown.
    pub fn take_if_changed(self) -> Option<Vitals> {
        let measurements = self.measurements.get()?;
        let (mut view, settings) = (measurements.view.borrow_mut(), self.settings.read_untracked());
        measurements.entries.take_pending().for_each(|entry| view.note(&entry));
        let vitals = Vitals {
            mode: settings.page.mode,
            group: settings.group,
            inp_ms: view
                .interactions
                .inp_ms(interaction_count().map(|count| count - view.earlier_interactions)),
            long_tasks: is_supported("longtask").then_some(view.long_tasks),
            index_ms: view.index_ms,
        };
        (view.was_shown && view.reported.replace(vitals) != Some(vitals)).then_some(vitals)
    }
}

impl View {
    fn hear(&mut self, event: &Event, at: f64) {
        match event {
            // It was restored from the back/forward cache.
            Event::Impression(ImpressionEvent::Shown { is_new_view: true }) if self.was_shown => {
                let (earlier_interactions, is_index_ready) =
                    (interaction_count().unwrap_or(0), self.is_index_ready);
                *self = Self { was_shown: true, earlier_interactions, is_index_ready, ..Self::default() };
            }
            Event::Impression(ImpressionEvent::Shown { .. }) => self.was_shown = true,
            Event::IndexWanted => self.index_wanted_at = Some(at),
            Event::IndexReady => self.is_index_ready = true,
            _ => return,
        }
        // A small archive is indexed before it is wanted.
        // Leaving those views out would lengthen the typical wait.
        if let Some(wanted_at) = self.index_wanted_at.take_if(|_| self.is_index_ready) {
            self.index_ms = Some((at - wanted_at) as u32);
        }
    }

    fn note(&mut self, entry: &PerformanceEntry) {
        match number(entry, "interactionId") {
            Some(id) if id > 0 => self.interactions.note(id, entry.duration() as u32),
            _ => self.long_tasks += u32::from(entry.entry_type() == "longtask"),
        }
    }
}

fn interaction_count() -> Option<u32> {
    number(&window().performance()?.into(), "interactionCount")
}

/// A number that only some browsers have, and web-sys does not know.
fn number(owner: &JsValue, name: &str) -> Option<u32> {
    Reflect::get(owner, &name.into()).ok()?.as_f64().map(|number| number as u32)
}
