//! The policies that the page can run its work under.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// How long the keys must pause before debounce mode searches.
pub const DEBOUNCE: Duration = Duration::from_millis(150);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Work is ranked, sliced and batched.
    #[default]
    Scheduled,
    /// The same work, done where it arises and in one piece.
    Naive,
    /// As scheduled, but a search runs in one piece once the keys pause.
    Debounce,
    /// As scheduled, but a worker holds the archive and searches it.
    Worker,
}

impl Mode {
    /// In the order in which they are compared.
    pub const ALL: [Self; 4] = [Self::Naive, Self::Debounce, Self::Worker, Self::Scheduled];

    pub fn label(self) -> &'static str {
        match self {
            Self::Scheduled => "Scheduled",
            Self::Naive => "Naive",
            Self::Debounce => "Debounce",
            Self::Worker => "Worker",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scheduled => "scheduled",
            Self::Naive => "naive",
            Self::Debounce => "debounce",
            Self::Worker => "worker",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name)
    }
}

/// How a view came by its mode. Only assigned views are a fair comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Group {
    Assigned,
    /// The mode was picked by hand, or the inspector was open.
    Picked,
    /// The page ran with synthetic load.
    Synthetic,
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
