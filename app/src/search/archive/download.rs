//! Fetches the manifest and the chunks that the browser lacks.

use std::time::Duration;

use idlewire_leptos::{resource_timing, sleep};
use idlewire_scheduler::{checkpoint, now};
use idlewire_search::{ChunkInfo, Manifest};
use leptos::prelude::*;
use web_sys::RequestCache;

use super::budget::{Extent, Transfer, time_in_flight};
use super::{Held, LocalArchive};
use crate::search::fetch;

/// Lists the current edition's chunks.
pub const MANIFEST_PATH: &str = "/archive/manifest";
/// A chunk's name follows it.
pub const CHUNKS_PATH: &str = "/archive/";
/// A request that takes longer has stalled.
const TIMEOUT: Duration = Duration::from_secs(30);

/// Fetches all of `extent`, or as much as the link allows, and then indexes it.
pub async fn run(local: LocalArchive, extent: Extent) {
    let Some(held) = local.held.get() else { return };
    let (mut failures, mut damaged) = (0, Vec::new());
    while attempt(local, &held, extent, failures > 0, &mut damaged).await.is_none() {
        failures += 1;
        sleep("wait to retry", fetch::backoff(failures)).await;
    }
    local.index(held);
}

async fn attempt(
    local: LocalArchive,
    held: &Held,
    extent: Extent,
    is_retry: bool,
    damaged: &mut Vec<String>,
) -> Option<()> {
    let known = held.store.manifest();
    let url = |path| local.settings.read_untracked().url(path);
    // A chunk that failed may be of an edition that has gone.
    let manifest =
        match known.filter(|known| !is_retry && known.edition() == *local.edition.name.read_untracked()) {
            Some(manifest) => manifest,
            None => {
                let manifest: Manifest = fetch::json(&url(MANIFEST_PATH), TIMEOUT).await?;
                held.store.set_manifest(manifest.clone());
                local.complete.maybe_update(|complete| complete.take().is_some());
                local.edition.hear_of(&manifest.edition());
                manifest
            }
        };
    loop {
        local.note_progress(held);
        let missing = held.store.missing();
        if missing.is_empty() {
            local.complete.set(Some(manifest.edition()));
        }
        let round = held.budget.borrow().next_round(extent, &manifest, &missing);
        if round.is_empty() {
            return Some(());
        }
        fetch_round(held, &url(CHUNKS_PATH), &round, damaged).await?;
    }
}

/// A chunk that came `damaged` is fetched past the cache, which may hold the damage.
async fn fetch_round(held: &Held, path: &str, round: &[ChunkInfo], damaged: &mut Vec<String>) -> Option<()> {
    let (origin, start) = (window().origin(), now());
    let urls: Vec<_> = round.iter().map(|chunk| format!("{origin}{path}{}", chunk.name)).collect();
    let mut meter = Meter { held, start, round, urls: &urls, is_whole: None };
    let mut requests = Vec::new();
    for (chunk, url) in round.iter().zip(&urls) {
        let cache = if damaged.contains(&chunk.name) { RequestCache::Reload } else { RequestCache::Default };
        requests.push(fetch::bytes(url, cache, TIMEOUT));
        checkpoint().await;
    }
    let mut is_whole = true;
    for (chunk, request) in round.iter().zip(requests) {
        is_whole &= match request.await {
            Some(bytes) => {
                let is_sound = held.store.add(&chunk.name, bytes).await;
                damaged.extend((!is_sound).then(|| chunk.name.clone()));
                is_sound
            }
            None => false,
        };
        checkpoint().await;
    }
    meter.is_whole = Some(is_whole);
    is_whole.then_some(())
}

/// Charges a round to the budget as it ends, also if it is cancelled.
struct Meter<'a> {
    held: &'a Held,
    start: f64,
    round: &'a [ChunkInfo],
    urls: &'a [String],
    /// `None` until the round ends by itself.
    is_whole: Option<bool>,
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        // A failure says nothing of the link's speed.
        if self.is_whole == Some(false) {
            return;
        }
        let cancelled_after_ms = self.is_whole.is_none().then(|| now() - self.start);
        // The browser's own times leave out a busy main thread.
        let (mut bytes, mut arrived_bytes, mut first, mut requests) = (0, 0.0, f64::INFINITY, Vec::new());
        for (chunk, url) in self.round.iter().zip(self.urls) {
            let timing = resource_timing(url)
                .filter(|timing| timing.response_end() >= self.start && timing.decoded_body_size() > 0.0);
            // It came from the cache.
            if timing.as_ref().is_some_and(|timing| timing.transfer_size() == 0.0) {
                continue;
            }
            // What came in a chunk's place may be far smaller than the chunk.
            bytes += timing.as_ref().map_or(chunk.bytes, |timing| timing.decoded_body_size() as usize);
            if let Some(timing) = timing {
                arrived_bytes += timing.transfer_size();
                // A whole round is long enough to be timed without the round trip.
                let began =
                    if self.is_whole.is_some() { timing.response_start() } else { timing.request_start() };
                first = first.min(began);
                requests.push(timing.request_start()..timing.response_end());
            }
        }
        let arrived_in_ms = time_in_flight(requests, first);
        let transfer = Transfer { bytes, arrived_bytes, arrived_in_ms, cancelled_after_ms };
        self.held.budget.borrow_mut().charge(transfer);
    }
}
