//! The body of `POST /i`: one type for the page that writes it and the server that reads it.

use crate::mode::Mode;

pub const ENDPOINT: &str = "/i";
/// How long a page may go on resending a batch. The server must remember batches for longer.
pub const RESEND_HOURS: u32 = 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(serde::Deserialize))]
pub struct Batch {
    /// A random name for one page view.
    pub view: Option<String>,
    /// Counts the view's batches.
    pub seq: Option<u64>,
    #[cfg_attr(not(target_arch = "wasm32"), serde(default, deserialize_with = "if_understood"))]
    pub reason: Option<Reason>,
    /// Headlines that earned an impression.
    pub ids: Option<Vec<String>>,
    /// One such headline, as the simplest senders write it.
    pub id: Option<String>,
    pub viewable: Option<Vec<String>>,
    pub reads: Option<Vec<String>>,
    #[cfg_attr(not(target_arch = "wasm32"), serde(default, deserialize_with = "if_understood"))]
    pub vitals: Option<Vitals>,
}

/// Why a batch left when it did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Reason {
    Idle,
    Timeout,
    Hidden,
    /// Sent from inside the observer's callback.
    Naive,
}

/// How a page view has gone so far. A view's later report replaces its earlier one.
/// A figure is absent when the browser cannot measure it, or when it has not happened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(target_arch = "wasm32"), derive(serde::Deserialize))]
pub struct Vitals {
    pub mode: Mode,
    pub group: Group,
    pub inp_ms: Option<u32>,
    pub long_tasks: Option<u32>,
    pub index_ms: Option<u32>,
}

/// How a view came by its mode. Only assigned views are a fair comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_arch = "wasm32"), derive(serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Group {
    Assigned,
    /// The mode was picked by hand, or the inspector was open.
    Picked,
    /// The page ran with synthetic load.
    Synthetic,
}

impl Reason {
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Timeout => "timeout",
            Self::Hidden => "hidden",
            Self::Naive => "naive",
        }
    }
}

impl Group {
    pub fn name(self) -> &'static str {
        match self {
            Self::Assigned => "assigned",
            Self::Picked => "picked",
            Self::Synthetic => "synthetic",
        }
    }
}

/// Other senders may mean something else by an optional field, which should not cost them their batch.
#[cfg(not(target_arch = "wasm32"))]
fn if_understood<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: serde::Deserializer<'de>,
    T: serde::Deserialize<'de>,
{
    #[derive(serde::Deserialize)]
    #[serde(untagged)]
    enum Field<T> {
        Understood(T),
        Other(serde::de::IgnoredAny),
    }
    Ok(match serde::Deserialize::deserialize(deserializer)? {
        Field::Understood(value) => Some(value),
        Field::Other(_) => None,
    })
}
