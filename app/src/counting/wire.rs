//! The body of `POST /i`, beside its `view` and `seq`: one type for the page that writes it and the server
//! that reads it.

pub use idlewire_leptos::impressions::Reason;
use idlewire_leptos::impressions::{self, Kind};
use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer, Serialize};

pub use crate::mode::Group;
use crate::mode::Mode;

pub(super) const READ: Kind = Kind::Custom("read");
pub(super) const PREFETCH_USED: Kind = Kind::Custom("prefetch used");

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Batch {
    #[serde(deserialize_with = "if_understood")]
    pub reason: Option<Reason>,
    /// Headlines that earned an impression.
    pub ids: Option<Vec<String>>,
    /// One such headline, as the simplest senders write it.
    #[serde(skip_serializing)]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub viewable: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reads: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_understood")]
    pub clicks: Option<Vec<String>>,
    /// The [place](crate::place::Place) of each of `ids`, and of each of `clicks`.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_understood")]
    pub places: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_understood")]
    pub click_places: Option<Vec<String>>,
    /// Those of `reads` whose article had come by a prefetch.
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_understood")]
    pub prefetches_used: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none", deserialize_with = "if_understood")]
    pub vitals: Option<Vitals>,
}

/// How a page view has gone so far. A view's later report replaces its earlier one.
/// A figure is absent when the browser cannot measure it, or when it has not happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Vitals {
    pub mode: Mode,
    pub group: Group,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inp_ms: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub long_tasks: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index_ms: Option<u32>,
}

impl Batch {
    /// `None` if there is nothing to report.
    pub(super) fn new(batch: &impressions::Batch, vitals: Option<Vitals>) -> Option<Self> {
        let any = |kind| Some(batch.keys(kind)).filter(|keys| !keys.is_empty());
        let places = |kind| {
            let records = batch.records.iter().filter(|record| record.kind == kind);
            let places: Vec<_> = records.map(|record| record.placement.clone().unwrap_or_default()).collect();
            (!places.is_empty()).then_some(places)
        };
        (vitals.is_some() || !batch.records.is_empty()).then(|| Self {
            reason: Some(batch.reason),
            ids: Some(batch.keys(Kind::Impression)),
            id: None,
            viewable: any(Kind::Viewable),
            reads: any(READ),
            clicks: any(Kind::Click),
            places: places(Kind::Impression),
            click_places: places(Kind::Click),
            prefetches_used: any(PREFETCH_USED),
            vitals,
        })
    }
}

/// Other senders may mean something else by an optional field, which should not cost them their batch.
fn if_understood<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Field<T> {
        Understood(T),
        Other(IgnoredAny),
    }
    Ok(match Deserialize::deserialize(deserializer)? {
        Field::Understood(value) => Some(value),
        Field::Other(_) => None,
    })
}
