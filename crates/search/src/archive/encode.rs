//! Divides an edition into chunks, so that most of them are those of the edition before.
//!
//! A run of stories that is too large is cut before the story whose id has the lowest hash, and so on with both
//! halves. The cuts depend on nothing but the stories, so they survive a restart, and one new, edited or withdrawn
//! story changes at most two chunks' worth of them.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::chunk::Chunk;
use super::write::{cut, write};
use super::{Archive, ChunkInfo, Manifest, name_of};
use crate::Story;

/// Uncompressed.
pub const MAX_CHUNK_BYTES: usize = 256 * 1024;
/// Each field of a story is cut here, so that any story fits in a chunk.
pub const MAX_FIELD_BYTES: usize = 4096;
/// About 40 KB once compressed: two chunks and a manifest stay under 100 KB.
const MAX_CHUNK_WEIGHT: usize = 90_000;

/// What the next edition needs to know of a story without building it.
#[derive(Clone, Copy, PartialEq)]
struct Source {
    fingerprint: u64,
    weight: usize,
}

/// A chunk as it is sent, and what it was written from.
pub struct File {
    bytes: Vec<u8>,
    sources: Vec<Source>,
}

impl Archive {
    /// A chunk of an archive that [`encode`] made, to send.
    pub fn chunk_bytes(&self, name: &str) -> Option<&[u8]> {
        let (_, file) = self.infos().iter().zip(&self.files).find(|(info, _)| info.name == name)?;
        Some(&file.bytes)
    }
}

/// Makes the complete, indexed archive of `count` stories, newest first, with the unchanged chunks of `previous`.
///
/// `fingerprint` is a hash of all that a story shows. `story` is called only for the chunks that must be written.
pub fn encode<'a>(
    previous: &Archive,
    count: usize,
    id: impl Fn(usize) -> &'a str,
    fingerprint: impl Fn(usize) -> u64,
    story: impl Fn(usize) -> Story,
) -> Archive {
    let mut weights = HashMap::with_capacity_and_hasher(previous.progress().loaded, Default::default());
    let mut by_first_story = HashMap::default();
    for (info, file) in previous.infos().iter().zip(&previous.files) {
        weights.extend(file.sources.iter().map(|source| (source.fingerprint, source.weight)));
        by_first_story.extend(file.sources.first().map(|first| (first.fingerprint, (info, file))));
    }

    let id_hashes: Vec<u64> = (0..count).map(|n| xxh3_64(id(n).as_bytes())).collect();
    let source = |n: usize| {
        let fingerprint = fingerprint(n) ^ id_hashes[n].rotate_left(1);
        Source {
            fingerprint,
            weight: weights.get(&fingerprint).copied().unwrap_or_else(|| weight(&story(n))),
        }
    };
    let sources: Vec<Source> = (0..count).map(source).collect();

    let make_chunk = |run: Range<usize>| {
        let sources = &sources[run.clone()];
        if run.len() > 1 && sources.iter().map(|source| source.weight).sum::<usize>() > MAX_CHUNK_WEIGHT {
            return None;
        }
        match by_first_story.get(&sources[0].fingerprint) {
            Some(&(info, file)) if file.sources == sources => Some((info.clone(), file.clone())),
            _ => {
                let bytes = write(run.map(&story))?;
                let info = ChunkInfo { name: name_of(&bytes), bytes: bytes.len(), stories: sources.len() };
                Some((info, Arc::new(File { bytes, sources: sources.to_vec() })))
            }
        }
    };
    let (mut infos, mut files) = (Vec::new(), Vec::new());
    let mut runs = Vec::from_iter((count > 0).then_some(0..count));
    while let Some(run) = runs.pop() {
        if let Some((info, file)) = make_chunk(run.clone()) {
            infos.push(info);
            files.push(file);
        } else {
            let lowest =
                (run.start + 1..run.end).min_by_key(|n| id_hashes[*n]).expect("one story always fits");
            runs.extend([lowest..run.end, run.start..lowest]);
        }
    }

    let mut archive = previous.clone();
    archive.set_manifest(Manifest { chunks: infos });
    for (number, file) in files.iter().enumerate() {
        if archive.contents.chunks[number].is_none() {
            archive
                .contents
                .load(number, &Chunk::read(&file.bytes).expect("a chunk is read as it was written"));
        }
    }
    archive.files = files;
    while archive.index_step() {}
    archive
}

/// Estimates a story's size once compressed, in letters of English.
fn weight(story: &Story) -> usize {
    const PER_STORY: usize = 12;
    let letter = |letter: char| match letter {
        'a'..='z' | ' ' => 1,
        '\0'..='\u{10ff}' => 2,
        '\u{3000}'..='\u{30ff}' => 3,
        '\u{1100}'..='\u{9fff}' => 5,
        // Hangul is sent both as syllables and as letters.
        _ => 8,
    };
    let text = |text| cut(text).chars().map(letter).sum::<usize>();
    // An id is often a hash, while labels repeat.
    let labels = [&story.section, &story.date, &story.language].map(|label| cut(label).len() / 4);
    PER_STORY
        + 2 * cut(&story.id).len()
        + text(&story.title)
        + text(&story.summary)
        + labels.iter().sum::<usize>()
}
