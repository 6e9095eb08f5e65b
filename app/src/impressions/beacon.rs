//! Turns what was seen into batches, in idle time.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use idlewire_scheduler::{Idle, IdleReason, now};
use wasm_bindgen::UnwrapThrowExt;

use super::batcher::{Batcher, Kind};
use super::courier;
use super::wire::{Reason, Vitals};
use crate::events::{self, Event};
use crate::{dom, settings};

thread_local! {
    static BATCHER: RefCell<Batcher> = RefCell::new(Batcher::new(random_view()));
    static IS_BOOKED: Cell<bool> = const { Cell::new(false) };
}

pub fn note(kind: Kind, id: &str, at: f64) {
    BATCHER.with_borrow_mut(|batcher| batcher.note(kind, id, at));
    if settings::is_naive() {
        // The rest goes with the next headline, or when the page is hidden.
        if kind == Kind::Impression {
            flush(Reason::Naive, None);
        }
    } else if !IS_BOOKED.replace(true) {
        book();
    }
}

pub fn flush(reason: Reason, vitals: Option<Vitals>) {
    for batch in BATCHER.with_borrow_mut(|batcher| batcher.take(now(), reason, vitals)) {
        events::report(Event::Batched { batch: &batch });
        courier::accept(&batch);
    }
    if reason == Reason::Hidden { courier::send_before_leaving() } else { courier::send_due() }
}

pub fn begin_new_view() {
    BATCHER.set(Batcher::new(random_view()));
}

fn book() {
    match BATCHER.with_borrow(|batcher| batcher.timing(now())) {
        None => IS_BOOKED.set(false),
        Some(timing) if timing.wait > 0.0 => dom::after("space batches", timing.wait, book),
        Some(timing) => {
            Idle::new("beacon").must_run().timeout(Duration::from_millis(timing.timeout as u64)).run(
                |reason| {
                    IS_BOOKED.set(false);
                    match reason {
                        IdleReason::Idle => flush(Reason::Idle, None),
                        IdleReason::Timeout => flush(Reason::Timeout, None),
                        // The page view has flushed already, and doing so again would repeat its beacons.
                        IdleReason::Hidden if BATCHER.with_borrow(Batcher::is_empty) => {}
                        IdleReason::Hidden => flush(Reason::Hidden, None),
                    }
                },
            );
        }
    }
}

fn random_view() -> String {
    const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let mut bytes = [0; 16];
    dom::window()
        .crypto()
        .and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes))
        .unwrap_throw();
    bytes.iter().map(|byte| char::from(DIGITS[usize::from(byte % 32)])).collect()
}
