//! The Idlewire server.

pub mod catalogue;
pub mod database;
pub mod story;
