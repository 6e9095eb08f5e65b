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
use crate::wakes::Wakes;
use crate::{DEFAULT_SLICE, Priority, millis};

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
    wakes: RefCell<Wakes>,
    awake: Cell<bool>,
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
        if timed || !runtime.wakes.borrow().is_owed(plan.priority) {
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
        if !runtime.wakes.borrow().is_owed(priority) {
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
    RUNTIME.with(|runtime| runtime.wakes.borrow_mut().ask_for_frame());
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
        let now = host::now();
        runtime.wakes.borrow_mut().came(now, priority);
        runtime.spend_wake(now, priority);
    });
}

pub(crate) fn on_alarm() {
    RUNTIME.with(|runtime| {
        let now = host::now();
        let may_run = runtime.wakes.borrow_mut().alarm_came(now);
        if may_run { runtime.spend_wake(now, Priority::UserBlocking) } else { runtime.ask_host(now, false) }
    });
}

pub(crate) fn on_frame() {
    RUNTIME.with(|runtime| {
        let now = host::now();
        runtime.wakes.borrow_mut().frame_came(now);
        runtime.spend_wake(now, Priority::UserVisible);
    });
}

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(crate) fn reset() {
    drop(RUNTIME.with(|runtime| {
        runtime.wakes.take();
        runtime.slice_end.take();
        runtime.queue.replace_with(TaskQueue::successor)
    }));
}

/// The next turn, and the priority at which the host should wake for it.
fn next_turn(queue: &mut TaskQueue<Work>, now: f64) -> Option<(Turn, Priority)> {
    let turn = queue.peek(now)?;
    Some((turn, if queue.has_overdue() { Priority::UserBlocking } else { turn.priority }))
}

impl Runtime {
    fn arm(&self) {
        if !self.awake.get() {
            self.ask_host(host::now(), false);
        }
    }

    fn ask_host(&self, now: f64, after_wake: bool) {
        let (mut queue, mut wakes) = (self.queue.borrow_mut(), self.wakes.borrow_mut());
        if let Some((turn, priority)) = next_turn(&mut queue, now) {
            let continues = after_wake && turn.why == Why::Continuation;
            wakes.ask(now, priority, if continues { Via::Yield } else { Via::PostTask });
        }
        // A background wake can itself starve, so deadlines do not rely on it.
        if let Some(at) = queue.next_alarm() {
            wakes.ask_for_alarm(now, at);
        }
    }

    /// Runs nothing below `least`, so that no task borrows a rank in the browser's queues that is not its own.
    fn spend_wake(&self, start: f64, least: Priority) {
        self.awake.set(true);
        self.yielded.set(None);
        if !host::survives(&mut || self.run_tasks(start, least))
            && let Some(id) = self.running.take()
        {
            abort(id, &Aborted::PANICKED);
        }
        self.awake.set(false);
        let end = host::now();
        self.wakes.borrow_mut().ended(end);
        self.ask_host(end, true);
    }

    fn run_tasks(&self, start: f64, least: Priority) {
        let mut now = start;
        let mut spare_waker = None;
        while now - start < millis(DEFAULT_SLICE) && self.yielded.get().is_none() {
            let mut queue = self.queue.borrow_mut();
            let Some((turn, urgency)) = next_turn(&mut queue, now) else { break };
            if urgency < least {
                break;
            }
            let Some(work) = queue.begin(turn) else { break };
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
