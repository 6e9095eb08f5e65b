//! Runs the task queue: asks the host for a callback (a "wake"), and runs the most urgent tasks in it.

use std::cell::{Cell, RefCell, RefMut};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use crate::handle::{Aborted, Outcome};
use crate::host::{self, Via};
use crate::queue::{Plan, Resume, TaskId, TaskQueue, Turn, Why};
use crate::trace::{self, Lane};
use crate::wakes::Wakes;
use crate::yielding::IS_UNSLICED;
use crate::{DEFAULT_SLICE, Priority, millis};

pub(crate) type BoxedFuture = Pin<Box<dyn Future<Output = ()>>>;

pub(crate) struct Work {
    pub name: &'static str,
    pub slice: f32,
    /// Taken out while it is polled.
    pub future: Option<BoxedFuture>,
    /// The scheduler's own tasks have no handle.
    pub outcome: Option<Rc<dyn Outcome>>,
}

/// No borrow of `queue` is held while a task runs or is dropped, since either may post or abort.
struct Runtime {
    queue: RefCell<TaskQueue<Work>>,
    wakes: RefCell<Wakes>,
    awake: Cell<bool>,
    running: Cell<Option<TaskId>>,
    slice_end: Cell<f64>,
    /// Set by a yield, which ends the wake.
    yielded: Cell<Option<Resume>>,
}

thread_local!(static RUNTIME: Runtime = const { Runtime::new() });

struct TaskWaker(TaskId);

impl Wake for TaskWaker {
    fn wake(self: Arc<Self>) {
        _ = RUNTIME.try_with(|runtime| {
            let yielded = runtime.yielded.get().filter(|_| runtime.running.get() == Some(self.0));
            runtime.queue().resume(self.0, yielded.unwrap_or_default());
            runtime.arm();
        });
    }
}

pub(crate) fn post(plan: Plan, work: Work) -> TaskId {
    RUNTIME.with(|runtime| {
        let timed = plan.delay > 0.0 || plan.deadline.is_some();
        // Posting in bulk stays cheap: it reads no clock, and one wake serves every task.
        let id = runtime.queue().post(if timed { host::now() } else { 0.0 }, plan, work);
        if timed || !runtime.wakes().is_owed(plan.priority) {
            runtime.arm();
        }
        id
    })
}

pub(crate) fn remove(id: TaskId) -> Option<Work> {
    // A scope may be dropped while the thread ends, when the runtime is already gone.
    RUNTIME.try_with(|runtime| runtime.queue().remove(id)).ok()?
}

pub(crate) fn abort(id: TaskId, reason: &Aborted) {
    if let Some(Work { outcome: Some(outcome), .. }) = &remove(id) {
        outcome.fail(reason);
    }
}

pub(crate) fn set_priority(id: TaskId, priority: Priority) {
    RUNTIME.with(|runtime| {
        runtime.queue().set_priority(id, priority);
        if !runtime.wakes().is_owed(priority) {
            runtime.arm();
        }
    });
}

pub(crate) fn is_unfinished(id: TaskId) -> bool {
    RUNTIME.with(|runtime| runtime.queue().payload(id).is_some())
}

pub(crate) fn waiting() -> Vec<Turn> {
    RUNTIME.with(|runtime| runtime.queue().waiting())
}

pub(crate) fn request_frame() {
    RUNTIME.with(|runtime| runtime.wakes().ask_for_frame());
}

pub(crate) fn in_task() -> bool {
    RUNTIME.with(|runtime| runtime.running.get().is_some())
}

pub(crate) fn note_yield(resume: Resume) {
    RUNTIME.with(|runtime| runtime.yielded.set(Some(resume)));
}

/// Makes the running task yield, if its future returns what this does.
pub(crate) fn yield_running(resume: Resume, context: &Context) -> Poll<()> {
    note_yield(resume);
    context.waker().wake_by_ref();
    Poll::Pending
}

pub(crate) fn slice_is_spent() -> bool {
    RUNTIME.with(|runtime| host::now() >= runtime.slice_end.get())
}

pub(crate) fn on_wake(priority: Priority) {
    RUNTIME.with(|runtime| {
        let now = host::now();
        runtime.wakes().came(now, priority);
        runtime.spend_wake(now, priority);
    });
}

pub(crate) fn on_alarm() {
    RUNTIME.with(|runtime| {
        let now = host::now();
        let may_run = runtime.wakes().alarm_came(now);
        if may_run { runtime.spend_wake(now, Priority::UserBlocking) } else { runtime.ask_host(now, false) }
    });
}

pub(crate) fn on_frame() {
    RUNTIME.with(|runtime| {
        let now = host::now();
        runtime.wakes().frame_came(now);
        runtime.spend_wake(now, Priority::UserVisible);
    });
}

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(crate) fn reset() {
    drop(RUNTIME.with(|runtime| {
        runtime.wakes.replace(Wakes::new());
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
    const fn new() -> Self {
        Self {
            queue: RefCell::new(TaskQueue::new()),
            wakes: RefCell::new(Wakes::new()),
            awake: Cell::new(false),
            running: Cell::new(None),
            slice_end: Cell::new(0.0),
            yielded: Cell::new(None),
        }
    }

    fn queue(&self) -> RefMut<'_, TaskQueue<Work>> {
        self.queue.borrow_mut()
    }

    fn wakes(&self) -> RefMut<'_, Wakes> {
        self.wakes.borrow_mut()
    }

    fn arm(&self) {
        if !self.awake.get() {
            self.ask_host(host::now(), false);
        }
    }

    fn ask_host(&self, now: f64, after_wake: bool) {
        let (mut queue, mut wakes) = (self.queue(), self.wakes());
        if let Some((turn, priority)) = next_turn(&mut queue, now) {
            let continues = after_wake && turn.why == Why::Continuation;
            wakes.ask(now, priority, if continues { Via::Yield } else { Via::PostTask });
        }
        // A background wake can itself starve, so deadlines do not rely on it.
        if let Some(at) = queue.next_alarm() {
            wakes.ask_for_alarm(now, at);
        }
    }

    /// Runs nothing below `least`, so that no task runs in a browser task of a higher priority than its own.
    fn spend_wake(&self, start: f64, least: Priority) {
        self.awake.set(true);
        self.yielded.set(None);
        // A panic in unsliced work leaves it set, and in WASM no destructor runs that could clear it.
        IS_UNSLICED.set(false);
        if !host::survives(&mut || self.run_tasks(start, least))
            && let Some(id) = self.running.take()
        {
            abort(id, &Aborted::PANICKED);
        }
        self.awake.set(false);
        let end = host::now();
        self.wakes().ended(end);
        self.ask_host(end, true);
    }

    fn run_tasks(&self, start: f64, least: Priority) {
        let mut now = start;
        while now - start < millis(DEFAULT_SLICE) && self.yielded.get().is_none() {
            let mut queue = self.queue();
            let Some((turn, urgency)) = next_turn(&mut queue, now) else { break };
            if urgency < least {
                break;
            }
            let Some(work) = queue.begin(turn) else { break };
            let Some(future) = work.future.take() else { break };
            let name = work.name;
            self.slice_end.set(start + f64::from(work.slice));
            drop(queue);

            self.poll(turn.id, future);
            let end = host::now();
            trace::report(name, Lane::Task(turn.priority), turn.why == Why::Overdue, now, end);
            now = end;
        }
    }

    fn poll(&self, id: TaskId, mut future: BoxedFuture) {
        let waker = Waker::from(Arc::new(TaskWaker(id)));
        self.running.set(Some(id));
        let done = future.as_mut().poll(&mut Context::from_waker(&waker)).is_ready();
        self.running.set(None);
        // A task that aborted itself is no longer there to take its future back.
        if done {
            remove(id);
        } else if let Some(work) = self.queue().payload(id) {
            work.future = Some(future);
        }
    }
}
