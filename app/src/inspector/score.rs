//! A run's figures for the scoreboard. They outlive the page view, so they hold no id.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The synthetic load that it ran under, in words.
    pub load: String,
    pub seen: usize,
    pub beacons: usize,
    pub observer_ms: f64,
    /// Of the page's own handlers, callbacks and slices.
    pub longest_ms: f64,
    pub worst_key_delay_ms: Option<f64>,
}
