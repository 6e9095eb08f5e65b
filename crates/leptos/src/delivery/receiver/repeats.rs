//! Remembers the latest receipts, so that a repeat never reaches the sink.

use std::collections::{HashSet, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::{Receipt, Refusal};
use crate::delivery::RESEND_FOR;

pub struct Repeats {
    capacity: usize,
    receipts: Mutex<Receipts>,
}

#[derive(Default)]
struct Receipts {
    /// The sink is busy with these.
    claimed: HashSet<Arc<Receipt>>,
    stored: HashSet<Arc<Receipt>>,
    by_age: VecDeque<(Instant, Arc<Receipt>)>,
}

/// The right to give a batch to the sink. Unless it is kept, the batch may come again.
pub struct Claim(Option<(Arc<Repeats>, Instant, Arc<Receipt>)>);

impl Repeats {
    pub fn new(capacity: usize) -> Self {
        Self { capacity, receipts: Mutex::default() }
    }

    /// `None` for a repeat.
    pub fn claim(
        self: &Arc<Self>,
        receipt: Option<&Receipt>,
        now: Instant,
    ) -> Result<Option<Claim>, Refusal> {
        let Some(receipt) = receipt.filter(|_| self.capacity > 0) else { return Ok(Some(Claim(None))) };
        let mut receipts = self.lock();
        while let Some((at, _)) = receipts.by_age.front()
            && (receipts.by_age.len() > self.capacity || now - *at > 2 * RESEND_FOR)
            && let Some((_, oldest)) = receipts.by_age.pop_front()
        {
            receipts.stored.remove(&oldest);
        }
        if receipts.stored.contains(receipt) {
            return Ok(None);
        }
        let receipt = Arc::new(receipt.clone());
        if !receipts.claimed.insert(Arc::clone(&receipt)) {
            return Err(Refusal::Unavailable("this batch is being stored; send it again".into()));
        }
        Ok(Some(Claim(Some((Arc::clone(self), now, receipt)))))
    }

    fn lock(&self) -> MutexGuard<'_, Receipts> {
        self.receipts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Claim {
    pub fn keep(self) {
        if let Some((repeats, at, receipt)) = &self.0 {
            let mut receipts = repeats.lock();
            receipts.stored.insert(Arc::clone(receipt));
            receipts.by_age.push_back((*at, Arc::clone(receipt)));
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some((repeats, _, receipt)) = &self.0 {
            repeats.lock().claimed.remove(receipt);
        }
    }
}
