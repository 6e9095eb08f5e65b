//! Runs the task queue on a host: asks to be woken, and spends each wake on the best tasks.

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};

use crate::handle::{Aborted, Outcome};
use crate::host::{self, Via};
use crate::queue::{Plan, Resume, TaskId, TaskQueue, Turn, Why};
use crate::trace::{self, Lane};
use crate::{DEFAULT_SLICE, Priority, millis};

/// Wakes that outrank timers and rendering follow one another for at most this long, in milliseconds.
const LONGEST_STREAK: f64 = 10.0;

pub(crate) struct Work {
    pub name: &'static str,
    pub slice: f32,
    /// Taken out while it is polled.
    pub future: Option<Pin<Box<dyn Future<Output = ()>>>>,
    pub outcome: Rc<dyn Outcome>,
}

/// No borrow of `queue` is held while a task runs or is dropped, since either may post or abort.
#[derive(Default)]
struct Runtime {
    queue: RefCell<TaskQueue<Work>>,
    /// For each priority, whether the host owes a wake.
    owed: [Cell<bool>; 3],
    alarm: Cell<Option<f64>>,
    frame_owed: Cell<bool>,
    awake: Cell<bool>,
    streak_start: Cell<f64>,
    running: Cell<Option<TaskId>>,
    slice_end: Cell<f64>,
    /// Set by a yield, which ends the wake.
    yielded: Cell<Option<Resume>>,
}

thread_local!(static RUNTIME: Runtime = Runtime::default());

struct TaskWaker(TaskId);

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        _ = RUNTIME.try_with(|runtime| {
            let yielded = runtime.yielded.get().filter(|_| runtime.running.get() == Some(self.0));
            runtime.queue.borrow_mut().resume(self.0, yielded.unwrap_or_default());
            runtime.arm();
        });
    }
}

pub(crate) fn post(plan: Plan, work: Work) -> TaskId {
    RUNTIME.with(|runtime| {
        let timed = plan.delay > 0.0 || plan.deadline.is_some();
        // Posting in bulk stays cheap: it reads no clock, and one wake serves every task.
        let id = runtime.queue.borrow_mut().post(if timed { host::now() } else { 0.0 }, plan, work);
        if timed || !runtime.is_owed(plan.priority) {
            runtime.arm();
        }
        id
    })
}

pub(crate) fn abort(id: TaskId, reason: &Aborted) {
    // A scope may be dropped while the thread ends, when the runtime is already gone.
    if let Ok(Some(work)) = RUNTIME.try_with(|runtime| runtime.queue.borrow_mut().remove(id)) {
        work.outcome.fail(reason);
    }
}

pub(crate) fn set_priority(id: TaskId, priority: Priority) {
    RUNTIME.with(|runtime| {
        runtime.queue.borrow_mut().set_priority(id, priority);
        if !runtime.is_owed(priority) {
            runtime.arm();
        }
    });
}

pub(crate) fn is_unfinished(id: TaskId) -> bool {
    RUNTIME.with(|runtime| runtime.queue.borrow_mut().payload(id).is_some())
}

pub(crate) fn waiting() -> Vec<Turn> {
    RUNTIME.with(|runtime| runtime.queue.borrow().waiting())
}

pub(crate) fn request_frame() {
    if !RUNTIME.with(|runtime| runtime.frame_owed.replace(true)) {
        host::request_frame();
    }
}

pub(crate) fn in_task() -> bool {
    RUNTIME.with(|runtime| runtime.running.get().is_some())
}

pub(crate) fn note_yield(resume: Resume) {
    RUNTIME.with(|runtime| runtime.yielded.set(Some(resume)));
}

pub(crate) fn slice_is_spent() -> bool {
    RUNTIME.with(|runtime| host::now() >= runtime.slice_end.get())
}

pub(crate) fn on_wake(priority: Priority) {
    RUNTIME.with(|runtime| {
        runtime.owed[priority as usize].set(false);
        runtime.spend_wake(Priority::Background);
    });
}

pub(crate) fn on_alarm() {
    RUNTIME.with(|runtime| {
        runtime.alarm.set(None);
        runtime.spend_wake(Priority::UserVisible);
    });
}

pub(crate) fn on_frame() {
    RUNTIME.with(|runtime| {
        runtime.frame_owed.set(false);
        runtime.spend_wake(Priority::UserVisible);
    });
}

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(crate) fn reset() {
    drop(RUNTIME.with(|runtime| {
        runtime.owed.iter().chain([&runtime.frame_owed]).for_each(|owed| owed.set(false));
        runtime.alarm.set(None);
        runtime.slice_end.set(0.0);
        runtime.queue.replace_with(TaskQueue::successor)
    }));
}

/// The priority at which the host should wake for a turn.
fn urgency(turn: Turn) -> Priority {
    if turn.why == Why::Overdue { Priority::UserBlocking } else { turn.priority }
}

impl Runtime {
    fn is_owed(&self, priority: Priority) -> bool {
        self.owed[priority as usize..].iter().any(Cell::get)
    }

    fn arm(&self) {
        if !self.awake.get() {
            let now = host::now();
            self.streak_start.set(now);
            self.ask_host(now, false);
        }
    }

    fn ask_host(&self, now: f64, after_wake: bool) {
        let (turn, alarm) = {
            let mut queue = self.queue.borrow_mut();
            (queue.peek(now), queue.next_alarm())
        };
        // A background wake can itself starve, so deadlines do not rely on it.
        if let Some(at) = alarm.filter(|at| self.alarm.get().is_none_or(|armed| *at < armed)) {
            self.alarm.set(Some(at));
            host::set_alarm(at - now);
        }
        let Some(turn) = turn.filter(|turn| !self.is_owed(urgency(*turn))) else { return };
        let priority = urgency(turn);
        let via = if priority > Priority::Background && now - self.streak_start.get() >= LONGEST_STREAK {
            self.streak_start.set(now);
            Via::OrdinaryTask
        } else if after_wake && turn.why == Why::Continuation {
            Via::Yield
        } else {
            Via::PostTask
        };
        self.owed[priority as usize].set(true);
        host::request_wake(priority, via);
    }

    fn spend_wake(&self, least: Priority) {
        let start = host::now();
        self.awake.set(true);
        self.yielded.set(None);
        if !host::survives(&mut || self.run_tasks(start, least))
            && let Some(id) = self.running.take()
        {
            abort(id, &Aborted::PANICKED);
        }
        self.awake.set(false);
        self.ask_host(host::now(), true);
    }

    fn run_tasks(&self, start: f64, least: Priority) {
        let mut now = start;
        let mut spare_waker = None;
        while now - start < millis(DEFAULT_SLICE) && self.yielded.get().is_none() {
            let mut queue = self.queue.borrow_mut();
            if least > Priority::Background && queue.peek(now).is_some_and(|turn| urgency(turn) < least) {
                break;
            }
            let Some(turn) = queue.next(now) else { break };
            let Some(work) = queue.payload(turn.id) else { break };
            let Some(mut future) = work.future.take() else { break };
            let name = work.name;
            self.slice_end.set(start + f64::from(work.slice));
            drop(queue);

            self.running.set(Some(turn.id));
            let waker = waker_for(turn.id, &mut spare_waker);
            let done = future.as_mut().poll(&mut Context::from_waker(&waker)).is_ready();
            self.running.set(None);

            let mut queue = self.queue.borrow_mut();
            let finished = if done { queue.remove(turn.id) } else { None };
            // A task that aborted itself is no longer there to take its future back.
            let unwanted = match queue.payload(turn.id) {
                Some(work) => work.future.replace(future),
                None => Some(future),
            };
            drop(queue);
            drop((finished, unwanted));

            let end = host::now();
            trace::report(name, Lane::Task(turn.priority), turn.why == Why::Overdue, now, end);
            now = end;
        }
    }
}

/// Most tasks never keep their waker, so the last one is used again where nothing else holds it.
fn waker_for(id: TaskId, spare: &mut Option<Arc<TaskWaker>>) -> Waker {
    match spare.as_mut().and_then(Arc::get_mut) {
        Some(waker) => waker.0 = id,
        None => *spare = None,
    }
    Waker::from(Arc::clone(spare.get_or_insert_with(|| Arc::new(TaskWaker(id)))))
}
