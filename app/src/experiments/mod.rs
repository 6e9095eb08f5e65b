//! The inspector's experiments. Each changes the conditions that the real page runs under, and nothing else.

mod catalogue;
#[cfg(target_arch = "wasm32")]
pub(crate) mod live;
mod setup;
mod typing;

pub use catalogue::{EXPERIMENTS, Experiment, SLICES, Trial, Variant};
pub use setup::Setup;
pub use typing::{Delays, Typing, compare};
