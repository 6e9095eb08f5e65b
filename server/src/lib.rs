//! The Idlewire server.

// A view is one deeply nested type.
#![recursion_limit = "256"]

pub mod catalogue;
pub mod cli;
pub mod database;
pub mod editorial;
pub mod feeds;
mod http;
pub mod ingest;
mod log;
pub mod model;
mod sample;
mod sections;
mod serve;
mod site;
pub mod stats;
pub mod store;
pub mod story;
#[cfg(test)]
mod testing;
