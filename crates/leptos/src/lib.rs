#![doc = include_str!("../README.md")]
#![deny(missing_docs)]

mod browser;
mod deferred;
pub mod delivery;
pub mod impressions;
mod in_browser;
pub mod islands;
mod listeners;
pub mod performance;
pub mod prefetch;
mod sliced_for;
#[cfg(feature = "timeline")]
pub mod timeline;
mod timer;

pub use idlewire_scheduler as scheduler;

pub use self::browser::{resource_timing, saves_data};
pub use self::deferred::{
    Pace, UseDeferredOptions, UseDeferredReturn, use_deferred, use_deferred_with_options,
};
pub use self::in_browser::InBrowser;
pub use self::listeners::Listeners;
pub use self::sliced_for::SlicedFor;
pub use self::timer::{Timer, sleep};
