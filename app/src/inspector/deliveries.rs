//! The latest batches, and what became of each.

use std::collections::VecDeque;

use idlewire_app::impressions::outbox::{Parcel, is_final};
use idlewire_app::impressions::wire::{Batch, Reason};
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
    /// Its place among all the batches that the inspector has seen.
    #[serde(skip)]
    pub number: usize,
    #[serde(skip)]
    pub answer: Answer,
    #[serde(skip)]
    pub attempts: usize,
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

/// Counts for the whole page view, including batches that are no longer kept.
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
    pub fn made(&mut self, batch: &Batch) {
        self.tally.in_idle_time += usize::from(batch.reason == Some(Reason::Idle));
        self.tally.on_timeout += usize::from(batch.reason == Some(Reason::Timeout));
        self.keep(Delivery {
            view: batch.view.clone().unwrap_or_default(),
            seq: batch.seq.unwrap_or_default(),
            reason: batch.reason.map(Reason::name).unwrap_or_default().to_owned(),
            ids: batch.ids.clone().unwrap_or_default(),
            viewable: batch.viewable.clone().unwrap_or_default(),
            ..Delivery::default()
        });
    }

    pub fn sent(&mut self, parcel: &Parcel, by_beacon: bool, now: f64) {
        // An earlier page left it behind.
        if self.find(parcel).is_none()
            && let Ok(delivery) = serde_json::from_str(&parcel.body)
        {
            self.keep(delivery);
        }
        if let Some(delivery) = self.find(parcel) {
            delivery.answer = if by_beacon { Answer::ByBeacon } else { Answer::Awaited };
            delivery.attempts += 1;
            delivery.sent_at = now;
        }
    }

    pub fn answered(&mut self, parcel: &Parcel, status: Option<u16>) -> Option<&Delivery> {
        let answer = status.map_or(Answer::Unreachable, Answer::Status);
        self.tally.stored += usize::from(answer.is_stored());
        self.tally.failed_attempts += usize::from(answer.has_failed());
        let delivery = self.find(parcel)?;
        delivery.answer = answer;
        Some(delivery)
    }

    fn keep(&mut self, delivery: Delivery) {
        if self.latest.len() == MOST_BATCHES {
            self.latest.pop_front();
        }
        self.latest.push_back(Delivery { number: self.tally.batches, ..delivery });
        self.tally.batches += 1;
    }

    fn find(&mut self, parcel: &Parcel) -> Option<&mut Delivery> {
        let (view, seq) = parcel.key.split_once(':')?;
        let seq: u64 = seq.parse().ok()?;
        self.latest.iter_mut().rfind(|delivery| delivery.seq == seq && delivery.view == view)
    }
}
