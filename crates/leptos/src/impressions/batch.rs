//! What a page view reports.

use serde::{Deserialize, Serialize};

/// What happened to a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// It came into view, for the first time in this page view.
    Impression,
    /// It stayed for the dwell time, for the first time in this page view.
    Viewable,
    /// A link in it was [clicked](super::ImpressionOptions::clicks), for the first time in this page view.
    Click,
    /// Something that the app [recorded](super::Impressions::record), such as a purchase.
    Custom(&'static str),
}

/// One thing to report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// What happened.
    pub kind: Kind,
    /// To what.
    pub key: String,
    /// Where: the element's [placement attribute](super::ImpressionOptions::placement_attribute), if it has
    /// one.
    pub placement: Option<String>,
}

/// Why a batch left when it did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    /// The page was idle.
    #[default]
    Idle,
    /// The page had no idle time.
    Timeout,
    /// The page was hidden or left, or its view ended.
    Hidden,
    /// It was sent [from inside the observer's callback](super::ImpressionOptions::naive).
    Naive,
}

impl Reason {
    /// As it is written in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Timeout => "timeout",
            Self::Hidden => "hidden",
            Self::Naive => "naive",
        }
    }
}

/// The records that leave together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch {
    /// Why they leave now.
    pub reason: Reason,
    /// Oldest first. As the page is hidden there may be none.
    pub records: Vec<Record>,
}

impl Batch {
    /// The keys of its records of one kind.
    pub fn keys(&self, kind: Kind) -> Vec<String> {
        self.records.iter().filter(|record| record.kind == kind).map(|record| record.key.clone()).collect()
    }
}

/// What is posted, unless the app has [a payload of its own](super::ImpressionOptions::payload).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Payload {
    /// Why it left when it did.
    pub reason: Reason,
    /// The keys that earned an impression.
    pub ids: Vec<String>,
    /// The keys that became viewable.
    pub viewable: Vec<String>,
    /// The keys that were clicked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clicks: Vec<String>,
}

impl Payload {
    pub(super) fn of(batch: &Batch) -> Option<Self> {
        let [ids, viewable, clicks] =
            [Kind::Impression, Kind::Viewable, Kind::Click].map(|kind| batch.keys(kind));
        (ids.len() + viewable.len() + clicks.len() > 0).then_some(Self {
            reason: batch.reason,
            ids,
            viewable,
            clicks,
        })
    }
}
