#![doc = include_str!("../README.md")]

mod archive;
mod index;
mod query;
mod rank;
mod search;
mod segment;
mod text;

use serde::{Deserialize, Serialize};

#[cfg(feature = "encode")]
pub use self::archive::encode::{MAX_CHUNK_BYTES, MAX_FIELD_BYTES, encode};
pub use self::archive::{Archive, ChunkInfo, Damaged, Manifest, Progress};
pub use self::query::Query;
pub use self::search::{Matches, Search};

/// The longest query, in characters. The rest is ignored.
pub const MAX_QUERY_CHARS: usize = 256;

/// What a card shows, as plain text. All but `id` may be empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Story {
    pub id: String,
    pub title: String,
    pub summary: String,
    pub section: String,
    /// As it is shown. Stories are ordered by their place in the archive.
    pub date: String,
    pub language: String,
    /// How many times it has been corrected.
    pub revision: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    /// In five tiers, newest first within each.
    #[default]
    Best,
    Newest,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Request {
    pub text: String,
    pub sort: Sort,
    /// Keeps only the stories whose section is exactly this.
    pub section: Option<String>,
}
