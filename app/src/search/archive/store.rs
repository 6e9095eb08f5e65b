//! Where the chunks and their index are kept: on the main thread, or in a worker.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use idlewire_scheduler::{checkpoint, now};
use idlewire_search::{Archive, ChunkInfo, Manifest, Progress, Request, Search};
use serde::{Deserialize, Serialize};

use super::worker::SearchWorker;
use crate::activity::Source;
use crate::search::Answer;

/// A search of the archive, on whichever thread holds it.
#[derive(Serialize, Deserialize)]
pub struct Lookup {
    pub request: Request,
    pub ranks: Range<usize>,
    pub edition: String,
    pub synthetic_cost_ms: u32,
}

impl Lookup {
    pub(super) async fn run(self, archive: &RefCell<Archive>) -> Answer {
        spend(self.synthetic_cost_ms.into()).await;
        let mut search = Search::new(&self.request, &archive.borrow());
        while search.step() {
            checkpoint().await;
        }
        let matches = search.finish();
        let source = if matches.was_scanned() { Source::Scan } else { Source::Index };
        Answer { source, ..Answer::new(self.request, self.edition, &matches, self.ranks) }
    }
}

/// Synthetic load: keeps the thread busy for `ms` in all. It is 0 unless the reader asks for it.
pub async fn spend(mut ms: f64) {
    while ms > 0.0 {
        let start = now();
        while now() - start < ms.min(0.5) {}
        ms -= now() - start;
        checkpoint().await;
    }
}

pub struct Store {
    /// With a worker, it holds only the manifest.
    archive: RefCell<Archive>,
    worker: Option<Rc<SearchWorker>>,
}

impl Store {
    pub fn new(worker: Option<Rc<SearchWorker>>) -> Self {
        Self { archive: RefCell::default(), worker }
    }

    pub fn manifest(&self) -> Option<Manifest> {
        self.archive.borrow().manifest().cloned()
    }

    pub fn set_manifest(&self, manifest: Manifest) {
        self.worker.as_ref().inspect(|worker| worker.set_manifest(manifest.clone()));
        self.archive.borrow_mut().set_manifest(manifest);
    }

    pub fn missing(&self) -> Vec<ChunkInfo> {
        let is_in_worker =
            |name: &str| self.worker.as_ref().is_some_and(|worker| worker.chunks.borrow().contains(name));
        let archive = self.archive.borrow();
        archive.missing().filter(|chunk| !is_in_worker(&chunk.name)).cloned().collect()
    }

    /// Whether the chunk was sound.
    pub async fn add(&self, name: &str, bytes: Vec<u8>) -> bool {
        match &self.worker {
            Some(worker) => worker.add(name, bytes).await,
            None => self.archive.borrow_mut().add(name, bytes).is_ok(),
        }
    }

    /// Whether more is left.
    pub async fn index_step(&self) -> bool {
        match &self.worker {
            Some(worker) => worker.index_step().await,
            None => self.archive.borrow_mut().index_step(),
        }
    }

    pub fn progress(&self) -> Progress {
        self.worker.as_ref().map_or_else(|| self.archive.borrow().progress(), |worker| worker.progress.get())
    }

    pub fn is_indexed(&self) -> bool {
        let progress = self.progress();
        self.archive.borrow().manifest().is_some()
            && self.missing().is_empty()
            && progress.indexed == progress.total
    }

    pub async fn search(&self, lookup: Lookup) -> Answer {
        match self.worker.as_ref().filter(|worker| !worker.chunks.borrow().is_empty()) {
            Some(worker) => worker.search(lookup).await,
            None => lookup.run(&self.archive).await,
        }
    }
}
