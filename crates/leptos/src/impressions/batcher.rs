//! Gathers what one page view has to report, and says when it may leave.

use idlewire_scheduler::queue::IdlePlan;

use super::{Batch, Kind, Reason, Record};

/// The least time between batches while the page is visible.
const SPACING_MS: f64 = 1000.0;
/// How long a viewable record waits to share a batch with other records, before it is sent alone.
const VIEWABLE_WAIT_MS: f64 = 30_000.0;
/// A batch of this many short keys is a few KB, well under the 64 KiB that browsers allow in flight.
pub const MAX_RECORDS: usize = 250;

#[derive(Debug, Default)]
pub struct Batcher {
    waiting: Vec<Record>,
    /// The earliest time at which a waiting record is due.
    due: Option<f64>,
    last_taken: Option<f64>,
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
    pub fn add(&mut self, record: Record, at: f64) {
        let due = if record.kind == Kind::Viewable { at + VIEWABLE_WAIT_MS } else { at };
        self.due = Some(self.due.map_or(due, |earlier| earlier.min(due)));
        self.waiting.push(record);
    }

    /// `None` if nothing is waiting.
    pub fn timing(&self, now: f64) -> Option<Timing> {
        self.due.map(|due| Timing {
            wait: (self.last_taken.map_or(due, |last| due.max(last + SPACING_MS)) - now).max(0.0),
            timeout: (due + IdlePlan::TIMEOUT - now).max(0.0),
        })
    }

    /// All that is waiting, split to size.
    pub fn take(&mut self, now: f64, reason: Reason) -> Vec<Batch> {
        if self.due.take().is_some() {
            self.last_taken = Some(now);
        }
        let waiting = std::mem::take(&mut self.waiting);
        waiting.chunks(MAX_RECORDS).map(|records| Batch { reason, records: records.to_vec() }).collect()
    }
}
