//! Gathers what one page view has to report, and says when it may leave.

use idlewire_scheduler::queue::IdlePlan;

use super::wire::{Batch, Reason, Vitals};

/// The least time between batches while the page is visible.
pub const SPACING_MS: f64 = 1000.0;
/// A batch of this many ids is about 4 KB, well under the 64 KiB that browsers allow in flight.
pub const MAX_IDS: usize = 250;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Impression,
    Viewable,
    Read,
}

#[derive(Debug)]
pub struct Batcher {
    view: String,
    next_seq: u64,
    waiting: Vec<(Kind, String)>,
    oldest: f64,
    last_taken: f64,
}

/// Both run from now, so that the spacing passes alongside the timeout and not after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// Until a batch may leave.
    pub wait: f64,
    /// Until it must, idle time or not.
    pub timeout: f64,
}

impl Batcher {
    pub fn new(view: String) -> Self {
        Self { view, next_seq: 0, waiting: Vec::new(), oldest: 0.0, last_taken: f64::NEG_INFINITY }
    }

    pub fn note(&mut self, kind: Kind, id: &str, at: f64) {
        if self.waiting.is_empty() {
            self.oldest = at;
        }
        self.waiting.push((kind, id.to_owned()));
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// `None` if nothing is waiting.
    pub fn timing(&self, now: f64) -> Option<Timing> {
        (!self.waiting.is_empty()).then(|| Timing {
            wait: (self.last_taken + SPACING_MS - now).max(0.0),
            timeout: (self.oldest + IdlePlan::TIMEOUT - now).max(0.0),
        })
    }

    /// All that is waiting, split to size.
    pub fn take(&mut self, now: f64, reason: Reason, mut vitals: Option<Vitals>) -> Vec<Batch> {
        let mut batches = Vec::new();
        let mut waiting = std::mem::take(&mut self.waiting).into_iter();
        while waiting.len() > 0 || vitals.is_some() {
            let mut batch = Batch {
                view: Some(self.view.clone()),
                seq: Some(self.next_seq),
                reason: Some(reason),
                ids: Some(Vec::new()),
                vitals: vitals.take(),
                ..Batch::default()
            };
            for (kind, id) in waiting.by_ref().take(MAX_IDS) {
                let list = match kind {
                    Kind::Impression => &mut batch.ids,
                    Kind::Viewable => &mut batch.viewable,
                    Kind::Read => &mut batch.reads,
                };
                list.get_or_insert_default().push(id);
            }
            batches.push(batch);
            (self.next_seq, self.last_taken) = (self.next_seq + 1, now);
        }
        batches
    }
}
