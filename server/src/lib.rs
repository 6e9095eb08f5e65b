//! The Idlewire server.

pub mod story;
