//! What the page does, for the bar and the inspector to show. Times are on the scheduler's clock.

use std::cell::RefCell;

use crate::impressions::outbox::Parcel;
use crate::impressions::wire::Batch;

#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// The observer's callback ran, from `start` until now.
    Observed {
        start: f64,
    },
    /// Work that naive mode does outside the scheduler ran, from `start` until now.
    Unscheduled {
        name: &'static str,
        start: f64,
    },
    Seen {
        id: &'a str,
    },
    Viewable {
        id: &'a str,
    },
    Batched {
        batch: &'a Batch,
    },
    Sent {
        parcel: &'a Parcel,
        by_beacon: bool,
    },
    /// `status` is `None` if the server was not reached.
    Answered {
        parcel: &'a Parcel,
        status: Option<u16>,
    },
    PrefetchStarted {
        id: &'a str,
    },
    PrefetchEnded {
        id: &'a str,
    },
    /// Counts of stories.
    Indexing {
        indexed: usize,
        loaded: usize,
        total: usize,
    },
    /// Results are in the list. `by_scan` says that the index did not yet hold every loaded story.
    Searched {
        by_scan: bool,
    },
}

thread_local!(static LISTENERS: RefCell<Vec<fn(Event)>> = const { RefCell::new(Vec::new()) });

/// A listener should only take notes: it is called in the middle of the work that it hears about.
pub fn listen(listener: fn(Event)) {
    LISTENERS.with_borrow_mut(|listeners| listeners.push(listener));
}

pub fn report(event: Event) {
    LISTENERS.with_borrow(|listeners| listeners.iter().for_each(|listener| listener(event)));
}
