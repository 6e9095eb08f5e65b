//! The one thread that writes. Whatever queued up during a commit forms the next one.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use chrono::Utc;
use rusqlite::Connection;
use tokio::sync::oneshot;

use super::entry::{Batch, Entry};
use super::ledger::{Ledger, Outcome};
use super::time::Time;

/// The most entries in one transaction.
const GROUP: usize = 512;
const TIDY_EVERY: Duration = Duration::from_secs(2);
/// While there is a backlog to prune, this leaves most of the time to batches.
const TIDY_AGAIN_AFTER: Duration = Duration::from_millis(50);
/// How often commits are forced from the system's cache to the disk.
const SYNC_EVERY: Duration = Duration::from_secs(1);
const LATEST_BATCHES: usize = 8;

pub enum Job {
    /// The sender is told once the entry is committed and logged, and dropped if that fails.
    Store(Entry, oneshot::Sender<()>),
    /// The sender is dropped once the database is closed.
    Close(oneshot::Sender<()>),
}

/// The batches stored last, newest first. They are kept in memory only.
#[derive(Clone, Default)]
pub struct Latest(Arc<Mutex<VecDeque<(Time, Batch)>>>);

impl Latest {
    pub fn get(&self) -> Vec<(Time, Batch)> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().cloned().collect()
    }

    fn push(&self, at: Time, batch: Batch) {
        let mut latest = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        latest.truncate(LATEST_BATCHES - 1);
        latest.push_front((at, batch));
    }
}

pub struct Writer {
    ledger: Ledger,
    latest: Latest,
    commits: Health,
    tidying: Health,
}

impl Writer {
    pub fn new(ledger: Ledger, latest: Latest) -> Self {
        Self { ledger, latest, commits: Health::of("store batches"), tidying: Health::of("tidy the store") }
    }

    /// Serves jobs until it is closed or every sender is gone, and returns whoever asked it to close.
    /// A second thread syncs through `syncer` meanwhile, so that no commit waits for the disk.
    pub fn run(mut self, jobs: Receiver<Job>, syncer: Connection) -> Option<oneshot::Sender<()>> {
        thread::scope(|scope| {
            let (_running, stopped) = mpsc::channel();
            scope.spawn(move || sync_until(&stopped, &syncer));
            self.serve(&jobs)
        })
    }

    fn serve(&mut self, jobs: &Receiver<Job>) -> Option<oneshot::Sender<()>> {
        let mut tidy_at = Instant::now();
        loop {
            if Instant::now() >= tidy_at {
                let backlog = self.tidying.note(self.ledger.tidy(Utc::now().timestamp())) == Some(true);
                tidy_at = Instant::now() + if backlog { TIDY_AGAIN_AFTER } else { TIDY_EVERY };
            }
            let first = match jobs.recv_timeout(tidy_at.saturating_duration_since(Instant::now())) {
                Ok(job) => job,
                Err(RecvTimeoutError::Timeout) => continue,
                Err(RecvTimeoutError::Disconnected) => return None,
            };
            let (mut entries, mut waiting, mut closer) = (Vec::new(), Vec::new(), None);
            for job in [first].into_iter().chain(jobs.try_iter()).take(GROUP) {
                match job {
                    Job::Store(entry, stored) => {
                        entries.push(entry);
                        waiting.push(stored);
                    }
                    Job::Close(closed) => closer = Some(closed),
                }
            }
            self.commit(entries, waiting);
            if closer.is_some() {
                return closer;
            }
        }
    }

    fn commit(&mut self, mut entries: Vec<Entry>, waiting: Vec<oneshot::Sender<()>>) {
        let now = Utc::now().timestamp();
        let Some(outcomes) = self.commits.note(self.ledger.commit(&mut entries, now)) else { return };
        let stored = entries.into_iter().zip(outcomes).filter(|(_, outcome)| *outcome == Outcome::Stored);
        crate::log::together(|| {
            for (entry, _) in stored {
                entry.log();
                if let Entry::Batch(batch, _) = entry {
                    self.latest.push(now, batch);
                }
            }
        });
        for stored in waiting {
            // A request that has gone away is counted all the same.
            let _ = stored.send(());
        }
    }
}

/// A checkpoint syncs the write-ahead log first, and does nothing if the log has nothing new.
fn sync_until(stopped: &Receiver<()>, db: &Connection) {
    let mut health = Health::of("sync the store");
    while stopped.recv_timeout(SYNC_EVERY) == Err(RecvTimeoutError::Timeout) {
        health.note(db.query_one("PRAGMA wal_checkpoint(PASSIVE)", [], |_| Ok(())).map_err(Into::into));
    }
}

/// Logs a task's first failure and its recovery, since a full disk fails every try in between.
struct Health {
    task: &'static str,
    failing: bool,
}

impl Health {
    fn of(task: &'static str) -> Self {
        Self { task, failing: false }
    }

    fn note<T>(&mut self, result: anyhow::Result<T>) -> Option<T> {
        match (&result, self.failing) {
            (Err(error), false) => tracing::error!("cannot {}: {error:#}", self.task),
            (Ok(_), true) => tracing::info!("able to {} again", self.task),
            _ => {}
        }
        self.failing = result.is_err();
        result.ok()
    }
}
