//! The clock and the callbacks that the runtime needs, from a real browser or a fake one. The host calls the
//! runtime back (a "wake"), and the runtime chooses which tasks run.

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
