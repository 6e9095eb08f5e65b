//! The Idlewire server.

// A view is one deeply nested type.
#![recursion_limit = "256"]

mod catalogue;
pub mod cli;
mod database;
mod editorial;
mod feeds;
mod http;
mod ingest;
mod log;
mod model;
mod sample;
mod sections;
mod serve;
mod site;
mod stats;
pub mod store;
mod story;
#[cfg(test)]
mod testing;
