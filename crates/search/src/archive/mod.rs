//! Every story's card, in the chunks that are sent to the browser and searched there.

pub mod chunk;
#[cfg(feature = "encode")]
pub mod encode;
#[cfg(feature = "encode")]
mod write;

use std::sync::Arc;
use std::{error, fmt};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use self::chunk::Chunk;
use crate::index::Segment;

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
    let hash = xxh3_64(bytes);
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
    /// One for each chunk of the manifest.
    chunks: Vec<Option<Loaded>>,
    pub(crate) segments: Vec<Arc<Segment>>,
}

#[derive(Clone)]
pub struct Loaded {
    pub chunk: Arc<Chunk>,
    pub place: Option<Place>,
}

/// Where a chunk's stories are in the index.
#[derive(Clone, Copy)]
pub struct Place {
    pub segment: usize,
    pub first: usize,
}

impl Archive {
    /// Moves to another edition, keeping the chunks that it still names, and their index.
    pub fn set_manifest(&mut self, manifest: Manifest) {
        let old = self.manifest.take().unwrap_or_default();
        let mut kept: foldhash::HashMap<&str, Loaded> = (old.chunks.iter().zip(self.chunks.drain(..)))
            .filter_map(|(info, loaded)| Some((&*info.name, loaded?)))
            .collect();
        self.chunks = manifest.chunks.iter().map(|info| kept.remove(&*info.name)).collect();
        self.manifest = Some(Arc::new(manifest));
        self.drop_stale_segments();
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.manifest.as_deref()
    }

    /// Newest first.
    pub fn missing(&self) -> impl Iterator<Item = &ChunkInfo> {
        self.infos().iter().zip(&self.chunks).filter(|(_, loaded)| loaded.is_none()).map(|(info, _)| info)
    }

    /// Chunks may come in any order. One that is not missing is ignored, and a damaged one changes nothing.
    pub fn add(&mut self, name: &str, bytes: Vec<u8>) -> Result<(), Damaged> {
        let is_wanted = |(info, loaded): (&ChunkInfo, &Option<_>)| loaded.is_none() && info.name == name;
        let Some(number) = self.infos().iter().zip(&self.chunks).position(is_wanted) else { return Ok(()) };
        if name_of(&bytes) != name {
            return Err(Damaged);
        }
        let chunk = Chunk::read(bytes).ok_or(Damaged)?;
        self.chunks[number] = Some(Loaded { chunk: Arc::new(chunk), place: None });
        Ok(())
    }

    pub fn is_complete(&self) -> bool {
        self.manifest.is_some() && self.missing().next().is_none()
    }

    /// Indexes one chunk, in a fraction of a millisecond. Returns false if all that is loaded was indexed already.
    pub fn index_step(&mut self) -> bool {
        let next = self.chunks.iter_mut().flatten().find(|loaded| loaded.place.is_none());
        let Some(Loaded { chunk, place }) = next else { return false };
        if !self.segments.last().is_some_and(|last| last.has_room_for(chunk)) {
            if let Some(full) = self.segments.last_mut().and_then(Arc::get_mut) {
                full.shrink_to_fit();
            }
            self.segments.push(Arc::default());
        }
        let segment = self.segments.len() - 1;
        *place = Some(Place { segment, first: self.segments[segment].stories() });
        // Copies the last segment if a search or an older edition still reads it.
        Arc::make_mut(&mut self.segments[segment]).add(chunk);
        true
    }

    pub fn progress(&self) -> Progress {
        let stories = |loaded: &Loaded| loaded.chunk.stories();
        Progress {
            indexed: self.loaded().filter(|loaded| loaded.place.is_some()).map(stories).sum(),
            loaded: self.loaded().map(stories).sum(),
            total: self.manifest().map_or(0, Manifest::stories),
        }
    }

    pub fn chunk_bytes(&self, name: &str) -> Option<&[u8]> {
        let number = self.infos().iter().position(|info| info.name == name)?;
        Some(self.chunks[number].as_ref()?.chunk.bytes())
    }

    pub(crate) fn loaded(&self) -> impl Iterator<Item = &Loaded> {
        self.chunks.iter().flatten()
    }

    fn infos(&self) -> &[ChunkInfo] {
        self.manifest().map_or(&[], |manifest| &manifest.chunks)
    }

    /// A dropped chunk stays in its segment, unread. Once such chunks are most of it, the rest are indexed afresh.
    fn drop_stale_segments(&mut self) {
        let mut in_use = vec![0; self.segments.len()];
        for Loaded { chunk, place } in self.loaded() {
            if let Some(place) = place {
                in_use[place.segment] += chunk.stories();
            }
        }
        let mut new_numbers = Vec::new();
        for (segment, in_use) in std::mem::take(&mut self.segments).into_iter().zip(in_use) {
            let is_kept = in_use * 2 >= segment.stories();
            new_numbers.push(is_kept.then_some(self.segments.len()));
            self.segments.extend(is_kept.then_some(segment));
        }
        for Loaded { place, .. } in self.chunks.iter_mut().flatten() {
            *place = place.and_then(|old| Some(Place { segment: new_numbers[old.segment]?, ..old }));
        }
    }
}

impl fmt::Debug for Archive {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("Archive").field(&self.progress()).finish()
    }
}
