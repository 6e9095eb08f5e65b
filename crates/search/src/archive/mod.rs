//! Every story's card, in the chunks that are sent to the browser.

pub mod chunk;
mod contents;
#[cfg(feature = "encode")]
pub mod encode;
#[cfg(feature = "encode")]
mod write;

use std::sync::Arc;
use std::{error, fmt};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::xxh64;

use self::chunk::Chunk;
pub use self::contents::Contents;
use self::contents::Loaded;
use crate::index::Builder;

/// The chunks of one edition, newest stories first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    pub chunks: Vec<ChunkInfo>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChunkInfo {
    /// A hash of its bytes, in `[a-z0-9]`.
    pub name: String,
    /// Uncompressed.
    pub bytes: usize,
    pub stories: usize,
}

impl Manifest {
    pub fn stories(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.stories).sum()
    }

    /// A name that changes whenever any story does.
    pub fn edition(&self) -> String {
        name_of(self.chunks.iter().map(|chunk| &*chunk.name).collect::<String>().as_bytes())
    }
}

/// Fifty bits of a hash. Names are most of a manifest, which is fetched with every edition.
fn name_of(bytes: &[u8]) -> String {
    // Not XXH3: its data is aligned to 64 bytes, and that much padding can stop cargo-leptos from splitting the WASM's data.
    let hash = xxh64(bytes, 0);
    (0..10).filter_map(|place| char::from_digit((hash >> (5 * place)) as u32 % 32, 32)).collect()
}

/// The bytes are not those of the chunk that was named.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Damaged;

impl fmt::Display for Damaged {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("the chunk is damaged, or from another version")
    }
}

impl error::Error for Damaged {}

/// In stories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub indexed: usize,
    pub loaded: usize,
    pub total: usize,
}

/// The chunks of an edition that have been loaded, and their index. A clone shares both.
#[derive(Clone, Default)]
pub struct Archive {
    manifest: Option<Arc<Manifest>>,
    pub(crate) contents: Contents,
    /// At work on the first segment that has no index.
    builder: Option<Builder>,
    /// One for each chunk of the manifest, if they were written here.
    #[cfg(feature = "encode")]
    files: Vec<Arc<encode::File>>,
}

impl Archive {
    /// Moves to another edition, keeping the chunks that it still names, and most of their index.
    pub fn set_manifest(&mut self, manifest: Manifest) {
        let mut kept: foldhash::HashMap<&str, &Loaded> = (self.infos().iter().zip(&*self.contents.chunks))
            .filter_map(|(info, loaded)| Some((&*info.name, loaded.as_ref()?)))
            .collect();
        let chunks = manifest.chunks.iter().map(|info| kept.remove(&*info.name).cloned()).collect();
        let contents = std::mem::take(&mut self.contents).keep(chunks);
        *self = Self { manifest: Some(Arc::new(manifest)), contents, ..Self::default() };
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_deref()
    }

    /// Newest first.
    pub fn missing(&self) -> impl Iterator<Item = &ChunkInfo> {
        let chunks = self.infos().iter().zip(&*self.contents.chunks);
        chunks.filter(|(_, loaded)| loaded.is_none()).map(|(info, _)| info)
    }

    /// Chunks may come in any order. One that is not missing is ignored, and a damaged one changes nothing.
    ///
    /// Up to 32,768 stories share an index, which is built afresh once a chunk joins them. So add all the chunks
    /// that are at hand before indexing.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), Damaged> {
        let is_wanted = |(info, loaded): (&ChunkInfo, &Option<_>)| loaded.is_none() && info.name == name;
        let Some(number) = self.infos().iter().zip(&*self.contents.chunks).position(is_wanted) else {
            return Ok(());
        };
        if name_of(&bytes) != name {
            return Err(Damaged);
        }
        self.contents.load(number, &Chunk::read(&bytes).ok_or(Damaged)?);
        self.builder = None;
        Ok(())
    }

    pub fn is_complete(&self) -> bool {
        self.manifest.is_some() && self.missing().next().is_none()
    }

    /// Indexes for a fraction of a millisecond. Returns false if all that is loaded was indexed already.
    pub fn index_step(&mut self) -> bool {
        let next = self.contents.segments.iter_mut().find(|segment| segment.index.is_none());
        next.map(|segment| segment.index_step(&mut self.builder)).is_some()
    }

    pub fn progress(&self) -> Progress {
        let segments = self.contents.segments.iter();
        let indexed = segments.clone().filter(|segment| segment.index.is_some());
        Progress {
            indexed: indexed
                .map(|segment| segment.stories())
                .chain(self.builder.iter().map(Builder::stories))
                .sum(),
            loaded: segments.map(|segment| segment.stories()).sum(),
            total: self.manifest().map_or(0, Manifest::stories),
        }
    }

    fn infos(&self) -> &[ChunkInfo] {
        self.manifest().map_or(&[], |manifest| &manifest.chunks)
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Archive").field(&self.progress()).finish()
    }
}
