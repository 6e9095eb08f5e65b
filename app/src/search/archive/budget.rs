//! How much of the archive may be fetched, and in what rounds.

use std::ops::Range;

use idlewire_search::{ChunkInfo, Manifest};

/// What a reader who never searches downloads: 256 KiB, less room for the manifest.
const OPENING_BYTES: usize = 224 * 1024;
/// The most that is fetched while the link is slow.
const SLOW_LINK_BYTES: usize = 1024 * 1024;
/// 4 Mbit/s.
const FAST_BYTES_PER_MS: f64 = 500.0;
/// A few packets arrive together on any link, and say nothing of its speed.
const LEAST_SAMPLE_BYTES: f64 = 16_000.0;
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
    /// The chunks' size before compression, less those that came from the cache.
    pub bytes: usize,
    /// The size on the wire of those that arrived, and how long they took.
    pub arrived_bytes: f64,
    pub arrived_in_ms: f64,
    pub cancelled_after_ms: Option<f64>,
}

#[derive(Debug, Default)]
pub struct Budget {
    /// Since the link was last seen to be fast.
    slow_bytes: usize,
}

impl Budget {
    /// The chunks to fetch together next. None means that no more may be. `missing` is in the manifest's order.
    pub fn next_round(&self, extent: Extent, manifest: &Manifest, missing: &[ChunkInfo]) -> Vec<ChunkInfo> {
        let limit = match extent {
            Extent::Nothing => 0,
            Extent::Opening => OPENING_BYTES,
            Extent::Whole => usize::MAX,
        };
        let mut missing = missing.iter().peekable();
        let wanted =
            within(limit, manifest.chunks.iter()).filter(|chunk| missing.next_if_eq(chunk).is_some());
        within(SLOW_LINK_BYTES.saturating_sub(self.slow_bytes), wanted)
            .take(CHUNKS_IN_ROUND)
            .cloned()
            .collect()
    }

    pub fn charge(&mut self, Transfer { bytes, arrived_bytes, arrived_in_ms, cancelled_after_ms }: Transfer) {
        if arrived_bytes >= LEAST_SAMPLE_BYTES.max(arrived_in_ms * FAST_BYTES_PER_MS) {
            self.slow_bytes = 0;
        } else {
            let slow_link_carries = cancelled_after_ms.map_or(f64::INFINITY, |ms| ms * FAST_BYTES_PER_MS);
            self.slow_bytes += bytes.min(slow_link_carries as usize);
        }
    }
}

/// For how long after `from` some request was under way. A busy device leaves gaps, which are not the link's fault.
pub fn time_in_flight(mut requests: Vec<Range<f64>>, from: f64) -> f64 {
    requests.sort_unstable_by(|a, b| a.start.total_cmp(&b.start));
    let (mut total, mut until) = (0.0, from);
    for Range { start, end } in requests {
        total += (end - start.max(until)).max(0.0);
        until = until.max(end);
    }
    total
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

    /// The bytes asked for of an archive of 5 MB that compresses by half. Each round takes `ms`, and is cancelled
    /// if it has more chunks than `arrive`.
    fn asked_for(extent: Extent, chunk_bytes: usize, ms: f64, arrive: usize) -> (usize, bool) {
        let chunk = |n: usize| ChunkInfo { name: n.to_string(), bytes: chunk_bytes, stories: 1 };
        let manifest = Manifest { chunks: (0..5_000_000 / chunk_bytes).map(chunk).collect() };
        let (mut budget, mut missing, mut total) = (Budget::default(), manifest.chunks.clone(), 0);
        loop {
            let round = budget.next_round(extent, &manifest, &missing);
            if round.is_empty() {
                return (total, missing.is_empty());
            }
            let (bytes, arrived) = (round.len() * chunk_bytes, round.len().min(arrive));
            budget.charge(Transfer {
                bytes,
                arrived_bytes: (arrived * chunk_bytes / 2) as f64,
                arrived_in_ms: ms,
                cancelled_after_ms: (arrived < round.len()).then_some(ms),
            });
            missing.drain(..arrived);
            total += bytes;
        }
    }

    #[test]
    fn a_reader_who_never_searches_gets_only_the_opening() {
        let bytes = [Extent::Nothing, Extent::Opening].map(|extent| asked_for(extent, 100_000, 1.0, 99).0);
        assert_eq!(bytes, [0, 200_000]);
    }

    #[test]
    fn only_a_fast_link_gets_the_whole() {
        assert_eq!(asked_for(Extent::Whole, 100_000, 100.0, 99), (5_000_000, true));
        assert_eq!(asked_for(Extent::Whole, 100_000, 5000.0, 99), (1_000_000, false));
    }

    #[test]
    fn rounds_that_are_cancelled_count_on_a_slow_link() {
        assert_eq!(asked_for(Extent::Whole, 100_000, 5000.0, 0), (1_000_000, false));
    }

    #[test]
    fn typing_that_cancels_every_round_does_not_stop_a_fast_link() {
        assert!(asked_for(Extent::Whole, 100_000, 90.0, 1).1);
    }

    #[test]
    fn the_link_is_timed_only_while_a_request_is_under_way() {
        assert_eq!(time_in_flight(vec![300.0..310.0, 0.0..50.0, 10.0..30.0, 40.0..60.0], 20.0), 50.0);
    }

    #[test]
    fn a_few_packets_do_not_pass_for_a_fast_link() {
        assert_eq!(asked_for(Extent::Whole, 2000, 0.0, 99), (1_048_000, false));
    }
}
