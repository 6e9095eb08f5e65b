//! A value that is derived from signals by sliced work.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use idlewire_scheduler::{DEFAULT_SLICE, Priority, Scope, Task, unsliced};
use leptos::prelude::*;

/// How deferred work shares the main thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// As a task that yields after each slice of this length. The first slice runs before the next paint.
    Sliced(Duration),
    /// In one piece, once the input has stood still for this long.
    Debounced(Duration),
    /// In one piece, in the task that changed the input.
    Blocking,
}

/// Options for [`use_deferred_with_options`].
pub struct UseDeferredOptions<T> {
    name: &'static str,
    priority: Priority,
    deadline: Duration,
    pace: Signal<Pace>,
    initial_value: Option<T>,
}

impl<T> Default for UseDeferredOptions<T> {
    fn default() -> Self {
        Self {
            name: "deferred",
            priority: Priority::UserVisible,
            deadline: Duration::from_millis(50),
            pace: Pace::Sliced(DEFAULT_SLICE).into(),
            initial_value: None,
        }
    }
}

impl<T> UseDeferredOptions<T> {
    /// The work's name in the scheduler's traces.
    pub fn name(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// Its priority: user-visible by default.
    pub fn priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// How long it may wait behind more urgent work before it takes turns with it: 50 ms by default.
    pub fn deadline(self, deadline: Duration) -> Self {
        Self { deadline, ..self }
    }

    /// How it shares the main thread: in slices of 5 ms by default. It is read as each run starts.
    pub fn pace(self, pace: impl Into<Signal<Pace>>) -> Self {
        Self { pace: pace.into(), ..self }
    }

    /// The value for the first input, which is then not computed.
    pub fn initial_value(self, value: T) -> Self {
        Self { initial_value: Some(value), ..self }
    }
}

/// What [`use_deferred`] returns.
pub struct UseDeferredReturn<T: Send + Sync + 'static> {
    /// The result of the latest run that finished.
    pub value: Signal<T>,
    /// Whether `value` is for an earlier input.
    pub pending: Signal<bool>,
}

impl<T: Send + Sync> Clone for UseDeferredReturn<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for UseDeferredReturn<T> {}

/// Derives a value from signals by work that is too long for one task, as React's `useDeferredValue` does.
///
/// `input` reads the signals. Whenever its result changes, the running `work` is dropped at its next yield
/// and a new one starts, so a stale result never shows.
///
/// ```
/// use idlewire_leptos::scheduler::for_each_sliced;
/// use idlewire_leptos::{UseDeferredReturn, use_deferred};
/// use leptos::prelude::*;
/// # let owner = Owner::new();
/// # owner.set();
///
/// let filter = RwSignal::new("an");
/// let UseDeferredReturn { value: fruit, pending } = use_deferred(move || filter.get(), |filter| async move {
///     let mut found = Vec::new();
///     for_each_sliced(["banana", "cherry"], |name| found.extend(name.contains(filter).then_some(name))).await;
///     found
/// });
/// assert_eq!((fruit.get(), pending.get()), (vec!["banana"], false));
/// ```
///
/// # Server-side rendering
///
/// The first value is computed at once, on the server and in the browser alike, so that hydration finds what
/// it expects. If that work waits for anything but a yield, the first value is `T::default()` and is pending.
pub fn use_deferred<I, T, F>(
    input: impl Fn() -> I + 'static,
    work: impl Fn(I) -> F + 'static,
) -> UseDeferredReturn<T>
where
    I: Clone + PartialEq + 'static,
    T: Default + Send + Sync + 'static,
    F: Future<Output = T> + 'static,
{
    use_deferred_with_options(input, work, UseDeferredOptions::default())
}

/// [`use_deferred`] with options.
pub fn use_deferred_with_options<I, T, F>(
    input: impl Fn() -> I + 'static,
    work: impl Fn(I) -> F + 'static,
    options: UseDeferredOptions<T>,
) -> UseDeferredReturn<T>
where
    I: Clone + PartialEq + 'static,
    T: Default + Send + Sync + 'static,
    F: Future<Output = T> + 'static,
{
    let UseDeferredOptions { name, priority, deadline, pace, initial_value } = options;
    let first_input = untrack(&input);
    let first_value = initial_value
        .or_else(|| untrack(|| poll_once(Box::pin(unsliced(work(first_input.clone()))).as_mut())));
    let pending = RwSignal::new(first_value.is_none());
    // The latest input, and the scope of its run.
    let mut latest = first_value.is_some().then(|| (first_input, Scope::new()));
    let value = RwSignal::new(first_value.unwrap_or_default());

    Effect::new(move || {
        let input = input();
        if latest.as_ref().is_some_and(|(known, _)| *known == input) {
            return;
        }
        let (_, scope) = latest.insert((input.clone(), Scope::new()));
        pending.set(true);
        let work = untrack(|| work(input));
        let run = async move {
            let result = work.await;
            // The owner may have been cleaned up in this very task.
            value.try_set(result);
            pending.try_set(false);
        };
        let task = Task::new(name).priority(priority).deadline(deadline).scope(scope);
        match pace.get_untracked() {
            Pace::Sliced(slice) => _ = task.slice(slice).before_paint().spawn(run),
            Pace::Debounced(delay) => _ = task.delay(delay).spawn(unsliced(run)),
            Pace::Blocking => {
                let mut run = Box::pin(unsliced(run));
                if untrack(|| poll_once(run.as_mut())).is_none() {
                    task.spawn(run);
                }
            }
        }
    });
    UseDeferredReturn { value: value.into(), pending: pending.into() }
}

fn poll_once<F: Future>(future: Pin<&mut F>) -> Option<F::Output> {
    match future.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}
