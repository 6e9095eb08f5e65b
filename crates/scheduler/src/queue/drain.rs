use super::{IdleQueue, Plan, Resume};

/// Empties an [`IdleQueue`] whose timeout has passed, a bounded piece in each task.
///
/// It runs as many jobs as were waiting when it began, so one that queues itself cannot prolong it.
///
/// ```
/// use idlewire_scheduler::queue::{IdleDrain, IdlePlan, IdleQueue};
///
/// let (mut queue, mut drain) = (IdleQueue::default(), IdleDrain::default());
/// (0..7).for_each(|job| _ = queue.push(0.0, IdlePlan::default(), job));
/// let mut piece = || std::iter::from_fn(|| drain.next(&mut queue, 0.0)).collect::<Vec<_>>();
/// assert_eq!([piece(), piece()], [vec![0, 1, 2, 3, 4], vec![5, 6]]);
/// assert!(drain.is_finished());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct IdleDrain {
    left: usize,
    /// In this piece.
    ran: usize,
}

impl Default for IdleDrain {
    fn default() -> Self {
        Self { left: usize::MAX, ran: 0 }
    }
}

impl IdleDrain {
    /// Where its task goes between pieces.
    pub const RESUME: Resume = Resume::Behind;

    /// The plan of its task, which is overdue from the start and so gets past a stream of user-blocking work.
    pub fn plan(delay: f64) -> Plan {
        Plan { delay, deadline: Some(0.0), ..Plan::default() }
    }

    /// The next job of a piece that has taken `elapsed` milliseconds. `None` ends the piece.
    pub fn next<J>(&mut self, queue: &mut IdleQueue<J>, elapsed: f64) -> Option<J> {
        self.left = self.left.min(queue.len());
        let job = if self.left > 0 { queue.next_after_timeout(self.ran, elapsed) } else { None };
        (self.left, self.ran) = if job.is_some() { (self.left - 1, self.ran + 1) } else { (self.left, 0) };
        job
    }

    /// Whether no further piece is needed.
    pub fn is_finished(&self) -> bool {
        self.left == 0
    }
}
