//! A run's figures for the scoreboard. They are stored in the browser, so they hold no story's or view's id.

use serde::{Deserialize, Serialize};

use crate::mode::Mode;
use crate::session;

/// In headlines. Coming back from an article scrolls too, and should not replace a run.
const FEW_SCREENS: usize = 15;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score {
    /// The synthetic load that it ran under, in words. Only runs under one load are compared.
    pub load: String,
    /// The search's slices, where they were chosen.
    pub slices: Option<String>,
    pub scrolling: Scrolling,
    /// Of the page's own handlers, callbacks and slices.
    pub longest_ms: f64,
    pub worst_key_delay_ms: Option<f64>,
    pub worst_tap_delay_ms: Option<f64>,
    pub click: Option<Click>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scrolling {
    pub has_scrolled: bool,
    pub seen: usize,
    pub beacons: usize,
    pub observer_ms: f64,
    pub slowest_callback_ms: f64,
    pub most_prefetches: usize,
    /// The longest that a picture waited for its request to be sent, once the reader had scrolled.
    pub picture_wait_ms: Option<f64>,
}

/// The last click on a headline.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Click {
    /// Until the article took the page's place.
    pub ms: f64,
    /// What its download took, if that was done before the click.
    pub prefetch_ms: Option<f64>,
}

impl Score {
    /// This run, with the figures of an `earlier` one for whatever has not been tried in this.
    pub fn over(self, earlier: Option<Self>) -> Self {
        let Some(earlier) = earlier else { return self };
        let lacks_typing = self.worst_key_delay_ms.is_none() && earlier.worst_key_delay_ms.is_some();
        let has_scrolled_far =
            self.scrolling.has_scrolled && self.scrolling.seen >= earlier.scrolling.seen.min(FEW_SCREENS);
        let lacks_scrolling = earlier.scrolling.has_scrolled && !has_scrolled_far;
        Self {
            slices: if lacks_typing { earlier.slices } else { self.slices },
            scrolling: if lacks_scrolling { earlier.scrolling } else { self.scrolling },
            longest_ms: self.longest_ms.max(if lacks_typing || lacks_scrolling {
                earlier.longest_ms
            } else {
                0.0
            }),
            worst_key_delay_ms: self.worst_key_delay_ms.or(earlier.worst_key_delay_ms),
            worst_tap_delay_ms: self.worst_tap_delay_ms.or(earlier.worst_tap_delay_ms),
            click: self.click.or(earlier.click),
            load: self.load,
        }
    }

    pub fn kept(mode: Mode, load: &str) -> Option<Self> {
        session::load(&key(mode, load))
    }

    pub fn keep(self, mode: Mode) {
        let earlier = Self::kept(mode, &self.load);
        let score = self.over(earlier);
        session::save(&key(mode, &score.load), &score);
    }
}

fn key(mode: Mode, load: &str) -> String {
    format!("idlewire:scoreboard:{}:{load}", mode.name())
}
