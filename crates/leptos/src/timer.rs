//! Timers that run as tasks of the scheduler.

use std::cell::Cell;
use std::time::Duration;

use idlewire_scheduler::{Scope, Task};

/// The deadline gets it past any stream of urgent work.
pub(crate) fn task(name: &'static str, delay: Duration) -> Task<'static> {
    Task::new(name).delay(delay).deadline(Duration::from_millis(50))
}

pub(crate) fn duration(ms: f64) -> Duration {
    Duration::from_millis(ms.ceil() as u64)
}

/// Waits for `delay`. The name shows in the scheduler's traces. Outside a browser it returns at once.
pub async fn sleep(name: &'static str, delay: Duration) {
    let scope = Scope::new();
    _ = task(name, delay).scope(&scope).run(|| ()).await;
}

/// One pending call. Starting it again, or dropping it, cancels the last.
#[derive(Default)]
pub struct Timer(Cell<Option<Scope>>);

impl Timer {
    /// Calls `work` after `delay`. The name shows in the scheduler's traces.
    pub fn start(&self, name: &'static str, delay: Duration, work: impl FnOnce() + 'static) {
        self.start_boxed(name, delay, Box::new(work));
    }

    fn start_boxed(&self, name: &'static str, delay: Duration, work: Box<dyn FnOnce()>) {
        let scope = Scope::new();
        task(name, delay).scope(&scope).run(work);
        self.0.set(Some(scope));
    }
}
