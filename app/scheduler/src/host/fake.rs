//! The host outside a browser: nothing, unless a test stands one up.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Via;
use crate::trace::NativeApis;
use crate::{Priority, idle, runtime};

#[derive(Default)]
struct Page {
    now: f64,
    wakes: Vec<Priority>,
    alarm: Option<f64>,
    has_idle_callback: bool,
    wants_idle_period: bool,
    wants_frame: bool,
    wants_flush: bool,
    hidden: bool,
    tasks_run: usize,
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
    pub fn new() -> Self {
        PAGE.set(Some(Page { has_idle_callback: true, ..Page::default() }));
        Self(PhantomData)
    }

    /// The same, without `requestIdleCallback`, as in Safari.
    pub fn without_idle_callback() -> Self {
        PAGE.set(Some(Page::default()));
        Self(PhantomData)
    }

    /// Moves the clock on from inside a task, as work would.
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
            if page(|page| page.alarm.take_if(|at| *at <= page.now)).is_some() {
                runtime::on_alarm();
            } else if let Some(priority) = page(|page| page.wakes.pop()) {
                runtime::on_wake(priority);
            } else if now() < end {
                page(|page| page.now = page.alarm.map_or(end, |at| at.min(end)));
                continue;
            } else {
                break;
            }
            page(|page| page.tasks_run += 1);
        }
    }

    /// Offers an idle period of `ms` milliseconds.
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
        PAGE.set(None);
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

pub(crate) fn request_wake(priority: Priority, _: Via) {
    page(|page| {
        page.wakes.push(priority);
        page.wakes.sort();
    });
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
