use std::cell::Cell;
use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};

use crate::queue::Resume;
use crate::{Handle, Task, runtime};

/// Hands the main thread back to the browser, then continues ahead of other tasks of the same priority.
///
/// A task that has been aborted does not continue: its future is dropped. Outside a [`Task`], the caller
/// continues as a new user-visible task would.
///
/// ```
/// use idlewire_scheduler::{Task, yield_now};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
/// # fn show_spinner() {}
/// # fn save() {}
///
/// Task::new("save").spawn(async {
///     show_spinner();
///     yield_now().await;
///     save();
/// });
/// ```
pub fn yield_now() -> impl Future<Output = ()> {
    Yield::Always(Resume::Ahead)
}

/// Like [`yield_now`], but continues behind the other tasks of the same priority, so long tasks take turns.
///
/// ```
/// use idlewire_scheduler::{Task, yield_behind};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
/// # fn draw(_: &str, _: u32) {}
///
/// for chart in ["sales", "visits"] {
///     Task::new("chart").spawn(async move {
///         for series in 0..3 {
///             draw(chart, series);
///             yield_behind().await;
///         }
///     });
/// }
/// ```
pub fn yield_behind() -> impl Future<Output = ()> {
    Yield::Always(Resume::Behind)
}

/// [Yields](yield_now) if the slice is used up. Otherwise it costs one reading of the clock.
///
/// ```
/// use idlewire_scheduler::{Task, checkpoint};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
///
/// Task::new("walk").spawn(async {
///     let mut stack = vec![12_u32];
///     while let Some(depth) = stack.pop() {
///         stack.extend(0..depth);
///         checkpoint().await;
///     }
/// });
/// ```
pub fn checkpoint() -> impl Future<Output = ()> {
    Yield::IfSliceIsSpent
}

/// Calls `each` for every item, and yields whenever the slice is used up.
/// A slice overruns by one item at most.
///
/// The clock is read for each item, so give it chunks where items take less than a microsecond.
///
/// ```
/// use idlewire_scheduler::{Task, for_each_sliced};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
///
/// let numbers: Vec<u64> = (0..100_000).collect();
/// let mut sum = Task::new("sum").spawn(async move {
///     let mut sum = 0;
///     for_each_sliced(numbers.chunks(1000), |chunk| sum += chunk.iter().sum::<u64>()).await;
///     sum
/// });
/// # browser.advance(0.0);
/// # assert_eq!(sum.try_result(), Some(Ok(4_999_950_000)));
/// ```
pub async fn for_each_sliced<I: IntoIterator>(items: I, mut each: impl FnMut(I::Item)) {
    let mut items = items.into_iter();
    while let Some(item) = items.next() {
        each(item);
        if items.size_hint().1 != Some(0) {
            checkpoint().await;
        }
    }
}

/// Runs sliced `work` in one piece: its yields and checkpoints return at once.
/// It can still wait for other things.
///
/// ```
/// use idlewire_scheduler::{Task, unsliced, yield_behind};
/// # let browser = idlewire_scheduler::FakeBrowser::new();
///
/// let first = Task::new("first").spawn(unsliced(yield_behind()));
/// let mut second = Task::new("second").run(move || first.is_finished());
/// browser.advance(0.0);
/// assert_eq!(second.try_result(), Some(Ok(true)));
/// ```
pub async fn unsliced<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    poll_fn(|context| {
        let outer = IS_UNSLICED.replace(true);
        let poll = work.as_mut().poll(context);
        IS_UNSLICED.set(outer);
        poll
    })
    .await
}

thread_local!(pub(crate) static IS_UNSLICED: Cell<bool> = const { Cell::new(false) });

/// One future for every kind of yield, so that its code is not repeated at each `.await`.
enum Yield {
    Always(Resume),
    IfSliceIsSpent,
    /// The caller is not a task, so it waits for one.
    OutsideATask(Handle<()>),
    Over,
}

impl Future for Yield {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        let resume = match &mut *self {
            _ if IS_UNSLICED.get() => return Poll::Ready(()),
            Self::Always(resume) => *resume,
            Self::IfSliceIsSpent if runtime::slice_is_spent() => Resume::Ahead,
            Self::IfSliceIsSpent | Self::Over => return Poll::Ready(()),
            Self::OutsideATask(task) => return Pin::new(task).poll(context).map(drop),
        };
        if runtime::in_task() {
            *self = Self::Over;
            return runtime::yield_running(resume, context);
        }
        // Ending the wake lets the caller's own executor poll it before any other task runs.
        *self = Self::OutsideATask(Task::new("yield").run(move || runtime::note_yield(resume)));
        self.poll(context)
    }
}
