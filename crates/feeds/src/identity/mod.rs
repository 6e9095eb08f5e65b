//! A story's identity and its life.
//!
//! Each feed has a [`History`] of every story that it has had. A new reading of the feed is matched against
//! it, so a story keeps its id while its item changes. The [`Corpus`] holds all histories, and gives the
//! copies of a story in different feeds one id. Losing a story is worse than showing it twice, so in doubt
//! both stay.

mod corpus;
mod history;
mod ids;
mod matching;
mod prints;
mod record;

pub use corpus::{Corpus, Listing};
pub use history::{Changes, Head, History};
pub use ids::Id;
pub(crate) use prints::Prints;
pub use record::{Life, Presence, Record};

#[cfg(test)]
mod tests;
