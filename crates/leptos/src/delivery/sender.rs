//! Posts the outbox's messages, again and again until each has a final answer.

use std::cell::RefCell;
use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::time::Duration;

use gloo_events::EventListener;
use idlewire_scheduler::{Idle, now};
use js_sys::{Array, Date};
use leptos::prelude::window;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Blob, BlobPropertyBag, Headers, RequestInit, Response};

use super::outbox::{Message, Outbox, is_final};
use super::saved::Saved;
use super::{CONTENT_TYPE, DeliveryEvent, Receipt};
use crate::Listeners;
use crate::browser::date;
use crate::timer::{self, Timer};

/// A request with no answer after this long has failed.
const TIMEOUT_MS: u32 = 15_000;

pub struct Sender {
    pub listeners: Listeners<DeliveryEvent>,
    endpoint: String,
    next: RefCell<Receipt>,
    outbox: RefCell<Outbox>,
    saved: Saved,
    retry: Timer,
    _online: EventListener,
}

impl Sender {
    pub fn new(endpoint: String) -> Rc<Self> {
        Rc::new_cyclic(|this: &Weak<Self>| {
            let this = this.clone();
            Self {
                listeners: Listeners::default(),
                saved: Saved::new(&endpoint),
                endpoint,
                next: RefCell::new(first_receipt()),
                outbox: RefCell::default(),
                retry: Timer::default(),
                _online: EventListener::new(&window(), "online", move |_| {
                    if let Some(this) = this.upgrade() {
                        this.outbox.borrow_mut().hurry();
                        this.send_due();
                    }
                }),
            }
        })
    }

    pub fn begin_new_view(&self) {
        self.next.replace(first_receipt());
    }

    /// Takes on the messages that other pages saved, and may not have delivered.
    pub fn adopt_saved(self: &Rc<Self>) {
        let this = Rc::clone(self);
        Idle::new("resend").run(move |_| {
            this.saved.all().into_iter().for_each(|message| this.outbox.borrow_mut().add(Arc::new(message)));
            this.send_due();
        });
    }

    /// Saves the body that `write` gives for the next receipt, if it gives one.
    pub fn queue(&self, write: &dyn Fn(&Receipt) -> Option<String>) {
        let receipt = self.next.borrow().clone();
        let Some(body) = write(&receipt) else { return };
        self.next.borrow_mut().seq += 1;
        let message = Arc::new(Message::new(&receipt, body, date()));
        self.saved.save(&message);
        self.outbox.borrow_mut().add(Arc::clone(&message));
        self.listeners.emit(&DeliveryEvent::Queued(message));
    }

    pub fn send_due(self: &Rc<Self>) {
        let now = now();
        self.take_due(now).into_iter().for_each(|message| self.post(message));
        self.book_retry(now);
    }

    /// The page may never run again. `sendBeacon` gives no answer, so the messages stay saved.
    pub fn send_before_leaving(self: &Rc<Self>) {
        let now = now();
        self.outbox.borrow_mut().hurry();
        for message in self.take_due(now) {
            if self.send_beacon(&message.body) == Ok(true) {
                self.outbox.borrow_mut().retry_later(&message.key, now, None);
                self.listeners.emit(&DeliveryEvent::Sent { message, by_beacon: true });
            } else {
                self.post(message);
            }
        }
        self.book_retry(now);
    }

    fn send_beacon(&self, body: &str) -> Result<bool, JsValue> {
        let navigator = window().navigator();
        // In a secure context `Sec-Fetch-Site` proves the origin. Elsewhere the content type has to.
        if window().is_secure_context() {
            return navigator.send_beacon_with_opt_str(&self.endpoint, Some(body));
        }
        let options = BlobPropertyBag::new();
        options.set_type(CONTENT_TYPE);
        let body = Blob::new_with_str_sequence_and_options(&Array::of1(&body.into()), &options)?;
        navigator.send_beacon_with_opt_blob(&self.endpoint, Some(&body))
    }

    fn take_due(&self, now: f64) -> Vec<Arc<Message>> {
        let date = date();
        let mut messages = self.outbox.borrow_mut().take_due(now);
        messages.iter().filter(|message| message.has_expired(date)).for_each(|message| self.discard(message));
        messages.retain(|message| !message.has_expired(date));
        messages
    }

    fn discard(&self, message: &Message) {
        self.saved.remove(&message.key);
        self.outbox.borrow_mut().remove(&message.key);
    }

    fn post(self: &Rc<Self>, message: Arc<Message>) {
        let (options, headers) = (RequestInit::new(), Headers::new().unwrap_throw());
        headers.set("Content-Type", CONTENT_TYPE).unwrap_throw();
        options.set_method("POST");
        options.set_headers(&headers);
        options.set_body(&message.body.as_str().into());
        options.set_signal(Some(&AbortSignal::timeout_with_u32(TIMEOUT_MS)));
        // web-sys has no setter for it.
        _ = js_sys::Reflect::set(&options, &"keepalive".into(), &true.into());
        let request = JsFuture::from(window().fetch_with_str_and_init(&self.endpoint, &options));
        self.listeners.emit(&DeliveryEvent::Sent { message: Arc::clone(&message), by_beacon: false });
        let this = Rc::clone(self);
        timer::task("await answer", Duration::ZERO).spawn(async move {
            this.on_answer(message, request.await.ok().map(JsCast::unchecked_into));
        });
    }

    fn on_answer(self: &Rc<Self>, message: Arc<Message>, response: Option<Response>) {
        let status = response.as_ref().map(Response::status);
        if status.is_some_and(is_final) {
            self.discard(&message);
        }
        if status == Some(204) {
            self.outbox.borrow_mut().hurry();
        } else {
            self.outbox.borrow_mut().retry_later(
                &message.key,
                now(),
                response.as_ref().and_then(retry_after_ms),
            );
            // Until its body is read, a request holds on to its share of the keepalive allowance.
            if let Some(Ok(body)) = response.map(|response| response.array_buffer()) {
                drop(JsFuture::from(body));
            }
        }
        self.listeners.emit(&DeliveryEvent::Answered { message, status });
        self.send_due();
    }

    fn book_retry(self: &Rc<Self>, now: f64) {
        if let Some(due) = self.outbox.borrow().next_due(now) {
            let this = Rc::downgrade(self);
            self.retry.start("retry", timer::duration(due - now), move || {
                this.upgrade().inspect(Self::send_due);
            });
        }
    }
}

/// The header gives seconds, or a date.
fn retry_after_ms(response: &Response) -> Option<f64> {
    let value = response.headers().get("Retry-After").ok()??;
    let ms = value
        .parse::<u64>()
        .map_or_else(|_| Date::parse(&value) - Date::now(), |seconds| seconds as f64 * 1e3);
    ms.is_finite().then_some(ms)
}

fn first_receipt() -> Receipt {
    const DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
    let mut bytes = [0; 16];
    window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes)).unwrap_throw();
    Receipt { view: bytes.iter().map(|byte| char::from(DIGITS[usize::from(byte % 32)])).collect(), seq: 0 }
}
