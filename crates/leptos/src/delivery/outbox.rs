//! Holds each message until the server has given it a final answer, and says when to send it again.

use std::sync::Arc;

use super::{RESEND_FOR, Receipt};

const FIRST_RETRY_MS: f64 = 1000.0;
const LONGEST_RETRY_MS: f64 = 30_000.0;
/// Browsers refuse keepalive requests past 64 KiB in flight.
pub const BYTES_IN_FLIGHT: usize = 40 * 1024;

/// The wait after some failures in a row: 1 s, doubling to 30 s.
pub fn backoff_ms(failures: u32) -> f64 {
    (FIRST_RETRY_MS * f64::from(1 << failures.saturating_sub(1).min(16))).min(LONGEST_RETRY_MS)
}

/// Whether sending the batch again could change nothing.
pub fn is_final(status: u16) -> bool {
    status == 204 || (matches!(status, 400..500) && !matches!(status, 408 | 429))
}

/// A batch, ready to send.
#[derive(Debug, PartialEq, Eq)]
pub struct Message {
    /// `view:seq`.
    pub key: String,
    /// Its JSON.
    pub body: String,
    /// When it was made, in milliseconds since 1970.
    pub made: u64,
}

impl Message {
    pub(super) fn new(receipt: &Receipt, body: String, made: u64) -> Self {
        Self { key: format!("{}:{}", receipt.view, receipt.seq), body, made }
    }

    /// The server may have forgotten it, so sending it again could count it twice.
    pub(super) fn has_expired(&self, date: u64) -> bool {
        self.made.abs_diff(date) > RESEND_FOR.as_millis() as u64
    }
}

#[derive(Debug, Default)]
pub struct Outbox(Vec<Entry>);

#[derive(Debug)]
struct Entry {
    message: Arc<Message>,
    /// `None` while it is in flight.
    due: Option<f64>,
    failures: u32,
}

impl Outbox {
    /// It is due at once, unless it is here already.
    pub fn add(&mut self, message: Arc<Message>) {
        if !self.0.iter().any(|entry| entry.message.key == message.key) {
            self.0.push(Entry { message, due: Some(0.0), failures: 0 });
        }
    }

    /// What to send now. Each is in flight until it is removed or has failed.
    pub fn take_due(&mut self, now: f64) -> Vec<Arc<Message>> {
        let in_flight = self.0.iter().filter(|entry| entry.due.is_none());
        let mut bytes: usize = in_flight.map(|entry| entry.message.body.len()).sum();
        let mut messages = Vec::new();
        for entry in self.0.iter_mut().filter(|entry| entry.due.is_some_and(|due| due <= now)) {
            if bytes == 0 || bytes + entry.message.body.len() <= BYTES_IN_FLIGHT {
                bytes += entry.message.body.len();
                entry.due = None;
                messages.push(Arc::clone(&entry.message));
            }
        }
        messages
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|entry| entry.message.key != key);
    }

    /// It got no final answer.
    pub fn retry_later(&mut self, key: &str, now: f64, retry_after_ms: Option<f64>) {
        if let Some(entry) = self.0.iter_mut().find(|entry| entry.message.key == key) {
            entry.failures += 1;
            entry.due = Some(now + retry_after_ms.unwrap_or(backoff_ms(entry.failures)).max(FIRST_RETRY_MS));
        }
    }

    /// Makes all that is waiting due at once.
    pub fn hurry(&mut self) {
        self.0.iter_mut().for_each(|entry| entry.due = entry.due.map(|_| 0.0));
    }

    /// The next time after `now` at which a message falls due.
    pub fn next_due(&self, now: f64) -> Option<f64> {
        self.0.iter().filter_map(|entry| entry.due).filter(|due| *due > now).reduce(f64::min)
    }
}
