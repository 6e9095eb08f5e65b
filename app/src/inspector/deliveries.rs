//! The latest batches, and what became of each.

use std::collections::VecDeque;
use std::ops::Range;

use idlewire_leptos::delivery::{Message, is_final};
use idlewire_leptos::impressions::Reason;
use serde::Deserialize;

pub const MOST_BATCHES: usize = 500;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Answer {
    #[default]
    Unsent,
    Awaited,
    /// `sendBeacon` gives none.
    ByBeacon,
    Unreachable,
    Status(u16),
}

impl Answer {
    pub fn is_stored(self) -> bool {
        self == Self::Status(204)
    }

    pub fn has_failed(self) -> bool {
        matches!(self, Self::Unreachable | Self::Status(_)) && !self.is_stored()
    }

    pub fn text(self) -> String {
        match self {
            Self::Unsent => "queued".into(),
            Self::Awaited => "on its way".into(),
            Self::ByBeacon => "sendBeacon gives no answer".into(),
            Self::Unreachable => "not reached, will retry".into(),
            Self::Status(204) => "204 stored".into(),
            Self::Status(status) if is_final(status) => format!("{status} refused"),
            Self::Status(status) => format!("{status}, will retry"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Delivery {
    pub view: String,
    pub seq: u64,
    pub reason: String,
    pub ids: Vec<String>,
    pub viewable: Vec<String>,
    /// This page made it. An earlier page left the others behind.
    #[serde(skip)]
    pub is_own: bool,
    /// Its place among all the batches that the inspector has seen.
    #[serde(skip)]
    pub number: usize,
    #[serde(skip)]
    pub answer: Answer,
    #[serde(skip)]
    pub attempts: usize,
    #[serde(skip)]
    was_stored: bool,
    /// When the last attempt began.
    #[serde(skip)]
    pub sent_at: f64,
}

impl Delivery {
    /// As in the server's log.
    pub fn heading(&self) -> String {
        format!("view={} seq={} size={} reason={}", self.view, self.seq, self.ids.len(), self.reason)
    }
}

/// Counts of this page's own batches, including those that are no longer kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub batches: usize,
    pub in_idle_time: usize,
    pub on_timeout: usize,
    pub stored: usize,
    pub failed_attempts: usize,
}

#[derive(Debug, Default)]
pub struct Deliveries {
    /// Oldest first.
    pub latest: VecDeque<Delivery>,
    pub tally: Tally,
}

impl Deliveries {
    pub fn made(&mut self, message: &Message) {
        let delivery = Delivery { is_own: true, ..serde_json::from_str(&message.body).unwrap_or_default() };
        self.tally.batches += 1;
        self.tally.in_idle_time += usize::from(delivery.reason == Reason::Idle.name());
        self.tally.on_timeout += usize::from(delivery.reason == Reason::Timeout.name());
        self.keep(delivery);
    }

    pub fn sent(&mut self, message: &Message, by_beacon: bool, now: f64) {
        if self.place_of(message).is_none()
            && let Ok(delivery) = serde_json::from_str(&message.body)
        {
            self.keep(delivery);
        }
        if let Some(delivery) = self.place_of(message).map(|place| &mut self.latest[place]) {
            delivery.answer = if by_beacon { Answer::ByBeacon } else { Answer::Awaited };
            delivery.attempts += 1;
            delivery.sent_at = now;
        }
    }

    pub fn answered(&mut self, message: &Message, status: Option<u16>) -> Option<&Delivery> {
        let place = self.place_of(message)?;
        let delivery = &mut self.latest[place];
        delivery.answer = status.map_or(Answer::Unreachable, Answer::Status);
        if delivery.is_own && !delivery.was_stored {
            delivery.was_stored = delivery.answer.is_stored();
            self.tally.stored += usize::from(delivery.was_stored);
            self.tally.failed_attempts += usize::from(delivery.answer.has_failed());
        }
        Some(delivery)
    }

    /// The numbers of those that are kept.
    pub fn numbers(&self) -> Range<usize> {
        let end = self.latest.back().map_or(0, |last| last.number + 1);
        end - self.latest.len()..end
    }

    fn keep(&mut self, delivery: Delivery) {
        self.latest.push_back(Delivery { number: self.numbers().end, ..delivery });
        if self.latest.len() > MOST_BATCHES {
            self.latest.pop_front();
        }
    }

    fn place_of(&self, message: &Message) -> Option<usize> {
        let (view, seq) = message.key.split_once(':')?;
        let seq: u64 = seq.parse().ok()?;
        self.latest.iter().rposition(|delivery| delivery.seq == seq && delivery.view == view)
    }
}
