//! The page's events, which the bar, the inspector and the vitals listen to.
//! Times are on the scheduler's clock.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use idlewire_leptos::delivery::DeliveryEvent;
use idlewire_leptos::impressions::ImpressionEvent;
use idlewire_leptos::prefetch::PrefetchEvent;
use idlewire_leptos::timeline::{duration, ms};
use idlewire_leptos::{InBrowser, Listeners};
use idlewire_scheduler::now;
use idlewire_scheduler::trace::{self, Run, Subscription};
use idlewire_search::Progress;
use serde::{Deserialize, Serialize};

use crate::format::grouped;

const MOST_KEPT: usize = 5_000;

#[derive(Clone, Debug)]
pub enum Event {
    Impression(ImpressionEvent),
    Delivery(DeliveryEvent),
    Prefetch(PrefetchEvent),
    /// Work that naive mode does outside the scheduler ran, from `start` until now.
    Unscheduled {
        name: &'static str,
        start: f64,
    },
    /// A task ran before the instruments had loaded.
    Ran(Run),
    /// An experiment's animation drew a frame, from `start` until now.
    Animated {
        name: &'static str,
        start: f64,
    },
    /// An experiment has reached the moment that it is about.
    Noteworthy,
    /// The reader means to search.
    IndexWanted,
    Indexing(Progress),
    /// Every story of the edition is in the index.
    IndexReady,
    Searched(Source),
    /// A slice ran in the worker.
    WorkerRan {
        name: String,
        start: f64,
        end: f64,
    },
    WorkerPrice(WorkerPrice),
}

/// What the worker has cost so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WorkerPrice {
    pub start_up_ms: f64,
    /// Its WASM memory: the archive, the index and its own copy of the module's data.
    pub memory_bytes: usize,
    /// In both directions.
    pub messages: usize,
    pub message_bytes: usize,
}

impl WorkerPrice {
    pub fn in_words(self) -> String {
        let [memory, sent] =
            [self.memory_bytes, self.message_bytes].map(|bytes| ms((bytes as f64 / 1e5).round() / 10.0));
        let (start_up, messages) = (duration(self.start_up_ms), grouped(self.messages));
        format!("{start_up} to start, {memory} MB of memory, {messages} messages of {sent} MB in all")
    }
}

/// Who answered a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Source {
    #[default]
    Server,
    Index,
    /// The browser held the whole archive, but had yet to index it.
    Scan,
    /// The server failed, so the browser searched the part of the archive that it held.
    Partial,
}

#[derive(Default)]
struct Log {
    listeners: Listeners<(Event, f64)>,
    /// The latest events, for instruments that load late. `None` on a page without instruments.
    kept: Option<RefCell<VecDeque<(Event, f64)>>>,
    tracing: Cell<Option<Subscription>>,
}

pub fn use_activity() -> Activity {
    leptos::prelude::use_context().expect("the page has a PageContext")
}

#[derive(Clone, Copy)]
pub struct Activity(InBrowser<Log>);

impl Activity {
    pub fn new(keeps_events: bool) -> Self {
        let log =
            InBrowser::new(|| Rc::new(Log { kept: keeps_events.then(RefCell::default), ..Log::default() }));
        if let Some(tracing) = log.get().filter(|_| keeps_events) {
            tracing.tracing.set(Some(trace::subscribe(move |run| Self(log).report(Event::Ran(*run)))));
        }
        Self(log)
    }

    /// For when the instruments have loaded, since they subscribe to the scheduler's trace themselves.
    pub fn stop_tracing(self) {
        self.0.get().inspect(|log| drop(log.tracing.take()));
    }

    pub fn report(self, event: Event) {
        let Some(log) = self.0.get() else { return };
        let entry = (event, now());
        log.listeners.emit(&entry);
        if let Some(mut kept) = log.kept.as_ref().map(RefCell::borrow_mut) {
            if kept.len() == MOST_KEPT {
                kept.pop_front();
            }
            kept.push_back(entry);
        }
    }

    /// Tells `listener` of each event and its time, starting with those that were kept, until the current
    /// owner is cleaned up. It should only take notes: it is called in the middle of the work that it hears
    /// about.
    pub fn listen(self, listener: impl Fn(&Event, f64) + 'static) {
        let Some(log) = self.0.get() else { return };
        log.kept.iter().for_each(|kept| kept.borrow().iter().for_each(|(event, at)| listener(event, *at)));
        log.listeners.add(move |(event, at)| listener(event, *at));
    }
}
