//! Joins the observer, the sightings, the batcher and the sender, through a page view's life: it is shown,
//! hidden, perhaps shown again, and left. A page that is restored is a new view.
//!
//! There is no `unload` listener, which would keep the page out of the back/forward cache.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;

use gloo_events::{EventListener, EventListenerOptions};
use idlewire_scheduler::{Idle, IdleReason, now};
use js_sys::{Array, Function};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, MouseEvent, ResizeObserver};

use super::batcher::Batcher;
use super::observer::{Change, Observer};
use super::options::WriteBody;
use super::sightings::Sightings;
use super::{Batch, ImpressionEvent, ImpressionOptions, Kind, Reason, Record};
use crate::Listeners;
use crate::browser::property;
use crate::delivery::sender::Sender;
use crate::timer::{self, Timer};

/// Entries carry their own times, so reading them late loses nothing, and one task serves several frames.
const READ_AFTER: Duration = Duration::from_millis(50);

type Step = fn(&Rc<Tracker>);

const WINDOW_EVENTS: [(&str, Step); 6] = [
    ("visibilitychange", Tracker::follow_visibility),
    ("prerenderingchange", Tracker::follow_visibility),
    ("pageshow", |tracker| {
        tracker.has_left.set(false);
        tracker.follow_visibility();
    }),
    ("pagehide", |tracker| {
        tracker.has_left.set(true);
        tracker.begin_new_view();
    }),
    ("resize", Tracker::follow_layout),
    ("scroll", |tracker| {
        if tracker.observer.has_tall_elements() {
            tracker.read();
            tracker.observer.look_again();
        }
    }),
];

pub struct Tracker {
    pub options: ImpressionOptions,
    pub observer: Observer,
    pub sender: Rc<Sender>,
    pub listeners: Listeners<ImpressionEvent>,
    write_body: Box<WriteBody>,
    sightings: RefCell<Sightings>,
    batcher: RefCell<Batcher>,
    is_shown: Cell<bool>,
    was_shown: Cell<bool>,
    has_left: Cell<bool>,
    is_read_booked: Cell<bool>,
    read_timer: Timer,
    layout_timer: Timer,
    dwell_timer: Timer,
    batch_timer: Timer,
    resizes: (ResizeObserver, Closure<dyn Fn()>),
    _window_listeners: [EventListener; WINDOW_EVENTS.len()],
    _click_listeners: Option<[EventListener; 2]>,
}

fn step(tracker: &Weak<Tracker>, step: Step) -> impl Fn() + use<> {
    let tracker = tracker.clone();
    move || _ = tracker.upgrade().inspect(step)
}

impl Tracker {
    pub fn new(mut options: ImpressionOptions) -> Rc<Self> {
        let write_body = options.take_body_writer();
        Rc::new_cyclic(|this: &Weak<Self>| {
            let on_resize = Closure::new(step(this, |tracker| {
                // The page's height may change with every key, whose frame need not wait for this.
                tracker.after(&tracker.layout_timer, "follow layout", READ_AFTER, Self::follow_layout);
            }));
            let resizes = ResizeObserver::new(on_resize.as_ref().unchecked_ref()).unwrap_throw();
            resizes.observe(&document().document_element().unwrap_throw());
            // In a microtask, so that the app can add its listeners first.
            leptos::prelude::queue_microtask(step(this, Self::start));
            let observed = this.clone();
            let on_entries = move |entries| _ = observed.upgrade().map(|this| this.on_entries(entries));
            Self {
                observer: Observer::new(options.threshold, options.attribute, on_entries),
                sender: Sender::new(options.endpoint.clone()),
                listeners: Listeners::default(),
                write_body,
                sightings: RefCell::new(Sightings::new(options.dwell.as_secs_f64() * 1000.0)),
                batcher: RefCell::default(),
                is_shown: Cell::new(false),
                was_shown: Cell::new(false),
                has_left: Cell::new(false),
                is_read_booked: Cell::new(false),
                read_timer: Timer::default(),
                layout_timer: Timer::default(),
                dwell_timer: Timer::default(),
                batch_timer: Timer::default(),
                resizes: (resizes, on_resize),
                _window_listeners: WINDOW_EVENTS.map(|(name, handle)| {
                    let (handle, capture) =
                        (step(this, handle), EventListenerOptions::run_in_capture_phase());
                    EventListener::new_with_options(&window(), name, capture, move |_| handle())
                }),
                _click_listeners: options.counts_clicks.then(|| {
                    ["click", "auxclick"].map(|name| {
                        let (this, capture) = (this.clone(), EventListenerOptions::run_in_capture_phase());
                        let handle = move |event: &Event| _ = this.upgrade().map(|this| this.on_click(event));
                        EventListener::new_with_options(&window(), name, capture, handle)
                    })
                }),
                options,
            }
        })
    }

    fn start(self: &Rc<Self>) {
        self.follow_visibility();
        // The island loader has been watching, and hands over what it saw.
        if let Ok(take) = property(&window(), "idlewireTakeEntries").dyn_into::<Function>() {
            self.observer.keep(take.call0(&JsValue::NULL).unwrap_throw().unchecked_into());
            if self.is_shown.get() { self.book_read() } else { self.hide() }
        }
    }

    fn follow_visibility(self: &Rc<Self>) {
        let document = document();
        let is_shown =
            !self.has_left.get() && !document.hidden() && !property(&document, "prerendering").is_truthy();
        if is_shown && !self.is_shown.replace(true) {
            self.observer.resume();
            self.sender.adopt_saved();
            self.listeners.emit(&ImpressionEvent::Shown { is_new_view: !self.was_shown.replace(true) });
        } else if !is_shown && self.is_shown.get() {
            self.hide();
        }
    }

    fn hide(self: &Rc<Self>) {
        self.apply(self.observer.pause());
        self.is_shown.set(false);
        self.listeners.emit(&ImpressionEvent::Hidden);
        self.flush(Reason::Hidden);
    }

    /// Sends what the view has left to report.
    pub fn end_view(self: &Rc<Self>) {
        if self.is_shown.get() {
            self.hide();
        }
    }

    pub fn begin_new_view(self: &Rc<Self>) {
        self.end_view();
        self.sightings.replace(Sightings::new(self.options.dwell.as_secs_f64() * 1000.0));
        self.sender.begin_new_view();
        self.was_shown.set(false);
        self.follow_visibility();
    }

    fn follow_layout(self: &Rc<Self>) {
        if self.is_shown.get() {
            self.read();
            self.observer.resume();
            self.observer.look_again();
        }
    }

    fn on_entries(self: &Rc<Self>, entries: Array) {
        let start = now();
        self.observer.keep(entries);
        if self.options.is_naive {
            self.read()
        } else {
            self.book_read()
        }
        self.listeners.emit(&ImpressionEvent::Observed { start });
    }

    /// Only records the click. If the link leaves the page, the record is sent in the page's last batch.
    fn on_click(self: &Rc<Self>, event: &Event) {
        let opens_menu = event.dyn_ref::<MouseEvent>().is_some_and(|event| event.button() > 1);
        let link = event.target().and_then(|target| target.dyn_ref::<Element>()?.closest("a[href]").ok()?);
        let element = link.and_then(|link| link.closest(&format!("[{}]", self.options.attribute)).ok()?);
        if let Some(element) = element.filter(|_| !opens_menu) {
            self.observer.keep(Array::of1(&element));
            self.read();
        }
    }

    pub fn unwatch(self: &Rc<Self>, element: Element) {
        self.observer.unwatch(element);
        self.book_read();
    }

    fn book_read(self: &Rc<Self>) {
        if !self.is_read_booked.replace(true) {
            self.after(&self.read_timer, "read sightings", READ_AFTER, |this| {
                this.is_read_booked.set(false);
                this.read();
            });
        }
    }

    pub fn read(self: &Rc<Self>) {
        self.apply(self.observer.read());
    }

    fn apply(self: &Rc<Self>, changes: Vec<Change>) {
        for change in changes {
            match change {
                Change::Entered(element, key, at) => self.enter(element, key, at),
                Change::Left(key, at) => self.sightings.borrow_mut().leave(&key, at),
                Change::AllLeft(at) => self.sightings.borrow_mut().leave_all(at),
                Change::Clicked(element) => self.click(element),
            }
        }
        let now = now();
        let dwells = self.sightings.borrow_mut().take_dwells(now);
        for (key, is_first) in dwells {
            if is_first {
                self.batcher
                    .borrow_mut()
                    .add(Record { kind: Kind::Viewable, key: key.clone(), placement: None }, now);
            }
            self.listeners.emit(&ImpressionEvent::Dwelt { key, is_first });
        }
        if let Some(due) = self.sightings.borrow().next_due() {
            self.after(&self.dwell_timer, "dwell", timer::duration(due - now), Self::read);
        }
        self.book_batch();
    }

    fn enter(self: &Rc<Self>, element: Element, key: String, at: f64) {
        if !self.sightings.borrow_mut().enter(&key, at) {
            return;
        }
        let placement = self.placement(&element);
        self.batcher.borrow_mut().add(Record { kind: Kind::Impression, key: key.clone(), placement }, at);
        self.listeners.emit(&ImpressionEvent::Seen { key, element });
        if self.options.is_naive {
            self.flush(Reason::Naive);
        }
    }

    fn click(self: &Rc<Self>, element: Element) {
        let Some(key) = element.get_attribute(self.options.attribute) else { return };
        if self.sightings.borrow_mut().click(&key) {
            let (placement, now) = (self.placement(&element), now());
            self.enter(element, key.clone(), now);
            self.sightings.borrow_mut().leave(&key, now);
            self.batcher.borrow_mut().add(Record { kind: Kind::Click, key, placement }, now);
        }
    }

    fn placement(&self, element: &Element) -> Option<String> {
        element.get_attribute(self.options.placement_attribute?)
    }

    pub fn record(self: &Rc<Self>, record: Record) {
        self.batcher.borrow_mut().add(record, now());
        if self.is_shown.get() { self.book_batch() } else { self.flush(Reason::Hidden) }
    }

    fn book_batch(self: &Rc<Self>) {
        let Some(timing) = self.batcher.borrow().timing(now()) else { return };
        if timing.wait > 0.0 {
            return self.after(
                &self.batch_timer,
                "space batches",
                timer::duration(timing.wait),
                Self::book_batch,
            );
        }
        let this = Rc::downgrade(self);
        let job = Idle::new("beacon").key(self.options.endpoint.clone()).must_run();
        job.timeout(timer::duration(timing.timeout)).run(move |reason| {
            // The records may have been sent meanwhile, when the page was hidden.
            let is_due =
                |this: &Rc<Self>| this.batcher.borrow().timing(now()).is_some_and(|due| due.wait == 0.0);
            if let Some(this) = this.upgrade().filter(is_due) {
                match reason {
                    IdleReason::Idle => this.flush(Reason::Idle),
                    IdleReason::Timeout => this.flush(Reason::Timeout),
                    IdleReason::Hidden => this.end_view(),
                }
            }
        });
    }

    fn flush(&self, reason: Reason) {
        let mut batches = self.batcher.borrow_mut().take(now(), reason);
        if batches.is_empty() {
            batches.push(Batch { reason, records: Vec::new() });
        }
        for batch in &batches {
            self.sender.queue(&|receipt| (self.write_body)(receipt, batch));
        }
        let may_never_run_again = self.has_left.get() || document().hidden();
        if may_never_run_again { self.sender.send_before_leaving() } else { self.sender.send_due() }
    }

    fn after(self: &Rc<Self>, timer: &Timer, name: &'static str, delay: Duration, work: Step) {
        timer.start(name, delay, step(&Rc::downgrade(self), work));
    }
}

impl Drop for Tracker {
    fn drop(&mut self) {
        self.resizes.0.disconnect();
    }
}
