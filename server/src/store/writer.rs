//! The one thread that writes. Whatever queued up during a commit forms the next one.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use chrono::Utc;
use tokio::sync::oneshot;

use super::entry::{Batch, Entry};
use super::tables::{Outcome, Tables};
use super::time::Time;

/// The most entries in one transaction.
const GROUP: usize = 512;
const TIDY_EVERY: Duration = Duration::from_secs(2);
/// While there is a backlog to prune, this leaves most of the time to batches.
const TIDY_AGAIN_AFTER: Duration = Duration::from_millis(50);
const LATEST_BATCHES: usize = 8;

#[expect(clippy::large_enum_variant, reason = "nearly every one holds a batch")]
pub enum Job {
    /// The sender is told once the entry is on the disk, and dropped if that fails.
    Store(Entry, oneshot::Sender<()>),
    /// The sender is dropped once the database is closed.
    Close(oneshot::Sender<()>),
}

/// What the writer tells of its work. It is kept in memory only.
#[derive(Clone, Default)]
pub struct Status(Arc<Mutex<Activity>>);

#[derive(Default)]
pub struct Activity {
    /// The batches stored last, newest first.
    pub latest: VecDeque<(Time, Batch)>,
    /// The tasks that failed when they were last tried, and why.
    pub failures: BTreeMap<&'static str, String>,
}

impl Status {
    pub fn lock(&self) -> MutexGuard<'_, Activity> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Writer {
    tables: Tables,
    path: PathBuf,
    status: Status,
}

impl Writer {
    pub fn new(tables: Tables, path: &Path, status: Status) -> Self {
        Self { tables, path: path.to_owned(), status }
    }

    /// Serves jobs until it is closed or every sender is gone, and returns whoever asked it to close.
    pub fn run(mut self, jobs: &Receiver<Job>) -> Option<oneshot::Sender<()>> {
        let mut tidy_at = Instant::now();
        loop {
            if Instant::now() >= tidy_at {
                let tidied = self.tables.tidy(Utc::now().timestamp());
                let backlog = self.note("tidy the store", tidied) == Some(true);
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
        let committed = self.tables.commit(&mut entries, now);
        let Some(outcomes) = self.note("store batches", committed) else { return };
        let stored = entries.into_iter().zip(outcomes).filter(|(_, outcome)| *outcome == Outcome::Stored);
        for (entry, _) in stored {
            entry.log();
            if let Entry::Batch(batch, _) = entry {
                let latest = &mut self.status.lock().latest;
                latest.truncate(LATEST_BATCHES - 1);
                latest.push_front((now, batch));
            }
        }
        for stored in waiting {
            // A request that has gone away is counted all the same.
            let _ = stored.send(());
        }
    }

    /// Logs a task's first failure and its recovery, since a full disk fails every try in between.
    fn note<T>(&self, task: &'static str, result: anyhow::Result<T>) -> Option<T> {
        let failures = &mut self.status.lock().failures;
        match &result {
            Ok(_) if failures.remove(task).is_some() => tracing::info!("able to {task} again"),
            Ok(_) => {}
            Err(error) => {
                let failure = super::failure(task, &self.path, error);
                if failures.insert(task, failure.clone()).is_none() {
                    tracing::error!("{failure}");
                }
            }
        }
        result.ok()
    }
}
