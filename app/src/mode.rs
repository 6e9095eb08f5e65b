//! The two policies that the page can run its work under.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Work is ranked, sliced and batched.
    #[default]
    Scheduled,
    /// The same work, done where it arises and in one piece.
    Naive,
}

impl Mode {
    /// In the order in which they are compared.
    pub const ALL: [Self; 2] = [Self::Naive, Self::Scheduled];

    pub fn label(self) -> &'static str {
        match self {
            Self::Scheduled => "Scheduled",
            Self::Naive => "Naive",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Scheduled => "scheduled",
            Self::Naive => "naive",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name() == name)
    }

    pub fn other(self) -> Self {
        match self {
            Self::Scheduled => Self::Naive,
            Self::Naive => Self::Scheduled,
        }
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
