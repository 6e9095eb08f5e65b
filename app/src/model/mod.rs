//! A browser's event loop in virtual time, driving the scheduler's own queues.
//!
//! A [`Link`] is read from a URL and holds a [`Scenario`]. Running that gives a [`Run`]: the timeline, and
//! for each turn of the loop what was waiting and what was chosen. Times are in milliseconds.

mod event_loop;
mod explain;
mod link;
mod page;
mod predict;
mod presets;
mod run;
mod scenario;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use link::Link;
pub use page::Model;
#[cfg(feature = "ssr")]
pub use page::frame::ModelPage;
pub use predict::{predict_naive_typing, predict_typing};
pub use presets::{PRESETS, Preset};
pub use run::{Figures, Run};
pub use scenario::{Class, OnKey, Refusal, Scenario, Work};
