//! A waiting line that gives out its lowest ticket, in constant time when tickets arrive in order.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ticket {
    /// The bits of a time that is not negative, which sort as the time does. Zero in a line of ready tasks.
    pub at: u64,
    pub order: u64,
    pub slot: u32,
}

/// A ticket is never taken out of the middle. It goes stale, and is skipped when it reaches the front.
#[derive(Debug)]
pub(super) struct Line {
    in_order: VecDeque<Ticket>,
    out_of_order: BinaryHeap<Reverse<Ticket>>,
}

impl Line {
    pub const fn new() -> Self {
        Self { in_order: VecDeque::new(), out_of_order: BinaryHeap::new() }
    }

    pub fn push(&mut self, ticket: Ticket) {
        if self.in_order.back().is_none_or(|last| *last < ticket) {
            self.in_order.push_back(ticket);
        } else {
            self.out_of_order.push(Reverse(ticket));
        }
    }

    pub fn len(&self) -> usize {
        self.in_order.len() + self.out_of_order.len()
    }

    /// The lowest ticket that is not stale.
    #[inline]
    pub fn front(&mut self, holds: &dyn Fn(Ticket) -> bool) -> Option<Ticket> {
        loop {
            let stray = self.out_of_order.peek().map(|stray| stray.0);
            match self.in_order.front().copied() {
                Some(first) if stray.is_none_or(|stray| first < stray) => {
                    if holds(first) {
                        return Some(first);
                    }
                    self.in_order.pop_front();
                }
                _ => {
                    if holds(stray?) {
                        return stray;
                    }
                    self.out_of_order.pop();
                }
            }
        }
    }

    /// Drops every stale or doubled ticket, so that a line which never gets its turn cannot grow for ever.
    pub fn sweep(&mut self, holds: &dyn Fn(Ticket) -> bool) {
        let mut old = std::mem::replace(self, Self::new());
        let mut last = None;
        while let Some(ticket) = old.front(&|ticket| Some(ticket) != last && holds(ticket)) {
            self.push(ticket);
            last = Some(ticket);
        }
    }
}
