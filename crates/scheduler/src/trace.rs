//! Watching the scheduler work. With no listener, nothing is recorded.
//!
//! ```
//! use idlewire_scheduler::{Priority, Task, trace};
//! # let browser = idlewire_scheduler::FakeBrowser::new();
//!
//! trace::listen(|run| println!("{} took {} ms", run.name, run.end - run.start));
//! Task::new("search").run(|| ());
//! assert_eq!(trace::waiting(trace::Lane::Task(Priority::UserVisible)), 1);
//! assert!(trace::native_apis().post_task);
//! ```

use std::cell::RefCell;
use std::rc::Rc;

use crate::{Priority, host, idle, runtime};

/// The kind of work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// A [`Task`](crate::Task) of this priority.
    Task(Priority),
    /// An [`Idle`](crate::Idle) job.
    Idle,
}

/// One slice of a task, or one idle job.
///
/// Outside a real idle period, jobs run within a task named `idle timeout` or `idle stand-in`, which is
/// reported too.
///
/// ```
/// # use idlewire_scheduler::trace;
/// trace::listen(|run: &trace::Run| {
///     if run.end - run.start > 50.0 {
///         println!("{} in {:?} was a long task", run.name, run.lane);
///     }
/// });
/// trace::stop_listening();
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Run {
    /// The name that it was posted with.
    pub name: &'static str,
    /// Its kind.
    pub lane: Lane,
    /// A task past its deadline, or an idle job that ran on a page that was not idle.
    pub promoted: bool,
    /// When it began, on [the scheduler's clock](crate::now).
    pub start: f64,
    /// When it ended or yielded.
    pub end: f64,
}

/// Which of the browser's own scheduling functions are in use. The others are stood in for.
///
/// ```
/// # use idlewire_scheduler::trace;
/// if !trace::native_apis().idle_callback {
///     println!("a timer stands in for idle periods");
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NativeApis {
    /// `scheduler.postTask`, else a `MessageChannel`.
    pub post_task: bool,
    /// `scheduler.yield`, else a new task.
    pub scheduler_yield: bool,
    /// `requestIdleCallback`, else a timer.
    pub idle_callback: bool,
}

type Listener = Rc<dyn Fn(&Run)>;

thread_local!(static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) });

/// Calls `listener` after every slice and idle job, in place of any earlier listener.
pub fn listen(listener: impl Fn(&Run) + 'static) {
    LISTENER.replace(Some(Rc::new(listener)));
}

/// Removes the listener.
pub fn stop_listening() {
    LISTENER.take();
}

/// How much work of a kind is waiting for its turn. It visits every task, so it is for displays.
pub fn waiting(lane: Lane) -> usize {
    match lane {
        Lane::Task(priority) => runtime::waiting().iter().filter(|turn| turn.priority == priority).count(),
        Lane::Idle => idle::len(),
    }
}

/// What this browser offers.
pub fn native_apis() -> NativeApis {
    host::native_apis()
}

pub(crate) fn report(name: &'static str, lane: Lane, promoted: bool, start: f64, end: f64) {
    if let Some(listener) = LISTENER.with_borrow(Clone::clone) {
        listener(&Run { name, lane, promoted, start, end });
    }
}
