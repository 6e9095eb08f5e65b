use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use crate::queue::TaskId;
use crate::runtime;

/// Why a task gave no result.
///
/// ```
/// use idlewire_scheduler::{Aborted, Task};
///
/// // On a server there is no main thread to schedule, so the task is dropped.
/// let mut handle = Task::new("greet").run(|| "hello");
/// assert_eq!(handle.try_result(), Some(Err(Aborted::NO_BROWSER)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Aborted(Cow<'static, str>);

impl Aborted {
    /// The task's [`Scope`](crate::Scope) was dropped.
    pub const SCOPE_DROPPED: Self = Self(Cow::Borrowed("its scope was dropped"));
    /// The task panicked, or JavaScript threw through it.
    pub const PANICKED: Self = Self(Cow::Borrowed("it panicked"));
    /// The task was posted outside a browser.
    pub const NO_BROWSER: Self = Self(Cow::Borrowed("there is no browser"));

    pub(crate) fn new(reason: impl Into<Cow<'static, str>>) -> Self {
        Self(reason.into())
    }

    /// The reason given to `abort`.
    pub fn reason(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Aborted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "task aborted: {}", self.0)
    }
}

impl std::error::Error for Aborted {}

/// The runtime's view of a handle, whatever its type.
pub(crate) trait Outcome {
    fn fail(&self, reason: &Aborted);
}

pub(crate) struct Shared<T> {
    settled: Cell<bool>,
    result: Cell<Option<Result<T, Aborted>>>,
    waiter: Cell<Option<Waker>>,
}

impl<T> Shared<T> {
    pub fn new() -> Rc<Self> {
        Rc::new(Self { settled: Cell::new(false), result: Cell::new(None), waiter: Cell::new(None) })
    }

    /// The first result stands: a task that is aborted while it runs stays aborted.
    pub fn settle(&self, result: Result<T, Aborted>) {
        if !self.settled.replace(true) {
            self.result.set(Some(result));
            if let Some(waiter) = self.waiter.take() {
                waiter.wake();
            }
        }
    }
}

impl<T> Outcome for Shared<T> {
    fn fail(&self, reason: &Aborted) {
        self.settle(Err(reason.clone()));
    }
}

/// A posted task. Await it for its result, from any executor. Dropping it lets the task run on.
///
/// ```
/// use idlewire_scheduler::Task;
/// # let browser = idlewire_scheduler::FakeBrowser::new();
///
/// let mut search = Task::new("search").run(|| 42);
/// search.abort("a newer key");
/// assert_eq!(search.try_result().unwrap().unwrap_err().reason(), "a newer key");
///
/// let mut sum = Task::new("sum").spawn(async { Task::new("part").run(|| 2).await.unwrap() + 1 });
/// # browser.advance(0.0);
/// # assert_eq!(sum.try_result(), Some(Ok(3)));
/// ```
pub struct Handle<T> {
    pub(crate) id: Option<TaskId>,
    pub(crate) shared: Rc<Shared<T>>,
}

impl<T> Handle<T> {
    /// Stops the task: at once if it is waiting, and at its next yield if it is running.
    pub fn abort(&self, reason: impl Into<Cow<'static, str>>) {
        if let Some(id) = self.id {
            runtime::abort(id, &Aborted::new(reason));
        }
    }

    /// Whether the task has returned or been aborted.
    pub fn is_finished(&self) -> bool {
        self.shared.settled.get()
    }

    /// Takes the result, if there is one, without waiting.
    pub fn try_result(&mut self) -> Option<Result<T, Aborted>> {
        self.shared.result.take()
    }
}

impl<T> Future for Handle<T> {
    type Output = Result<T, Aborted>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        let result = self.try_result();
        if result.is_none() {
            self.shared.waiter.set(Some(context.waker().clone()));
        }
        result.map_or(Poll::Pending, Poll::Ready)
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Handle").field("finished", &self.is_finished()).finish()
    }
}
