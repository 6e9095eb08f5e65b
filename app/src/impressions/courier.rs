//! Carries batches to `POST /i`, again and again until each has a final answer.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use idlewire_scheduler::{Idle, now};
use js_sys::Date;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Response};

use super::outbox::{Outbox, Parcel, is_final};
use super::saved;
use super::wire::{Batch, ENDPOINT};
use crate::dom;
use crate::events::{self, Event};

/// A request with no answer after this long has failed.
const PATIENCE_MS: u32 = 15_000;

thread_local! {
    static OUTBOX: RefCell<Outbox> = RefCell::default();
    static RETRY_AT: Cell<f64> = const { Cell::new(f64::INFINITY) };
}

pub fn start() {
    dom::listen(&dom::window(), "online", |_| {
        OUTBOX.with_borrow_mut(Outbox::hurry);
        send_due();
    });
}

/// Takes on the batches that other pages saved, and may not have delivered.
pub fn adopt_saved() {
    Idle::new("resend").key("resend").run(|_| {
        OUTBOX.with_borrow_mut(|outbox| saved::all().into_iter().for_each(|parcel| outbox.add(parcel)));
        send_due();
    });
}

pub fn accept(batch: &Batch) {
    let parcel = Parcel::new(batch, Date::now() as u64);
    saved::save(&parcel);
    OUTBOX.with_borrow_mut(|outbox| outbox.add(parcel));
}

pub fn send_due() {
    let now = now();
    take_due(now).into_iter().for_each(post);
    book_retry(now);
}

/// The page may never run again. `sendBeacon` gives no answer, so the batches stay saved.
pub fn send_before_leaving() {
    let now = now();
    OUTBOX.with_borrow_mut(Outbox::hurry);
    for parcel in take_due(now) {
        if dom::window().navigator().send_beacon_with_opt_str(ENDPOINT, Some(&parcel.body)) == Ok(true) {
            events::report(Event::Sent { parcel: &parcel, by_beacon: true });
            OUTBOX.with_borrow_mut(|outbox| outbox.retry_later(&parcel.key, now, None));
        } else {
            post(parcel);
        }
    }
    book_retry(now);
}

fn take_due(now: f64) -> Vec<Rc<Parcel>> {
    let date = Date::now() as u64;
    let mut parcels = OUTBOX.with_borrow_mut(|outbox| outbox.take_due(now));
    parcels.iter().filter(|parcel| parcel.has_expired(date)).for_each(|parcel| discard(parcel));
    parcels.retain(|parcel| !parcel.has_expired(date));
    parcels
}

fn discard(parcel: &Parcel) {
    saved::remove(&parcel.key);
    OUTBOX.with_borrow_mut(|outbox| outbox.remove(&parcel.key));
}

fn post(parcel: Rc<Parcel>) {
    let options = dom::options(&[
        ("method", "POST".into()),
        ("body", parcel.body.as_str().into()),
        ("keepalive", true.into()),
        ("signal", AbortSignal::timeout_with_u32(PATIENCE_MS).into()),
    ]);
    let request = JsFuture::from(dom::window().fetch_with_str_and_init(ENDPOINT, &options));
    events::report(Event::Sent { parcel: &parcel, by_beacon: false });
    dom::timer("await answer", 0.0).spawn(async move {
        on_answer(&parcel, request.await.ok().map(JsCast::unchecked_into));
    });
}

fn on_answer(parcel: &Parcel, response: Option<Response>) {
    let status = response.as_ref().map(Response::status);
    events::report(Event::Answered { parcel, status });
    if status.is_some_and(is_final) {
        discard(parcel);
    }
    OUTBOX.with_borrow_mut(|outbox| match status {
        Some(204) => outbox.hurry(),
        _ => outbox.retry_later(&parcel.key, now(), response.as_ref().and_then(retry_after_ms)),
    });
    // Until its body is read, a request holds on to its share of the keepalive allowance.
    if let Some(Ok(body)) = response.filter(|_| status != Some(204)).map(|response| response.array_buffer()) {
        drop(JsFuture::from(body));
    }
    send_due();
}

/// The header gives seconds, or a date.
fn retry_after_ms(response: &Response) -> Option<f64> {
    let value = response.headers().get("Retry-After").ok()??;
    let ms = value
        .parse::<u64>()
        .map_or_else(|_| Date::parse(&value) - Date::now(), |seconds| seconds as f64 * 1e3);
    ms.is_finite().then_some(ms)
}

fn book_retry(now: f64) {
    if let Some(due) = OUTBOX.with_borrow(|outbox| outbox.next_due(now)).filter(|due| *due < RETRY_AT.get()) {
        RETRY_AT.set(due);
        dom::after("retry", due - now, || {
            RETRY_AT.set(f64::INFINITY);
            send_due();
        });
    }
}
