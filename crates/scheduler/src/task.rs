use std::future::poll_fn;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

use crate::handle::{Outcome, Shared};
use crate::queue::{Plan, TaskId};
use crate::runtime::{self, BoxedFuture, Work};
use crate::{Aborted, Controller, DEFAULT_SLICE, Handle, Priority, Scope, host, millis};

/// Describes a task. [`run`](Self::run) or [`spawn`](Self::spawn) posts it.
///
/// ```
/// use std::time::Duration;
/// use idlewire_scheduler::{Priority, Task, for_each_sliced};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
///
/// let mut index = Task::new("index")
///     .priority(Priority::Background)
///     .deadline(Duration::from_secs(2))
///     .spawn(async {
///         let mut words = Vec::new();
///         for_each_sliced(["a long", "list"], |title| words.extend(title.split(' '))).await;
///         words.len()
///     });
/// # browser.advance(0.0);
/// # assert_eq!(index.try_result(), Some(Ok(3)));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "a task is not posted until `run` or `spawn` is called"]
pub struct Task<'a> {
    name: &'static str,
    priority: Option<Priority>,
    delay: f64,
    deadline: Option<f64>,
    slice: f32,
    before_paint: bool,
    controller: Option<&'a Controller>,
    scope: Option<&'a Controller>,
}

impl<'a> Task<'a> {
    /// A user-visible task. Its name shows in [traces](crate::trace).
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            priority: None,
            delay: 0.0,
            deadline: None,
            slice: millis(DEFAULT_SLICE) as f32,
            before_paint: false,
            controller: None,
            scope: None,
        }
    }

    /// Fixes its priority, which a [`Controller`] then cannot change.
    pub const fn priority(mut self, priority: Priority) -> Self {
        self.priority = Some(priority);
        self
    }

    /// It joins the queue after this long, and never earlier.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use idlewire_scheduler::{Task, now};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// let mut tooltip = Task::new("tooltip").delay(Duration::from_millis(300)).run(now);
    /// browser.advance(1000.0);
    /// assert_eq!(tooltip.try_result(), Some(Ok(300.0)));
    /// ```
    pub const fn delay(mut self, delay: Duration) -> Self {
        self.delay = millis(delay);
        self
    }

    /// If it has not finished this long after joining the queue, it is promoted: it goes before all other
    /// work, except that it takes turns with user-blocking and user-visible work. It still runs in slices.
    pub const fn deadline(mut self, deadline: Duration) -> Self {
        self.deadline = Some(millis(deadline));
        self
    }

    /// How long it runs before a [`checkpoint`](crate::checkpoint) yields.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use idlewire_scheduler::{Task, checkpoint};
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// Task::new("export").slice(Duration::from_millis(16)).spawn(async {
    ///     for row in 0..1000 {
    ///         println!("{row}");
    ///         checkpoint().await;
    ///     }
    /// });
    /// ```
    pub const fn slice(mut self, slice: Duration) -> Self {
        self.slice = millis(slice) as f32;
        self
    }

    /// Also gives the scheduler a slice just before the next paint, for all but background work.
    ///
    /// After input a browser paints before it runs tasks. With this, a response that fits in one slice
    /// shows in the input's own frame. The order of tasks does not change.
    ///
    /// ```
    /// # use idlewire_scheduler::Task;
    /// # let browser = idlewire_scheduler::FakeBrowser::new();
    /// let filter = Task::new("filter").before_paint().run(|| ());
    /// browser.frame();
    /// assert!(filter.is_finished());
    /// ```
    pub const fn before_paint(mut self) -> Self {
        self.before_paint = true;
        self
    }

    /// The controller can abort it, and sets its priority unless that is [fixed](Self::priority).
    pub const fn controller(mut self, controller: &'a Controller) -> Self {
        self.controller = Some(controller);
        self
    }

    /// Dropping the scope aborts it.
    pub const fn scope(mut self, scope: &'a Scope) -> Self {
        self.scope = Some(&scope.0);
        self
    }

    /// Posts a closure.
    pub fn run<T: 'static>(self, work: impl FnOnce() -> T + 'static) -> Handle<T> {
        let shared = Shared::new();
        let mut once = Some((work, Rc::clone(&shared)));
        // An async block would do, but this is less code for every call site.
        let future = poll_fn(move |_| {
            if let Some((work, result)) = once.take() {
                result.settle(Ok(work()));
            }
            Poll::Ready(())
        });
        Handle { id: self.post(Box::pin(future), shared.clone()), shared }
    }

    /// Posts a future. It keeps its priority, deadline and abort signal across every `.await`.
    pub fn spawn<T: 'static>(self, work: impl Future<Output = T> + 'static) -> Handle<T> {
        let shared = Shared::new();
        let result = Rc::clone(&shared);
        let future = Box::pin(async move { result.settle(Ok(work.await)) });
        Handle { id: self.post(future, shared.clone()), shared }
    }

    fn post(&self, future: BoxedFuture, outcome: Rc<dyn Outcome>) -> Option<TaskId> {
        let no_browser = Aborted::NO_BROWSER;
        let aborted =
            self.controller.and_then(Controller::aborted).or(self.scope.and_then(Controller::aborted));
        if let Some(reason) = aborted.or((!host::exists()).then_some(&no_browser)) {
            outcome.fail(reason);
            return None;
        }
        let priority = self.priority.or(self.controller.map(Controller::priority)).unwrap_or_default();
        let work = Work { name: self.name, slice: self.slice, future: Some(future), outcome: Some(outcome) };
        let id = runtime::post(Plan { priority, delay: self.delay, deadline: self.deadline }, work);
        if let Some(controller) = self.controller {
            controller.adopt(id, self.priority.is_none());
        }
        if let Some(scope) = self.scope {
            scope.adopt(id, false);
        }
        if self.before_paint {
            runtime::request_frame();
        }
        Some(id)
    }
}
