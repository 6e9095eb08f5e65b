use super::line::{Line, Ticket};
use crate::Priority;

/// Names a task in its [`TaskQueue`]. It never comes to name another one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId {
    slot: u32,
    posted: u64,
}

/// When a task may run, in milliseconds.
///
/// ```
/// use idlewire_scheduler::queue::{Plan, TaskQueue, Why};
///
/// let mut queue = TaskQueue::default();
/// queue.post(0.0, Plan { delay: 10.0, deadline: Some(50.0), ..Plan::default() }, ());
/// assert_eq!((queue.peek(0.0), queue.next_alarm()), (None, Some(10.0)));
/// assert_eq!(queue.peek(10.0).unwrap().why, Why::Oldest);
/// assert_eq!(queue.peek(60.0).unwrap().why, Why::Overdue);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plan {
    /// The priority that it starts with.
    pub priority: Priority,
    /// It joins the queue this long after it is posted.
    pub delay: f64,
    /// It is promoted this long after it joins the queue.
    pub deadline: Option<f64>,
}

/// Where a task that has had a turn goes to wait for its next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Resume {
    /// Ahead of the tasks of its priority that have not started.
    #[default]
    Ahead,
    /// Behind them.
    Behind,
}

/// Why a task was chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Why {
    /// It is the oldest task of the highest priority.
    Oldest,
    /// It has started, and continues ahead of the other tasks of its priority.
    Continuation,
    /// Its deadline has passed.
    Overdue,
}

/// The task that runs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The task.
    pub id: TaskId,
    /// Its own priority, which promotion does not change.
    pub priority: Priority,
    /// The rule that chose it.
    pub why: Why,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    Delayed,
    Ready(Resume),
    /// Running, or waiting for something outside the queue.
    Out,
}

#[derive(Debug)]
struct Entry<T> {
    payload: T,
    posted: u64,
    order: u64,
    priority: Priority,
    state: State,
    overdue: bool,
}

// Lines 0 to 5 hold ready tasks, best first: for each priority its continuations, then the rest.
const FIRST_BACKGROUND_LINE: usize = 4;
const OVERDUE: usize = 6;
const DELAYS: usize = 7;
const DEADLINES: usize = 8;

impl<T> Entry<T> {
    fn ready_line(&self) -> Option<usize> {
        let State::Ready(resume) = self.state else { return None };
        let rank = Priority::UserBlocking as usize - self.priority as usize;
        Some(if self.overdue { OVERDUE } else { rank * 2 + resume as usize })
    }
}

fn holds<T>(slots: &[Option<Entry<T>>], line: usize, ticket: Ticket) -> bool {
    let Some(Some(entry)) = slots.get(ticket.slot as usize) else { return false };
    match line {
        DELAYS => entry.posted == ticket.order && entry.state == State::Delayed,
        DEADLINES => entry.posted == ticket.order && !entry.overdue,
        _ => entry.order == ticket.order && entry.ready_line() == Some(line),
    }
}

/// Orders tasks by priority, age, delay and deadline. Each carries a payload of type `T`.
///
/// Overdue tasks go before all others, except that they take turns with user-blocking and user-visible
/// work, so that neither side can starve the other.
///
/// ```
/// use idlewire_scheduler::Priority;
/// use idlewire_scheduler::queue::{Plan, Resume, TaskQueue, Why};
///
/// let mut queue = TaskQueue::default();
/// let index = queue.post(0.0, Plan { priority: Priority::Background, ..Plan::default() }, "index");
/// let search = queue.post(0.0, Plan::default(), "search");
///
/// assert_eq!(queue.next(0.0).unwrap().id, search);
/// queue.resume(search, Resume::Ahead);
/// assert_eq!(queue.next(5.0).unwrap().why, Why::Continuation);
/// assert_eq!(queue.remove(search), Some("search"));
/// assert_eq!(queue.next(8.0).unwrap().id, index);
/// ```
#[derive(Debug)]
pub struct TaskQueue<T> {
    slots: Vec<Option<Entry<T>>>,
    free: Vec<u32>,
    lines: [Line; 9],
    orders: u64,
    last_was_overdue: bool,
}

impl<T> Default for TaskQueue<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> TaskQueue<T> {
    pub(crate) const fn new() -> Self {
        Self {
            slots: Vec::new(),
            free: Vec::new(),
            lines: [const { Line::new() }; 9],
            orders: 0,
            last_was_overdue: false,
        }
    }

    /// Adds a task. `now` is only read if the plan has a delay or a deadline.
    pub fn post(&mut self, now: f64, plan: Plan, payload: T) -> TaskId {
        self.orders += 1;
        let posted = self.orders;
        let delayed = plan.delay > 0.0;
        let state = if delayed { State::Delayed } else { State::Ready(Resume::Behind) };
        let entry = Entry { payload, posted, order: posted, priority: plan.priority, state, overdue: false };
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        self.slots[slot as usize] = Some(entry);

        let ticket = |at: f64| Ticket { at: if at > 0.0 { at.to_bits() } else { 0 }, order: posted, slot };
        if delayed {
            self.join(DELAYS, ticket(now + plan.delay));
        }
        if let Some(deadline) = plan.deadline {
            self.join(DEADLINES, ticket(now + plan.delay.max(0.0) + deadline));
        }
        self.join_ready_line(slot);
        TaskId { slot, posted }
    }

    /// The task that [`next`](Self::next) would give.
    pub fn peek(&mut self, now: f64) -> Option<Turn> {
        self.catch_up(now);
        let best = (0..OVERDUE).find_map(|line| Some((line, self.front(line)?)));
        let urgent_has_its_turn =
            self.last_was_overdue && best.is_some_and(|(line, _)| line < FIRST_BACKGROUND_LINE);
        let (line, ticket) = match self.front(OVERDUE) {
            Some(ticket) if !urgent_has_its_turn => (OVERDUE, ticket),
            _ => best?,
        };
        self.turn(line, ticket.slot)
    }

    /// Gives the best task its turn. It is then out of the line until it is [resumed](Self::resume) or
    /// [removed](Self::remove).
    pub fn next(&mut self, now: f64) -> Option<Turn> {
        let turn = self.peek(now)?;
        self.begin(turn).map(|_| turn)
    }

    /// Starts the turn that `peek` gave.
    pub(crate) fn begin(&mut self, turn: Turn) -> Option<&mut T> {
        self.last_was_overdue = turn.why == Why::Overdue;
        let entry = self.entry(turn.id)?;
        entry.state = State::Out;
        Some(&mut entry.payload)
    }

    /// Whether an overdue task was in line at the last `peek`.
    pub(crate) fn has_overdue(&self) -> bool {
        self.lines[OVERDUE].len() > 0
    }

    /// Puts a task that has had its turn back in line. It does nothing to any other task.
    pub fn resume(&mut self, id: TaskId, resume: Resume) {
        if self.entry(id).is_some_and(|entry| entry.state == State::Out) {
            self.make_ready(id.slot, resume);
        }
    }

    /// Moves a task to another priority, where it keeps its age.
    ///
    /// ```
    /// # use idlewire_scheduler::Priority;
    /// # use idlewire_scheduler::queue::{Plan, TaskQueue};
    /// let mut queue = TaskQueue::default();
    /// let [_, hero] = ["list", "hero"].map(|name| queue.post(0.0, Plan::default(), name));
    /// queue.set_priority(hero, Priority::UserBlocking);
    /// let first = queue.waiting()[0];
    /// assert_eq!(queue.payload(first.id), Some(&mut "hero"));
    /// ```
    pub fn set_priority(&mut self, id: TaskId, priority: Priority) {
        if let Some(entry) = self.entry(id).filter(|entry| entry.priority != priority) {
            entry.priority = priority;
            self.join_ready_line(id.slot);
        }
    }

    /// Takes out a task that has finished or is aborted.
    pub fn remove(&mut self, id: TaskId) -> Option<T> {
        let entry = self.slots.get_mut(id.slot as usize)?.take_if(|entry| entry.posted == id.posted)?;
        self.free.push(id.slot);
        Some(entry.payload)
    }

    /// The payload of a task that has not been removed.
    pub fn payload(&mut self, id: TaskId) -> Option<&mut T> {
        self.entry(id).map(|entry| &mut entry.payload)
    }

    /// The time at which the next delay ends or deadline passes.
    pub fn next_alarm(&mut self) -> Option<f64> {
        let at = match (self.front(DELAYS), self.front(DEADLINES)) {
            (Some(delay), Some(deadline)) => delay.at.min(deadline.at),
            (delay, deadline) => delay.or(deadline)?.at,
        };
        Some(f64::from_bits(at))
    }

    /// The tasks in line, as of the last [`peek`](Self::peek) or [`next`](Self::next): the overdue ones, then
    /// the others, best first. It is for displays, and sorts every task.
    pub fn waiting(&self) -> Vec<Turn> {
        let mut ready: Vec<_> = (0u32..)
            .zip(&self.slots)
            .filter_map(|(slot, entry)| Some((entry.as_ref()?.ready_line()?, entry.as_ref()?.order, slot)))
            .collect();
        ready.sort_unstable_by_key(|&(line, order, _)| (line != OVERDUE, line, order));
        ready.into_iter().filter_map(|(line, _, slot)| self.turn(line, slot)).collect()
    }

    /// An empty queue in which none of this one's ids names a task.
    #[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
    pub(crate) fn successor(&mut self) -> Self {
        Self { orders: self.orders, ..Self::default() }
    }

    fn turn(&self, line: usize, slot: u32) -> Option<Turn> {
        let entry = self.slots.get(slot as usize)?.as_ref()?;
        let why = match entry.state {
            _ if line == OVERDUE => Why::Overdue,
            State::Ready(Resume::Ahead) => Why::Continuation,
            _ => Why::Oldest,
        };
        Some(Turn { id: TaskId { slot, posted: entry.posted }, priority: entry.priority, why })
    }

    fn catch_up(&mut self, now: f64) {
        let has_come = |ticket: &Ticket| f64::from_bits(ticket.at) <= now;
        while let Some(ticket) = self.front(DELAYS).filter(has_come) {
            self.make_ready(ticket.slot, Resume::Behind);
        }
        while let Some(ticket) = self.front(DEADLINES).filter(has_come) {
            if let Some(entry) = self.in_slot(ticket.slot) {
                entry.overdue = true;
            }
            self.join_ready_line(ticket.slot);
        }
    }

    fn make_ready(&mut self, slot: u32, resume: Resume) {
        self.orders += 1;
        let order = self.orders;
        if let Some(entry) = self.in_slot(slot) {
            entry.order = order;
            entry.state = State::Ready(resume);
        }
        self.join_ready_line(slot);
    }

    fn join_ready_line(&mut self, slot: u32) {
        if let Some(entry) = self.in_slot(slot)
            && let Some(line) = entry.ready_line()
        {
            let ticket = Ticket { at: 0, order: entry.order, slot };
            self.join(line, ticket);
        }
    }

    fn join(&mut self, line: usize, ticket: Ticket) {
        let tasks = self.slots.len() - self.free.len();
        if self.lines[line].len() > 2 * tasks + 64 {
            self.lines[line].sweep(&|ticket| holds(&self.slots, line, ticket));
        }
        self.lines[line].push(ticket);
    }

    #[inline]
    fn front(&mut self, line: usize) -> Option<Ticket> {
        if self.lines[line].len() == 0 {
            return None;
        }
        self.lines[line].front(&|ticket| holds(&self.slots, line, ticket))
    }

    fn entry(&mut self, id: TaskId) -> Option<&mut Entry<T>> {
        self.in_slot(id.slot).filter(|entry| entry.posted == id.posted)
    }

    fn in_slot(&mut self, slot: u32) -> Option<&mut Entry<T>> {
        self.slots.get_mut(slot as usize)?.as_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_starved_line_does_not_grow_with_tasks_that_are_gone() {
        let mut queue = TaskQueue::default();
        let plan = Plan { priority: Priority::Background, delay: 0.0, deadline: Some(1e9) };
        let kept = queue.post(0.0, plan, ());
        for n in 0..10_000 {
            let id = queue.post(0.0, plan, ());
            queue.remove(id);
            queue.set_priority(kept, Priority::ALL[n % 3]);
        }
        assert!(queue.lines.iter().all(|line| line.len() < 100));
        assert_eq!(queue.next(0.0).map(|turn| turn.id), Some(kept));
        assert_eq!(queue.next(0.0), None);
    }
}
