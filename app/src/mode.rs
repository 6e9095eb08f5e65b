//! The two policies that the page can run its work under.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_arch = "wasm32"), derive(serde::Deserialize), serde(rename_all = "lowercase"))]
pub enum Mode {
    /// Work is ranked, sliced and batched.
    #[default]
    Scheduled,
    /// The same work, done where it arises and in one piece.
    Naive,
}

impl Mode {
    pub fn name(self) -> &'static str {
        match self {
            Self::Scheduled => "scheduled",
            Self::Naive => "naive",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Scheduled, Self::Naive].into_iter().find(|mode| mode.name() == name)
    }

    pub fn other(self) -> Self {
        match self {
            Self::Scheduled => Self::Naive,
            Self::Naive => Self::Scheduled,
        }
    }
}
