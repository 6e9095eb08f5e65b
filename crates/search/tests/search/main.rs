#![cfg(not(target_arch = "wasm32"))]

mod archive;
mod properties;
mod reference;
mod rule;

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use idlewire_search::{Archive, Matches, Request, Search, Story, encode};

fn fingerprint(story: &Story) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(story)
}

fn edition(previous: &Archive, stories: &[Story]) -> Archive {
    encode(previous, stories.len(), |n| &stories[n].id, |n| fingerprint(&stories[n]), |n| stories[n].clone())
}

fn archive(stories: &[Story]) -> Archive {
    edition(&Archive::default(), stories)
}

/// Moves `reader` to the edition of `served`, and gives it the missing chunks that `is_sent` picks.
fn download(reader: &mut Archive, served: &Archive, mut is_sent: impl FnMut() -> bool) {
    reader.set_manifest(served.manifest().unwrap().clone());
    let names: Vec<String> = reader.missing().map(|chunk| chunk.name.clone()).collect();
    for name in names.iter().rev().filter(|_| is_sent()) {
        reader.add(name, served.chunk_bytes(name).unwrap().to_vec()).unwrap();
    }
}

fn unindexed(served: &Archive) -> Archive {
    let mut reader = Archive::default();
    download(&mut reader, served, || true);
    reader
}

fn story(id: impl ToString, title: &str, summary: &str) -> Story {
    Story { id: id.to_string(), title: title.into(), summary: summary.into(), ..Story::default() }
}

fn search(archive: &Archive, text: &str) -> Matches {
    Search::new(&Request { text: text.into(), ..Request::default() }, archive).finish()
}

fn ids(matches: &Matches) -> Vec<String> {
    matches.stories(0..usize::MAX).into_iter().map(|story| story.id).collect()
}

/// A seeded source of numbers, for inputs too large to shrink.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    /// Low numbers are far the likeliest, as common words are.
    fn skewed(&mut self, limit: usize) -> usize {
        (limit as f64).powf(self.below(1 << 20) as f64 / f64::from(1 << 20)) as usize - 1
    }
}
