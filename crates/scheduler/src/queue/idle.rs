use std::borrow::Cow;
use std::collections::VecDeque;

use crate::{DEFAULT_SLICE, millis};

/// How an idle job is treated.
#[derive(Clone, Debug, PartialEq)]
pub struct IdlePlan {
    /// Jobs with one key coalesce.
    pub key: Option<Cow<'static, str>>,
    /// The job is never dropped, and runs before those that may be.
    pub must_run: bool,
    /// The longest that it waits for idle time, in milliseconds.
    pub timeout: f64,
}

impl IdlePlan {
    /// The default timeout, in milliseconds.
    pub const TIMEOUT: f64 = 2000.0;
}

impl Default for IdlePlan {
    fn default() -> Self {
        Self { key: None, must_run: false, timeout: Self::TIMEOUT }
    }
}

#[derive(Debug)]
struct Waiting<J> {
    job: J,
    key: Option<Cow<'static, str>>,
    due: f64,
}

/// `VecDeque::remove`, which would add a kilobyte of WASM.
fn remove<T>(line: &mut VecDeque<T>, place: usize) -> Option<T> {
    let mut carried = line.pop_front()?;
    for next in 0..place {
        std::mem::swap(&mut carried, line.get_mut(next)?);
    }
    Some(carried)
}

/// An idle period with no more than this left, in milliseconds, starts no job.
const MARGIN: f64 = 2.0;
/// The most jobs that run in one task on a page that has no idle time.
const JOBS_PER_PIECE: usize = 5;

/// Holds jobs of type `J` until the page is idle, or they have waited long enough.
///
/// ```
/// use idlewire_scheduler::queue::{IdlePlan, IdleQueue};
///
/// let mut queue = IdleQueue::default();
/// queue.push(0.0, IdlePlan::default(), "prefetch");
/// queue.push(10.0, IdlePlan { must_run: true, ..IdlePlan::default() }, "beacon");
///
/// assert_eq!(queue.due(), Some(2000.0));
/// assert_eq!(queue.next_while_idle(1.5), None);
/// assert_eq!(queue.next_while_idle(12.0), Some("beacon"));
/// ```
#[derive(Debug)]
pub struct IdleQueue<J> {
    must_run: VecDeque<Waiting<J>>,
    optional: VecDeque<Waiting<J>>,
}

impl<J> Default for IdleQueue<J> {
    fn default() -> Self {
        Self::new()
    }
}

impl<J> IdleQueue<J> {
    /// Past this many jobs the oldest optional one is dropped. If there is none, the queue is due at once.
    pub const CAP: usize = 1000;

    pub(crate) const fn new() -> Self {
        Self { must_run: VecDeque::new(), optional: VecDeque::new() }
    }

    /// Adds a job, and returns the one that it displaced: the last with its key, or one dropped at the cap.
    ///
    /// A job that replaces another keeps its place and the earlier timeout. It must run if either had to.
    pub fn push(&mut self, now: f64, plan: IdlePlan, job: J) -> Option<J> {
        let mut new = Waiting { job, key: plan.key, due: now + plan.timeout };
        let mut displaced = None;
        for (line, keeps_place) in [(&mut self.must_run, true), (&mut self.optional, !plan.must_run)] {
            let mut place = 0;
            while new.key.is_some()
                && let Some(old) = line.get_mut(place)
            {
                if old.key == new.key {
                    new.due = new.due.min(old.due);
                    if keeps_place {
                        return Some(std::mem::replace(old, new).job);
                    }
                    displaced = remove(line, place);
                }
                place += 1;
            }
        }

        if self.must_run.len() >= Self::CAP {
            new.due = now;
        }
        if plan.must_run { &mut self.must_run } else { &mut self.optional }.push_back(new);
        if self.len() > Self::CAP && displaced.is_none() {
            displaced = self.optional.pop_front();
        }
        displaced.map(|old| old.job)
    }

    /// The next job for an idle period that has `remaining` milliseconds left.
    pub fn next_while_idle(&mut self, remaining: f64) -> Option<J> {
        if remaining > MARGIN { self.pop() } else { None }
    }

    /// The next job on a page that is not idle, in a task that has run `ran` jobs in `elapsed` milliseconds.
    ///
    /// ```
    /// # use idlewire_scheduler::queue::{IdlePlan, IdleQueue};
    /// let mut queue = IdleQueue::default();
    /// queue.push(0.0, IdlePlan::default(), "prefetch");
    /// assert_eq!(queue.next_after_timeout(5, 0.0), None);
    /// assert_eq!(queue.next_after_timeout(0, 0.0), Some("prefetch"));
    /// assert!(queue.is_empty());
    /// ```
    pub fn next_after_timeout(&mut self, ran: usize, elapsed: f64) -> Option<J> {
        if ran < JOBS_PER_PIECE && elapsed < millis(DEFAULT_SLICE) { self.pop() } else { None }
    }

    /// The next job that must run before the page goes away.
    ///
    /// ```
    /// # use idlewire_scheduler::queue::{IdlePlan, IdleQueue};
    /// let mut queue = IdleQueue::default();
    /// queue.push(0.0, IdlePlan::default(), "prefetch");
    /// assert_eq!((queue.next_must_run(), queue.len()), (None, 1));
    /// assert_eq!(queue.next_optional(), Some("prefetch"));
    /// ```
    pub fn next_must_run(&mut self) -> Option<J> {
        self.must_run.pop_front().map(|waiting| waiting.job)
    }

    /// The oldest job that may be dropped.
    pub fn next_optional(&mut self) -> Option<J> {
        self.optional.pop_front().map(|waiting| waiting.job)
    }

    /// The time at which the queue starts to drain, idle or not.
    pub fn due(&self) -> Option<f64> {
        let job = |place| self.must_run.get(place).or_else(|| self.optional.get(place - self.must_run.len()));
        (0..self.len()).filter_map(job).map(|waiting| waiting.due).reduce(f64::min)
    }

    /// The number of jobs waiting.
    pub fn len(&self) -> usize {
        self.must_run.len() + self.optional.len()
    }

    /// Whether no job is waiting.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn pop(&mut self) -> Option<J> {
        self.next_must_run().or_else(|| self.next_optional())
    }
}
