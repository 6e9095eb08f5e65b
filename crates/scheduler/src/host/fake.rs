//! The host outside a browser: nothing, unless a test stands one up.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Via;
use crate::trace::NativeApis;
use crate::{Priority, idle, runtime};

/// A priority, and whether the task is a continuation, which goes ahead of the others of that priority.
type Rank = (Priority, bool);
const ORDINARY: Rank = (Priority::UserVisible, false);

#[derive(Default)]
struct Page {
    now: f64,
    /// The browser's own tasks, oldest first.
    tasks: Vec<(Rank, Box<dyn FnOnce()>)>,
    alarm: Option<f64>,
    has_idle_callback: bool,
    wants_idle_period: bool,
    wants_frame: bool,
    wants_flush: bool,
    hidden: bool,
    tasks_run: usize,
}

impl Page {
    fn next_task(&mut self) -> Option<Box<dyn FnOnce()>> {
        if self.alarm.take_if(|at| *at <= self.now).is_some() {
            return Some(Box::new(runtime::on_alarm));
        }
        let best = (0..self.tasks.len()).min_by_key(|&place| Reverse(self.tasks[place].0))?;
        Some(self.tasks.remove(best).1)
    }
}

thread_local!(static PAGE: RefCell<Option<Page>> = const { RefCell::new(None) });

fn page<T: Default>(access: impl FnOnce(&mut Page) -> T) -> T {
    PAGE.with_borrow_mut(|page| page.as_mut().map(access).unwrap_or_default())
}

/// A browser with a virtual clock, for native tests of code that posts tasks. It serves the thread that
/// made it until it is dropped. The page is busy except during an [`idle_period`](Self::idle_period).
///
/// ```
/// use std::time::Duration;
/// use idlewire_scheduler::{FakeBrowser, Task, now};
///
/// let browser = FakeBrowser::new();
/// let mut task = Task::new("later").delay(Duration::from_millis(100)).run(now);
/// browser.advance(99.0);
/// assert!(!task.is_finished());
/// browser.advance(1.0);
/// assert_eq!(task.try_result(), Some(Ok(100.0)));
/// ```
#[derive(Debug)]
pub struct FakeBrowser(PhantomData<*const ()>);

impl FakeBrowser {
    /// A visible page at time 0.
    ///
    /// # Panics
    ///
    /// If this thread already has a fake browser.
    pub fn new() -> Self {
        assert!(!exists(), "this thread already has a FakeBrowser: drop it before making another");
        PAGE.set(Some(Page { has_idle_callback: true, ..Page::default() }));
        Self(PhantomData)
    }

    /// The same, without `requestIdleCallback`, as in Safari.
    ///
    /// ```
    /// # use idlewire_scheduler::{FakeBrowser, Idle, trace};
    /// let browser = FakeBrowser::without_idle_callback();
    /// Idle::new("warm").run(|_| ());
    /// browser.advance(200.0);
    /// assert_eq!(trace::waiting(trace::Lane::Idle), 0);
    /// ```
    pub fn without_idle_callback() -> Self {
        let browser = Self::new();
        page(|page| page.has_idle_callback = false);
        browser
    }

    /// Queues a task of the page's own, such as a timer or a network callback. As in a real browser, it
    /// waits behind user-blocking tasks and continuations, and goes before background tasks.
    ///
    /// ```
    /// # use idlewire_scheduler::{Priority, Task};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// let index = Task::new("index").priority(Priority::Background).run(|| ());
    /// browser.queue_callback(move || assert!(!index.is_finished()));
    /// browser.advance(0.0);
    /// ```
    pub fn queue_callback(&self, callback: impl FnOnce() + 'static) {
        page(|page| page.tasks.push((ORDINARY, Box::new(callback))));
    }

    /// Moves the clock on from inside a task, as work would.
    ///
    /// ```
    /// # use idlewire_scheduler::{FakeBrowser, Task};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// for _ in 0..4 {
    ///     Task::new("row").run(|| FakeBrowser::spend(2.5));
    /// }
    /// browser.advance(10.0);
    /// assert_eq!(browser.tasks_run(), 2);
    /// ```
    pub fn spend(ms: f64) {
        page(|page| page.now += ms);
    }

    /// Runs tasks and timers for `ms` milliseconds, or a little longer if a task overruns.
    pub fn advance(&self, ms: f64) {
        let end = now() + ms;
        while now() <= end {
            if page(|page| std::mem::take(&mut page.wants_flush)) {
                idle::on_flush();
                continue;
            }
            if let Some(task) = page(Page::next_task) {
                task();
                page(|page| page.tasks_run += 1);
            } else if now() < end {
                page(|page| page.now = page.alarm.map_or(end, |at| at.min(end)));
            } else {
                break;
            }
        }
    }

    /// Offers an idle period of `ms` milliseconds.
    ///
    /// ```
    /// # use idlewire_scheduler::{Idle, trace};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// Idle::new("warm").run(|_| ());
    /// browser.idle_period(50.0);
    /// assert_eq!(trace::waiting(trace::Lane::Idle), 0);
    /// ```
    pub fn idle_period(&self, ms: f64) {
        let end = now() + ms;
        if page(|page| std::mem::take(&mut page.wants_idle_period)) {
            idle::on_idle_period(&|| end - now());
        }
    }

    /// Starts a frame, ahead of any waiting task.
    pub fn frame(&self) {
        if page(|page| std::mem::take(&mut page.wants_frame)) {
            runtime::on_frame();
        }
    }

    /// Hides or shows the page.
    ///
    /// ```
    /// # use idlewire_scheduler::{Idle, trace};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// Idle::new("beacon").must_run().run(|_| println!("sent"));
    /// browser.set_hidden(true);
    /// assert_eq!(trace::waiting(trace::Lane::Idle), 0);
    /// ```
    pub fn set_hidden(&self, hidden: bool) {
        page(|page| page.hidden = hidden);
        if hidden {
            idle::on_hidden();
        }
    }

    /// How many browser tasks [`advance`](Self::advance) has run. A real browser can paint between any two.
    pub fn tasks_run(&self) -> usize {
        page(|page| page.tasks_run)
    }
}

impl Default for FakeBrowser {
    fn default() -> Self {
        Self::new()
    }
}

impl Drop for FakeBrowser {
    fn drop(&mut self) {
        drop(PAGE.take());
        idle::reset();
        runtime::reset();
    }
}

pub(crate) fn exists() -> bool {
    page(|_| true)
}

pub(crate) fn now() -> f64 {
    page(|page| page.now)
}

pub(crate) fn native_apis() -> NativeApis {
    NativeApis {
        post_task: exists(),
        scheduler_yield: exists(),
        idle_callback: page(|page| page.has_idle_callback),
    }
}

pub(crate) fn is_hidden() -> bool {
    page(|page| page.hidden)
}

pub(crate) fn request_wake(priority: Priority, via: Via) {
    let rank = if via == Via::OrdinaryTask { ORDINARY } else { (priority, via == Via::Yield) };
    page(|page| page.tasks.push((rank, Box::new(move || runtime::on_wake(priority)))));
}

pub(crate) fn set_alarm(ms: f64) {
    // Like a real timer, it counts whole milliseconds.
    page(|page| page.alarm = Some(page.now + ms.ceil()));
}

pub(crate) fn request_frame() {
    page(|page| page.wants_frame = true);
}

pub(crate) fn request_idle_period() -> bool {
    page(|page| {
        page.wants_idle_period = page.has_idle_callback;
        page.has_idle_callback
    })
}

pub(crate) fn request_flush() {
    page(|page| page.wants_flush = true);
}

pub(crate) fn survives(work: &mut dyn FnMut()) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_ok()
}
