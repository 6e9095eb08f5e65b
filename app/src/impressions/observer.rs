//! One `IntersectionObserver` for every card. Its callback only keeps the entries; a later task reads them.

use std::cell::{Cell, RefCell};

use idlewire_scheduler::now;
use js_sys::{Array, Set};
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry, ResizeObserver};

use super::batcher::Kind;
use super::beacon;
use super::sightings::{HALF, Overlap, Sightings};
use crate::events::{self, Event};
use crate::{card, dom, prefetch, settings};

/// Entries carry their own times, so reading them late loses nothing, and one task serves several frames.
const READ_AFTER_MS: f64 = 50.0;

struct Watch {
    observer: IntersectionObserver,
    /// The lists of entries that have not been read.
    unread: RefCell<Vec<Array>>,
    in_view: Set,
    /// Cards that touch the viewport with less than half of themselves.
    on_the_edge: Set,
    sightings: RefCell<Sightings>,
    is_on: Cell<bool>,
    has_tall_cards: Cell<bool>,
    read_is_booked: Cell<bool>,
    dwell_is_booked: Cell<bool>,
}

thread_local!(static WATCH: Watch = Watch::new());

/// Starts to watch every card on the page.
pub fn resume() {
    WATCH.with(|watch| watch.is_on.set(true));
    dom::select_all(&dom::element("main"), card::SELECTOR).for_each(|card| watch(&card));
}

/// Reads what is pending, and counts nothing more until it is resumed.
pub fn pause() {
    WATCH.with(|watch| {
        watch.read();
        watch.is_on.set(false);
        watch.observer.disconnect();
        watch.in_view.clear();
        watch.on_the_edge.clear();
        watch.sightings.borrow_mut().leave_all(now());
        watch.read();
    });
}

/// Lets every headline earn an impression again.
pub fn begin_new_view() {
    WATCH.with(|watch| watch.sightings.take());
}

pub fn watch(card: &Element) {
    WATCH.with(|watch| {
        if watch.is_on.get() {
            watch.observer.observe(card);
        }
    });
}

/// These cards are about to be removed.
pub fn forget(cards: &[Element]) {
    WATCH.with(|watch| {
        watch.read();
        // One that is in view stays watched until it is seen to go, in the frame that brings its successor.
        for card in cards.iter().filter(|card| !watch.in_view.has(card)) {
            watch.observer.unobserve(card);
            watch.on_the_edge.delete(card);
        }
    });
}

/// Reads what is pending now.
pub fn catch_up() {
    WATCH.with(Watch::read);
}

pub fn is_in_view(id: &str) -> bool {
    WATCH.with(|watch| watch.sightings.borrow().is_in_view(id))
}

fn on_entries(entries: JsValue) {
    let start = now();
    WATCH.with(|watch| {
        watch.unread.borrow_mut().push(entries.unchecked_into());
        if settings::is_naive() {
            watch.read();
        } else if !watch.read_is_booked.replace(true) {
            dom::after("read sightings", READ_AFTER_MS, || {
                WATCH.with(|watch| {
                    watch.read_is_booked.set(false);
                    watch.read();
                });
            });
        }
    });
    events::report(Event::Observed { start });
}

impl Watch {
    fn new() -> Self {
        // A tall card crosses no threshold as it fills the viewport, nor does a card as it grows tall.
        let look_again = dom::callback(|_| WATCH.with(Self::look_again));
        ResizeObserver::new(&look_again).unwrap_throw().observe(&dom::element("main"));
        dom::listen(&dom::window(), "resize", |_| WATCH.with(Self::look_again));
        dom::listen(&dom::window(), "scroll", |_| {
            WATCH.with(|watch| watch.has_tall_cards.get().then(|| watch.look_again()));
        });
        let options = dom::options(&[("threshold", Array::of2(&0.into(), &HALF.into()).into())]);
        Self {
            observer: IntersectionObserver::new_with_options(&dom::callback(on_entries), &options)
                .unwrap_throw(),
            unread: RefCell::default(),
            in_view: Set::default(),
            on_the_edge: Set::default(),
            sightings: RefCell::default(),
            is_on: Cell::new(false),
            has_tall_cards: Cell::new(false),
            read_is_booked: Cell::new(false),
            dwell_is_booked: Cell::new(false),
        }
    }

    /// Observing a card afresh always gives an entry.
    fn look_again(&self) {
        self.read();
        for card in Array::from(&self.on_the_edge).iter().map(Element::unchecked_from_js) {
            self.observer.unobserve(&card);
            self.observer.observe(&card);
        }
    }

    fn read(&self) {
        let mut lists = self.unread.take();
        lists.push(self.observer.take_records());
        if self.is_on.get() {
            lists.iter().flat_map(Array::iter).for_each(|entry| self.read_entry(&entry.unchecked_into()));
        }

        let now = now();
        let viewable = self.sightings.borrow_mut().take_viewable(now);
        for id in &viewable {
            events::report(Event::Viewable { id });
            beacon::note(Kind::Viewable, id, now);
            prefetch::on_viewable(id);
        }
        if let Some(due) = self.sightings.borrow().next_due()
            && !self.dwell_is_booked.replace(true)
        {
            dom::after("dwell", due - now, || {
                WATCH.with(|watch| {
                    watch.dwell_is_booked.set(false);
                    watch.read();
                });
            });
        }
    }

    fn read_entry(&self, entry: &IntersectionObserverEntry) {
        let card = entry.target();
        let overlap = overlap(entry);
        if overlap.is_some_and(|overlap| !overlap.is_half_of_card()) && card.is_connected() {
            self.on_the_edge.add(&card);
        } else {
            self.on_the_edge.delete(&card);
        }
        // The page may have scrolled since this entry, while nothing was following it.
        if overlap.is_some_and(|overlap| overlap.is_tall()) && !self.has_tall_cards.replace(true) {
            dom::after("look again", 0.0, || WATCH.with(Self::look_again));
        }

        let is_in_view = overlap.is_some_and(|overlap| overlap.is_in_view());
        if is_in_view == self.in_view.has(&card) {
            return;
        }
        let (id, at) = (&card.get_attribute(card::ID_ATTRIBUTE).unwrap_or_default(), entry.time());
        if is_in_view {
            self.in_view.add(&card);
            if self.sightings.borrow_mut().enter(id, at) {
                events::report(Event::Seen { id });
                beacon::note(Kind::Impression, id, at);
                prefetch::on_seen(id);
            }
        } else {
            self.in_view.delete(&card);
            self.sightings.borrow_mut().leave(id, at);
            if !card.is_connected() {
                self.observer.unobserve(&card);
            }
        }
    }
}

fn overlap(entry: &IntersectionObserverEntry) -> Option<Overlap> {
    entry.is_intersecting().then(|| {
        let inside = entry.intersection_rect();
        Overlap {
            ratio: entry.intersection_ratio(),
            width: inside.width(),
            height: inside.height(),
            card_height: entry.bounding_client_rect().height(),
            viewport_height: entry.root_bounds().map_or(f64::INFINITY, |root| root.height()),
        }
    })
}
