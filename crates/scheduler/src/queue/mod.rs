//! The scheduler's decisions, as plain state machines.
//!
//! They are given the time in milliseconds and say what runs next. They touch no browser and no global
//! state, so a simulator can drive the very code that orders a page's tasks. An application does not need
//! them: it uses [`Task`](crate::Task) and [`Idle`](crate::Idle).

mod drain;
mod idle;
mod line;
mod tasks;

pub use drain::IdleDrain;
pub use idle::{IdlePlan, IdleQueue};
pub use tasks::{Plan, Resume, TaskId, TaskQueue, Turn, Why};
