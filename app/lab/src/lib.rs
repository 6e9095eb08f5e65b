//! Idlewire's instruments. They are a WASM module of their own, which the front page does not load.

pub mod experiments;
pub mod inspector;
pub mod model;
pub mod stats;
pub mod timeline;
