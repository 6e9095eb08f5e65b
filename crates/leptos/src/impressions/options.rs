//! What counts as an impression, and what is sent where.

use std::time::Duration;

use serde::Serialize;

use super::{Batch, Payload};
use crate::delivery::{DEFAULT_ENDPOINT, Receipt, to_json};

/// The attribute that holds an element's key, unless another is named.
pub const DEFAULT_ATTRIBUTE: &str = "data-impression";

pub(super) type WriteBody = dyn Fn(&Receipt, &Batch) -> Option<String>;

/// Options for [`provide_impressions_with_options`](super::provide_impressions_with_options).
pub struct ImpressionOptions {
    pub(super) threshold: f64,
    pub(super) dwell: Duration,
    pub(super) endpoint: String,
    pub(super) attribute: &'static str,
    pub(super) placement_attribute: Option<&'static str>,
    write_body: Option<Box<WriteBody>>,
    pub(super) counts_clicks: bool,
    pub(super) is_naive: bool,
}

impl Default for ImpressionOptions {
    fn default() -> Self {
        Self {
            threshold: 0.5,
            dwell: Duration::from_secs(1),
            endpoint: DEFAULT_ENDPOINT.to_owned(),
            attribute: DEFAULT_ATTRIBUTE,
            placement_attribute: None,
            write_body: None,
            counts_clicks: false,
            is_naive: false,
        }
    }
}

impl ImpressionOptions {
    /// The share of an element that must be in view: 0.5 by default. One too tall for that counts when it
    /// fills this share of the viewport.
    pub fn threshold(self, threshold: f64) -> Self {
        Self { threshold: threshold.clamp(0.0, 1.0), ..self }
    }

    /// The unbroken time in view that makes an element viewable: 1 s by default.
    pub fn dwell(self, dwell: Duration) -> Self {
        Self { dwell, ..self }
    }

    /// Where batches are posted, on this origin: `/i` by default.
    pub fn endpoint(self, endpoint: impl Into<String>) -> Self {
        Self { endpoint: endpoint.into(), ..self }
    }

    /// The attribute that holds an element's key: `data-impression` by default.
    pub fn attribute(self, attribute: &'static str) -> Self {
        Self { attribute, ..self }
    }

    /// An attribute that says where on the page an element is.
    /// Its impression's [record](super::Record) has it.
    pub fn placement_attribute(self, attribute: &'static str) -> Self {
        Self { placement_attribute: Some(attribute), ..self }
    }

    /// Also counts a click on a link in an element, by pointer, by keyboard or into a new tab, once for each
    /// key and page view. A click earns the impression too, so clicks never outnumber impressions.
    pub fn clicks(self, counts_clicks: bool) -> Self {
        Self { counts_clicks, ..self }
    }

    /// Makes the JSON object that is posted for a batch, in place of [`Payload`]. `None` posts nothing.
    ///
    /// It is also called when the page is hidden with nothing to report, as a last chance to add something.
    pub fn payload<P: Serialize>(self, payload: impl Fn(&Batch) -> Option<P> + 'static) -> Self {
        Self { write_body: Some(body_writer(payload)), ..self }
    }

    /// Does all the work inside the observer's callback, with a request for each impression.
    /// It is for comparison.
    pub fn naive(self, is_naive: bool) -> Self {
        Self { is_naive, ..self }
    }

    /// The default is chosen this late so that an app with a payload of its own does not ship both.
    pub(super) fn take_body_writer(&mut self) -> Box<WriteBody> {
        self.write_body.take().unwrap_or_else(|| body_writer(Payload::of))
    }
}

fn body_writer<P: Serialize>(payload: impl Fn(&Batch) -> Option<P> + 'static) -> Box<WriteBody> {
    Box::new(move |receipt, batch| Some(to_json(receipt, &payload(batch)?)))
}
