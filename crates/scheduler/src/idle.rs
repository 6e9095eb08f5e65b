use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::Duration;

use crate::queue::{IdleDrain, IdlePlan, IdleQueue, Plan, TaskId};
use crate::runtime::{self, BoxedFuture, Work};
use crate::trace::{self, Lane};
use crate::{Controller, DEFAULT_SLICE, Priority, Scope, host, millis};

/// Without `requestIdleCallback`, a slice this many milliseconds after a job is queued stands in for one.
const STAND_IN_WAIT: f64 = 200.0;

/// Why an idle job is running.
///
/// ```
/// # use idlewire_scheduler::{Idle, IdleReason};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
/// Idle::new("report").must_run().run(|reason| match reason {
///     IdleReason::Idle | IdleReason::Timeout => println!("there is time to wait for an answer"),
///     IdleReason::Hidden => println!("send it and do not wait"),
/// });
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IdleReason {
    /// The page is idle.
    Idle,
    /// The page had no idle time, and a job's timeout has passed.
    Timeout,
    /// The page is hidden, and may never run again.
    Hidden,
}

/// Describes a job for the idle queue. [`run`](Self::run) queues it.
///
/// Jobs run while the browser is idle, and after a [timeout](Self::timeout) if it never is. When the page
/// is hidden, jobs that [must run](Self::must_run) run at once and the others are dropped. A job that panics
/// does not stop the rest.
///
/// ```
/// use idlewire_scheduler::{Idle, IdleReason};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
/// # fn send_batch(_: IdleReason) {}
/// # fn warm_cache() {}
///
/// Idle::new("beacon").key("beacon").must_run().run(|reason| send_batch(reason));
/// Idle::new("warm").run(|_| warm_cache());
/// ```
#[derive(Clone, Debug)]
#[must_use = "a job is not queued until `run` is called"]
pub struct Idle {
    name: &'static str,
    plan: IdlePlan,
    scope: Option<Controller>,
}

impl Idle {
    /// A job that may be dropped. Its name shows in [traces](crate::trace).
    pub fn new(name: &'static str) -> Self {
        Self { name, plan: IdlePlan::default(), scope: None }
    }

    /// It replaces a waiting job with the same key, and takes over its place and its timeout.
    ///
    /// ```
    /// # use idlewire_scheduler::{Idle, trace};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// for text in ["H", "Hi"] {
    ///     Idle::new("save").key("draft").run(move |_| println!("{text}"));
    /// }
    /// assert_eq!(trace::waiting(trace::Lane::Idle), 1);
    /// ```
    pub fn key(mut self, key: impl Into<Cow<'static, str>>) -> Self {
        self.plan.key = Some(key.into());
        self
    }

    /// It goes first, and is not dropped when the queue is [full](IdleQueue::CAP) or the page is hidden.
    /// If the page is already hidden, it runs in a microtask.
    pub fn must_run(mut self) -> Self {
        self.plan.must_run = true;
        self
    }

    /// The longest that it waits for idle time: [two seconds](IdlePlan::TIMEOUT) by default.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use idlewire_scheduler::{Idle, trace};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// Idle::new("log").timeout(Duration::from_millis(500)).run(|_| println!("idle or not"));
    /// browser.advance(500.0);
    /// assert_eq!(trace::waiting(trace::Lane::Idle), 0);
    /// ```
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.plan.timeout = millis(timeout);
        self
    }

    /// Dropping the scope cancels it, even if it must run.
    ///
    /// ```
    /// # use idlewire_scheduler::{Idle, Scope};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// let card = Scope::new();
    /// Idle::new("prefetch").scope(&card).run(|_| println!("never"));
    /// drop(card);
    /// ```
    pub fn scope(mut self, scope: &Scope) -> Self {
        self.scope = Some(scope.0.clone());
        self
    }

    /// Queues the job. Outside a browser it is dropped.
    pub fn run(self, work: impl FnOnce(IdleReason) + 'static) {
        self.queue(Box::new(work));
    }

    fn queue(self, work: Box<dyn FnOnce(IdleReason)>) {
        if !host::exists() {
            return;
        }
        let now = host::now();
        let (must_run, timeout) = (self.plan.must_run, self.plan.timeout);
        let job = Job { name: self.name, scope: self.scope, work };
        // The displaced job is dropped last, since its destructor may queue another.
        let displaced = IDLE.with(|idle| idle.jobs.borrow_mut().push(now, self.plan, job));
        let overflows = displaced.is_none() && len() > IdleQueue::<Job>::CAP;
        book(if overflows { now } else { now + timeout });
        if must_run && host::is_hidden() && !IDLE.with(|idle| idle.flush_owed.replace(true)) {
            host::request_flush();
        }
    }
}

struct Job {
    name: &'static str,
    scope: Option<Controller>,
    work: Box<dyn FnOnce(IdleReason)>,
}

impl Job {
    fn run(self, reason: IdleReason) {
        if self.scope.is_some_and(|scope| scope.aborted().is_some()) {
            return;
        }
        let start = host::now();
        let mut work = Some(self.work);
        host::survives(&mut || work.take().map_or((), |work| work(reason)));
        trace::report(self.name, Lane::Idle, reason != IdleReason::Idle, start, host::now());
    }
}

struct IdleRuntime {
    jobs: RefCell<IdleQueue<Job>>,
    period_owed: Cell<bool>,
    flush_owed: Cell<bool>,
    /// The task that drains the queue if no idle period does, and its time.
    timeout: Cell<Option<(f64, TaskId)>>,
}

thread_local!(static IDLE: IdleRuntime = const {
    IdleRuntime {
        jobs: RefCell::new(IdleQueue::new()),
        period_owed: Cell::new(false),
        flush_owed: Cell::new(false),
        timeout: Cell::new(None),
    }
});

fn post(name: &'static str, plan: Plan, future: BoxedFuture) -> TaskId {
    runtime::post(plan, Work { name, slice: 0.0, future: Some(future), outcome: None })
}

/// Asks for an idle period, and makes sure that the queue drains by `due` without one.
fn book(due: f64) {
    IDLE.with(|idle| {
        if !idle.period_owed.replace(true) && !host::request_idle_period() {
            let plan = Plan { priority: Priority::Background, delay: STAND_IN_WAIT, deadline: None };
            post("idle stand-in", plan, Box::pin(poll_fn(stand_in)));
        }
        if idle.timeout.get().is_none_or(|(booked, _)| due < booked) {
            cancel_timeout();
            let plan = IdleDrain::plan(due - host::now());
            idle.timeout.set(Some((due, post("idle timeout", plan, Box::pin(drain_in_pieces())))));
        }
    });
}

fn cancel_timeout() {
    if let Some((_, task)) = IDLE.with(|idle| idle.timeout.take()) {
        runtime::remove(task);
    }
}

/// Books what the jobs that are left need. Each one's wait still runs from when it was queued.
fn rebook() {
    let (due, timeout) = IDLE.with(|idle| (idle.jobs.borrow().due(), idle.timeout.get()));
    let Some(due) = due else { return cancel_timeout() };
    // A drain that has begun goes on.
    if timeout.is_some_and(|(booked, _)| booked != due && booked > host::now()) {
        cancel_timeout();
    }
    book(due);
}

fn take(next: impl FnOnce(&mut IdleQueue<Job>) -> Option<Job>) -> Option<Job> {
    IDLE.with(|idle| next(&mut idle.jobs.borrow_mut()))
}

fn stand_in(_: &mut Context) -> Poll<()> {
    let end = host::now() + millis(DEFAULT_SLICE);
    on_idle_period(&|| end - host::now());
    Poll::Ready(())
}

fn drain_in_pieces() -> impl Future<Output = ()> {
    let mut drain = IdleDrain::default();
    poll_fn(move |context| {
        let start = host::now();
        while let Some(job) = take(|jobs| drain.next(jobs, host::now() - start)) {
            job.run(IdleReason::Timeout);
        }
        if !drain.is_finished() {
            return runtime::yield_running(IdleDrain::RESUME, context);
        }
        cancel_timeout();
        rebook();
        Poll::Ready(())
    })
}

pub(crate) fn len() -> usize {
    IDLE.with(|idle| idle.jobs.borrow().len())
}

pub(crate) fn on_idle_period(remaining: &dyn Fn() -> f64) {
    while let Some(job) = take(|jobs| jobs.next_while_idle(remaining())) {
        job.run(IdleReason::Idle);
    }
    IDLE.with(|idle| idle.period_owed.set(false));
    rebook();
}

pub(crate) fn on_hidden() {
    while take(IdleQueue::next_optional).is_some() {}
    on_flush();
}

pub(crate) fn on_flush() {
    IDLE.with(|idle| idle.flush_owed.set(true));
    // Bounded, so that a job which queues itself again cannot hang a closing page.
    for _ in 0..len() + IdleQueue::<Job>::CAP {
        let Some(job) = take(IdleQueue::next_must_run) else { break };
        job.run(IdleReason::Hidden);
    }
    IDLE.with(|idle| idle.flush_owed.set(false));
    rebook();
}

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(crate) fn reset() {
    drop(IDLE.with(|idle| {
        idle.period_owed.set(false);
        idle.flush_owed.set(false);
        (idle.timeout.take(), idle.jobs.take())
    }));
}
