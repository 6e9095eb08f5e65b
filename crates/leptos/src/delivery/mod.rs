//! Delivers batches to the server exactly once.
//!
//! The page numbers each batch, saves it, and posts it until it has a final answer. The server drops the
//! repeats: see [`receiver`], with the `axum` feature.
//!
//! ```text
//! payload -> outbox (saved in localStorage) -> POST -> receiver -> sink
//! ```

mod outbox;
#[cfg(feature = "axum")]
pub mod receiver;
mod saved;
pub(crate) mod sender;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

pub use self::outbox::{Message, backoff_ms, is_final};
use self::sender::Sender;
use crate::InBrowser;

/// Where batches go unless another endpoint is named.
pub const DEFAULT_ENDPOINT: &str = "/i";
/// How long a page may go on resending a batch. The server must remember batches for longer.
pub const RESEND_FOR: Duration = Duration::from_secs(24 * 3600);
/// Another site's page cannot send this type without a preflight, so it proves where a post came from.
pub const CONTENT_TYPE: &str = "application/vnd.idlewire+json";

/// Identifies a batch, so that the server can drop its repeats.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Receipt {
    /// A random name for one page view: 8 to 64 of `A-Za-z0-9_-`.
    pub view: String,
    /// Counts the view's batches.
    pub seq: u64,
}

/// A step on a batch's way.
#[derive(Clone, Debug)]
pub enum DeliveryEvent {
    /// This page made it. One that an earlier page saved is first heard of as it is sent.
    Queued(Arc<Message>),
    /// An attempt began.
    Sent {
        /// The batch.
        message: Arc<Message>,
        /// `sendBeacon` gives no answer.
        by_beacon: bool,
    },
    /// An attempt ended.
    Answered {
        /// The batch.
        message: Arc<Message>,
        /// `None` if the server was not reached.
        status: Option<u16>,
    },
}

/// Sends batches. See [`use_delivery`].
#[derive(Clone, Copy)]
pub struct Delivery(InBrowser<Sender>);

/// Delivers payloads of your own to `endpoint`, on this origin, through outages, reloads and closed tabs.
///
/// ```
/// use idlewire_leptos::delivery::use_delivery;
/// # let owner = leptos::prelude::Owner::new();
/// # owner.set();
///
/// #[derive(serde::Serialize)]
/// struct Rating { stars: u8 }
///
/// let ratings = use_delivery("/ratings");
/// ratings.send(&Rating { stars: 4 }); // {"view":"k3v9x0q2m7w1c5zt","seq":0,"stars":4}
/// ```
///
/// What is unanswered when the owner is cleaned up stays saved, and goes with the next use of the endpoint.
///
/// # Server-side rendering
///
/// On the server it sends nothing.
pub fn use_delivery(endpoint: impl Into<String>) -> Delivery {
    Delivery(InBrowser::new(|| {
        let sender = Sender::new(endpoint.into());
        sender.adopt_saved();
        sender
    }))
}

impl Delivery {
    /// Sends a struct or a map as a JSON object, with `view` and `seq` added. Keep it well under 40 KiB.
    ///
    /// # Panics
    ///
    /// If `payload` cannot be written as a JSON object.
    pub fn send(self, payload: &impl Serialize) {
        if let Some(sender) = self.0.get() {
            sender.queue(&|receipt| Some(to_json(receipt, payload)));
            if leptos::prelude::document().hidden() {
                sender.send_before_leaving()
            } else {
                sender.send_due()
            }
        }
    }

    /// Tells `listener` of each step, until the current owner is cleaned up.
    pub fn on_event(self, listener: impl Fn(&DeliveryEvent) + 'static) {
        if let Some(sender) = self.0.get() {
            sender.listeners.add(listener);
        }
    }
}

pub(crate) fn to_json(receipt: &Receipt, payload: &impl Serialize) -> String {
    #[derive(Serialize)]
    struct Envelope<'a, P> {
        view: &'a str,
        seq: u64,
        #[serde(flatten)]
        payload: &'a P,
    }
    // Printing serde's error would put all of its messages into the first download.
    serde_json::to_string(&Envelope { view: &receipt.view, seq: receipt.seq, payload })
        .unwrap_or_else(|_| panic!("a payload must be a struct, or a map with strings for keys"))
}
