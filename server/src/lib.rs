//! The Idlewire server.

pub mod catalogue;
pub mod database;
pub mod feeds;
pub mod ingest;
pub mod model;
pub mod stats;
pub mod store;
pub mod story;
#[cfg(test)]
mod testing;
