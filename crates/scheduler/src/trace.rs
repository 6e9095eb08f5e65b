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
use std::rc::{Rc, Weak};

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

type Listener = dyn Fn(&Run);

/// Keeps a [subscriber](subscribe) listening until it is dropped.
#[must_use = "dropping it stops the listener"]
pub struct Subscription {
    _listener: Rc<Listener>,
}

thread_local! {
    static SUBSCRIBERS: RefCell<Vec<Weak<Listener>>> = const { RefCell::new(Vec::new()) };
    static LISTENER: RefCell<Option<Subscription>> = const { RefCell::new(None) };
}

/// Calls `listener` after every slice and idle job, beside any other listeners.
///
/// ```
/// # use idlewire_scheduler::{Task, trace};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
/// let runs = std::rc::Rc::new(std::cell::Cell::new(0));
/// let [kept, dropped] = [runs.clone(), runs.clone()].map(|runs| trace::subscribe(move |_| runs.update(|n| n + 1)));
/// drop(dropped);
/// Task::new("search").run(|| ());
/// browser.advance(1.0);
/// assert_eq!(runs.get(), 1);
/// ```
pub fn subscribe(listener: impl Fn(&Run) + 'static) -> Subscription {
    let listener: Rc<Listener> = Rc::new(listener);
    SUBSCRIBERS.with_borrow_mut(|subscribers| {
        subscribers.retain(|subscriber| subscriber.strong_count() > 0);
        subscribers.push(Rc::downgrade(&listener));
    });
    Subscription { _listener: listener }
}

/// Calls `listener` after every slice and idle job, in place of the one from an earlier `listen`.
pub fn listen(listener: impl Fn(&Run) + 'static) {
    LISTENER.replace(Some(subscribe(listener)));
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
    let mut place = 0;
    while let Some(subscriber) =
        SUBSCRIBERS.with_borrow(|subscribers| subscribers.get(place).map(Weak::upgrade))
    {
        subscriber.inspect(|listener| listener(&Run { name, lane, promoted, start, end }));
        place += 1;
    }
}
