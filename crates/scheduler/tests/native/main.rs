//! The scheduler on a fake browser with a virtual clock. `end2end/scheduler/` tests it in a real one.
#![cfg(not(target_arch = "wasm32"))]

mod idle;
mod idle_properties;
mod programs;
mod queue_properties;
mod slicing;
mod support;
mod tasks;
