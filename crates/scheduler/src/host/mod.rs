//! What the runtime needs from its surroundings. A host only wakes the runtime; it never picks a task.

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
mod browser;
#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
pub(crate) use browser::*;

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(crate) mod fake;
#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
pub(crate) use fake::*;

/// The kind of browser task that a wake should arrive in, where the browser has that kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Via {
    PostTask,
    Yield,
    /// One that waits its turn behind timers, network callbacks and frames.
    OrdinaryTask,
}
