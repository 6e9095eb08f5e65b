//! Idlewire's pages, and the logic that the server and the browser share.

pub mod impressions;
pub mod mode;
