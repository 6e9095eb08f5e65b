//! One `IntersectionObserver` for every element.
//! Its callback only keeps the entries; a later task reads them.

use std::cell::{Cell, RefCell};

use idlewire_scheduler::now;
use js_sys::{Array, Function, Set};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, IntersectionObserverInit};

use super::sightings::{Overlap, ROUNDING};
use crate::browser::property;

/// An element's key came into view, or left it, at a time.
pub enum Change {
    Entered(Element, String, f64),
    Left(String, f64),
    AllLeft(f64),
    Clicked(Element),
}

pub struct Observer {
    threshold: f64,
    attribute: &'static str,
    on_entries: Closure<dyn Fn(Array)>,
    /// The observer and its root margin, or `None` while it is paused.
    running: RefCell<Option<(IntersectionObserver, String)>>,
    /// The lists of entries that have not been read.
    unread: RefCell<Vec<Array>>,
    watched: Set,
    /// No longer watched, but still observed, so that the frame in which they go is known.
    leaving: RefCell<Vec<Element>>,
    in_view: RefCell<Vec<(Element, String)>>,
    /// Elements that touch the viewport with too little of themselves.
    on_the_edge: Set,
    has_tall_elements: Cell<bool>,
}

impl Observer {
    /// It starts paused.
    pub fn new(threshold: f64, attribute: &'static str, on_entries: impl Fn(Array) + 'static) -> Self {
        Self {
            threshold,
            attribute,
            on_entries: Closure::new(on_entries),
            running: RefCell::default(),
            unread: RefCell::default(),
            watched: Set::default(),
            leaving: RefCell::default(),
            in_view: RefCell::default(),
            on_the_edge: Set::default(),
            has_tall_elements: Cell::new(false),
        }
    }

    /// Starts, or starts again if what covers the viewport has changed.
    pub fn resume(&self) {
        let margin = covered_margin();
        if self.running.borrow().as_ref().is_some_and(|(_, current)| *current == margin) {
            return;
        }
        self.disconnect();
        let options = IntersectionObserverInit::new();
        options.set_root_margin(&margin);
        options.set_threshold(&Array::of2(&0.into(), &(self.threshold - ROUNDING).max(0.0).into()));
        let callback: &Function = self.on_entries.as_ref().unchecked_ref();
        let observer = IntersectionObserver::new_with_options(callback, &options).unwrap_throw();
        Array::from(&self.watched).iter().for_each(|element| observer.observe(element.unchecked_ref()));
        self.running.replace(Some((observer, margin)));
    }

    /// Everything leaves the view, until it is resumed.
    pub fn pause(&self) -> Vec<Change> {
        self.disconnect();
        let mut changes = self.read();
        self.in_view.take();
        self.on_the_edge.clear();
        changes.push(Change::AllLeft(now()));
        changes
    }

    pub fn keep(&self, entries: Array) {
        self.unread.borrow_mut().push(entries);
    }

    pub fn watch(&self, element: &Element) {
        self.watched.add(element);
        self.observe_afresh(element);
    }

    pub fn unwatch(&self, element: Element) {
        self.watched.delete(&element);
        self.leaving.borrow_mut().push(element);
    }

    pub fn has_tall_elements(&self) -> bool {
        self.has_tall_elements.get()
    }

    /// A tall element crosses no threshold as it fills the viewport, nor does an element as it grows tall.
    pub fn look_again(&self) {
        Array::from(&self.on_the_edge)
            .iter()
            .for_each(|element| self.observe_afresh(element.unchecked_ref()));
    }

    pub fn in_view(&self) -> Vec<(Element, String)> {
        self.in_view.borrow().clone()
    }

    pub fn read(&self) -> Vec<Change> {
        let mut lists = self.unread.take();
        lists.extend(self.running.borrow().as_ref().map(|(observer, _)| observer.take_records()));
        let mut changes = Vec::new();
        for entry in lists.iter().flat_map(Array::iter) {
            match entry.as_f64() {
                // The island loader notes when the page was hidden, and what was clicked.
                Some(at) => {
                    self.in_view.take();
                    changes.push(Change::AllLeft(at));
                }
                None if entry.is_instance_of::<Element>() => {
                    changes.push(Change::Clicked(entry.unchecked_into()))
                }
                None => self.read_entry(entry.unchecked_ref(), &mut changes),
            }
        }
        for element in self.leaving.take().into_iter().filter(|element| !self.watched.has(element)) {
            self.running.borrow().as_ref().inspect(|(observer, _)| observer.unobserve(&element));
            self.on_the_edge.delete(&element);
            self.set_key_in_view(element, None, now(), &mut changes);
        }
        changes
    }

    fn read_entry(&self, entry: &IntersectionObserverEntry, changes: &mut Vec<Change>) {
        let (element, overlap) = (entry.target(), self.overlap(entry));
        if overlap.is_some_and(|overlap| !overlap.meets_threshold()) {
            self.on_the_edge.add(&element);
        } else {
            self.on_the_edge.delete(&element);
        }
        // The page may have scrolled since this entry, while nothing was following it.
        if overlap.is_some_and(|overlap| overlap.is_tall()) && !self.has_tall_elements.replace(true) {
            self.observe_afresh(&element);
        }
        let key = overlap.filter(Overlap::is_in_view).and_then(|_| element.get_attribute(self.attribute));
        self.set_key_in_view(element, key, entry.time(), changes);
    }

    fn set_key_in_view(&self, element: Element, key: Option<String>, at: f64, changes: &mut Vec<Change>) {
        let mut in_view = self.in_view.borrow_mut();
        let place = in_view.iter().position(|(other, _)| *other == element);
        if place.map(|place| &in_view[place].1) == key.as_ref() {
            return;
        }
        changes.extend(place.map(|place| Change::Left(in_view.remove(place).1, at)));
        if let Some(key) = key {
            in_view.push((element.clone(), key.clone()));
            changes.push(Change::Entered(element, key, at));
        }
    }

    fn overlap(&self, entry: &IntersectionObserverEntry) -> Option<Overlap> {
        entry.is_intersecting().then(|| {
            let inside = entry.intersection_rect();
            Overlap {
                threshold: self.threshold,
                ratio: entry.intersection_ratio(),
                width: inside.width(),
                height: inside.height(),
                element_height: entry.bounding_client_rect().height(),
                viewport_height: entry.root_bounds().map_or(f64::INFINITY, |root| root.height()),
            }
        })
    }

    /// Observing an element again always gives an entry, even if nothing has changed.
    fn observe_afresh(&self, element: &Element) {
        if let Some((observer, _)) = &*self.running.borrow() {
            observer.unobserve(element);
            observer.observe(element);
        }
    }

    fn disconnect(&self) {
        if let Some((observer, _)) = self.running.take() {
            self.keep(observer.take_records());
            observer.disconnect();
        }
    }
}

impl Drop for Observer {
    fn drop(&mut self) {
        self.disconnect();
    }
}

/// The root's `scroll-padding` is how a page says what its fixed bars cover.
fn covered_margin() -> String {
    let style = document().document_element().and_then(|root| window().get_computed_style(&root).ok()?);
    let side = |name| {
        let length = style.as_ref().and_then(|style| property(style, name).as_string());
        length
            .filter(|length| length.ends_with("px") || length.ends_with('%'))
            .unwrap_or_else(|| "0px".into())
    };
    format!("-{} 0px -{}", side("scrollPaddingTop"), side("scrollPaddingBottom"))
}
