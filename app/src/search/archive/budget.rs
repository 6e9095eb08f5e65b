//! How much of the archive may be fetched, and in what rounds.

use idlewire_search::{ChunkInfo, Manifest};

/// What a reader who never searches downloads: 256 KiB, less room for the manifest.
const OPENING_BYTES: usize = 224 * 1024;
/// The most that is fetched while the link is slow.
const SLOW_LINK_BYTES: usize = 1024 * 1024;
/// 4 Mbit/s.
const FAST_BYTES_PER_MS: f64 = 500.0;
/// Enough to fill a fast link, with the six connections that browsers open to a host.
const CHUNKS_IN_ROUND: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Nothing,
    /// The newest stories.
    Opening,
    Whole,
}

/// What a round of requests took.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    /// The chunks' own size.
    pub bytes: usize,
    /// Their size on the wire, if they all arrived.
    pub compressed_bytes: Option<f64>,
    pub ms: f64,
}

#[derive(Debug, Default)]
pub struct Budget {
    /// Since the link was last seen to be fast.
    slow_bytes: usize,
}

impl Budget {
    /// The chunks to fetch together next. None means that no more may be.
    pub fn next_round(&self, extent: Extent, manifest: &Manifest, missing: &[ChunkInfo]) -> Vec<ChunkInfo> {
        let limit = match extent {
            Extent::Nothing => 0,
            Extent::Opening => OPENING_BYTES,
            Extent::Whole => usize::MAX,
        };
        let wanted = within(limit, manifest.chunks.iter()).filter(|chunk| missing.contains(chunk));
        within(SLOW_LINK_BYTES.saturating_sub(self.slow_bytes), wanted)
            .take(CHUNKS_IN_ROUND)
            .cloned()
            .collect()
    }

    pub fn charge(&mut self, Transfer { bytes, compressed_bytes, ms }: Transfer) {
        let slow_link_carries = ms * FAST_BYTES_PER_MS;
        self.slow_bytes = match compressed_bytes {
            // They came from the cache.
            Some(0.0) => self.slow_bytes,
            Some(carried) if carried >= slow_link_carries => 0,
            Some(_) => self.slow_bytes + bytes,
            None => self.slow_bytes + bytes.min(slow_link_carries as usize),
        };
    }
}

/// The leading chunks that together fit `limit`.
fn within<'a>(
    limit: usize,
    chunks: impl Iterator<Item = &'a ChunkInfo>,
) -> impl Iterator<Item = &'a ChunkInfo> {
    chunks.scan(limit, |left, chunk| {
        *left = left.checked_sub(chunk.bytes)?;
        Some(chunk)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes fetched of 5 MB, over a link that takes `ms` for each round and compresses by half.
    fn fetched(extent: Extent, ms: f64, arrives: bool) -> usize {
        let chunks = (0..50).map(|n| ChunkInfo { name: n.to_string(), bytes: 100_000, stories: 1 }).collect();
        let (manifest, mut budget, mut total) = (Manifest { chunks }, Budget::default(), 0);
        let mut missing = manifest.chunks.clone();
        loop {
            let round = budget.next_round(extent, &manifest, &missing);
            let bytes = round.iter().map(|chunk| chunk.bytes).sum();
            if bytes == 0 {
                return total;
            }
            budget.charge(Transfer { bytes, compressed_bytes: arrives.then_some(bytes as f64 / 2.0), ms });
            missing.retain(|chunk| !(arrives && round.contains(chunk)));
            total += bytes;
        }
    }

    #[test]
    fn a_reader_who_never_searches_gets_only_the_opening() {
        assert_eq!([Extent::Nothing, Extent::Opening].map(|extent| fetched(extent, 1.0, true)), [0, 200_000]);
    }

    #[test]
    fn only_a_fast_link_gets_the_whole() {
        assert_eq!([100.0, 5000.0].map(|ms| fetched(Extent::Whole, ms, true)), [5_000_000, 1_000_000]);
    }

    #[test]
    fn rounds_that_are_cut_short_count_too() {
        assert_eq!(fetched(Extent::Whole, 5000.0, false), 1_000_000);
    }
}
