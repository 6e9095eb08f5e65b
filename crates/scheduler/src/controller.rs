use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use crate::queue::TaskId;
use crate::{Aborted, Priority, runtime};

#[derive(Debug, Default)]
struct Group {
    priority: Cell<Priority>,
    aborted: OnceCell<Aborted>,
    /// Each task, and whether it follows the group's priority.
    tasks: RefCell<Vec<(TaskId, bool)>>,
    /// Finished tasks are forgotten each time the list has doubled, so every post pays a constant share.
    tidy_at: Cell<usize>,
}

/// Aborts a group of tasks, or changes their priority. Its clones control the same group.
///
/// ```
/// use idlewire_scheduler::{Controller, Priority, Task};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
///
/// let comments = Controller::new(Priority::Background);
/// let render = Task::new("comments").controller(&comments).run(|| ());
///
/// // They scroll into view.
/// comments.set_priority(Priority::UserVisible);
/// // The reader leaves.
/// comments.abort("left the article");
/// assert!(render.is_finished());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Controller(Rc<Group>);

impl Controller {
    /// A controller whose tasks start at `priority`.
    pub fn new(priority: Priority) -> Self {
        Self(Rc::new(Group { priority: Cell::new(priority), ..Group::default() }))
    }

    /// The priority of its tasks.
    pub fn priority(&self) -> Priority {
        self.0.priority.get()
    }

    /// Moves its tasks to `priority`, except those posted with [a fixed one](crate::Task::priority).
    pub fn set_priority(&self, priority: Priority) {
        self.0.priority.set(priority);
        for (id, _) in self.0.tasks.borrow().iter().filter(|(_, follows)| *follows) {
            runtime::set_priority(*id, priority);
        }
    }

    /// Aborts its tasks, and any that are posted with it later. The first reason stands.
    pub fn abort(&self, reason: impl Into<Cow<'static, str>>) {
        self.abort_with(Aborted::new(reason));
    }

    /// Why it was aborted, if it was.
    ///
    /// ```
    /// # use idlewire_scheduler::{Aborted, Controller, Priority};
    /// let upload = Controller::default();
    /// assert_eq!((upload.priority(), upload.aborted()), (Priority::UserVisible, None));
    /// upload.abort("offline");
    /// assert_eq!(upload.aborted().map(Aborted::reason), Some("offline"));
    /// ```
    pub fn aborted(&self) -> Option<&Aborted> {
        self.0.aborted.get()
    }

    fn abort_with(&self, reason: Aborted) {
        let reason = self.0.aborted.get_or_init(|| reason);
        for (id, _) in self.0.tasks.take() {
            runtime::abort(id, reason);
        }
    }

    pub(crate) fn adopt(&self, id: TaskId, follows_priority: bool) {
        let mut tasks = self.0.tasks.borrow_mut();
        if tasks.len() > self.0.tidy_at.get() {
            tasks.retain(|(id, _)| runtime::is_unfinished(*id));
            self.0.tidy_at.set(2 * tasks.len());
        }
        tasks.push((id, follows_priority));
    }
}

/// Ties tasks and idle jobs to a value's life: dropping the scope cancels them.
///
/// Keep one in a component, or replace one to cancel stale work.
///
/// ```
/// use idlewire_scheduler::{Aborted, Scope, Task};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
///
/// let scope = Scope::new();
/// let mut chart = Task::new("chart").scope(&scope).run(|| ());
/// drop(scope);
/// assert_eq!(chart.try_result(), Some(Err(Aborted::SCOPE_DROPPED)));
/// ```
#[derive(Debug, Default)]
#[must_use = "dropping a scope cancels its tasks"]
pub struct Scope(pub(crate) Controller);

impl Scope {
    /// A scope with no tasks.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.0.abort_with(Aborted::SCOPE_DROPPED);
    }
}
