//! Idlewire's Leptos app.
//!
//! The server renders every page from [`shell`] and its routes. Only the islands reach the browser: settings
//! and counting in the first download, and the others as lazy parts of the same module.

// A view is one deeply nested type.
#![recursion_limit = "256"]

pub mod activity;
pub mod address;
pub mod bar;
pub mod card;
pub mod compare;
pub mod counting;
pub mod experiments;
pub mod format;
pub mod inspector;
pub mod islands;
pub mod language;
pub mod mode;
pub mod model;
pub mod overlay;
#[cfg(feature = "ssr")]
pub mod pages;
mod pictures;
pub mod place;
#[cfg(feature = "ssr")]
mod routes;
pub mod search;
mod session;
pub mod settings;
#[cfg(feature = "ssr")]
pub mod shell;
pub mod stats;
pub mod widgets;
