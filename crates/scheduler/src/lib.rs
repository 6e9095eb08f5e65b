#![doc = include_str!("../README.md")]
#![deny(missing_docs)]

mod controller;
mod handle;
mod host;
mod idle;
mod priority;
pub mod queue;
mod runtime;
mod task;
pub mod trace;
mod wakes;
mod yielding;

pub use controller::{Controller, Scope};
pub use handle::{Aborted, Handle};
#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub use host::fake::FakeBrowser;
pub use idle::{Idle, IdleReason};
pub use priority::Priority;
pub use task::Task;
pub use yielding::{checkpoint, for_each_sliced, unsliced, yield_behind, yield_now};

/// How long the scheduler keeps the main thread before it hands it back, unless a task
/// [asks for another length](Task::slice).
pub const DEFAULT_SLICE: std::time::Duration = std::time::Duration::from_millis(5);

/// The scheduler's clock in milliseconds: `performance.now()` in a browser.
///
/// ```
/// # let browser = idlewire_scheduler::FakeBrowser::new();
/// let start = idlewire_scheduler::now();
/// browser.advance(20.0);
/// assert_eq!(idlewire_scheduler::now() - start, 20.0);
/// ```
pub fn now() -> f64 {
    host::now()
}

const fn millis(duration: std::time::Duration) -> f64 {
    duration.as_secs() as f64 * 1e3 + duration.subsec_nanos() as f64 / 1e6
}
