//! The figures, kept in SQLite.
//!
//! ```text
//! Store -> queue -> writer -> tables -> receipts + journal -> periods
//!                                                     \         /
//!                                                      Snapshot
//! ```

pub mod backup;
mod entry;
mod folder;
mod journal;
mod places;
mod snapshot;
mod stories;
mod tables;
mod tally;
#[cfg(test)]
mod tests;
mod time;
mod vitals;
mod writer;

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use chrono::Utc;
use jiff::tz::TimeZone;
use rusqlite::Connection;
use tokio::sync::{Semaphore, oneshot};

use self::entry::Entry;
pub use self::entry::{Batch, Receipt};
pub use self::folder::{DataFolder, Kind};
pub use self::snapshot::{Article, ByPlace, Figures, Series, Snapshot};
use self::tables::Tables;
pub use self::tally::Key;
pub use self::time::{Span, Time, local};
pub use self::vitals::cohorts;
use self::writer::{Job, Status, Writer};
use crate::catalogue::Catalogue;
use crate::database;
use crate::story::Story;

/// Add to the end; never edit one that has been released.
const MIGRATIONS: &[&str] = &[include_str!("schema_1.sql"), include_str!("schema_2.sql")];

/// Each batch rewrites one page of the index of receipts, so pages are small.
const PAGE_BYTES: u32 = 1_024;
/// The most entries that may wait for the writer.
const QUEUE: usize = 2_048;
/// The most snapshots that are read at once, which leaves the processors to readers' pages.
const READERS: usize = 2;
/// The longest that an article waits for its prefetch to be counted.
const PREFETCH_WAIT: Duration = Duration::from_millis(250);

/// A handle to an open store, cheap to clone.
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    path: Box<Path>,
    jobs: SyncSender<Job>,
    status: Status,
    zone: TimeZone,
    readers: Arc<Semaphore>,
}

/// Why something was not stored. Nothing of it was, so it can be sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unavailable {
    QueueFull,
    WriteFailed,
    Closed,
}

impl Store {
    /// Days follow `zone`. A damaged store is set aside, and counting goes on in a new one.
    pub fn open(folder: &DataFolder, kind: Kind, zone: TimeZone) -> anyhow::Result<Self> {
        let path = kind.path_in(folder.path());
        let db = match open_to_write(&path) {
            Err(error) if database::is_damage(&error) => {
                tracing::error!("{error:#}. {}", set_aside_notice(&database::set_aside(&path)?, &path));
                open_to_write(&path)?
            }
            opened => opened?,
        };
        let status = Status::default();
        let writer = Writer::new(Tables::new(db, zone.clone()), &path, status.clone());
        let (jobs, queue) = mpsc::sync_channel(QUEUE);
        let folder = folder.clone();
        thread::Builder::new().name("store".into()).spawn(move || {
            let closed = writer.run(&queue);
            // In this order, so that the folder can be locked again as soon as `close` returns.
            drop(folder);
            drop(closed);
        })?;
        let readers = Arc::new(Semaphore::new(READERS));
        Ok(Self(Arc::new(Shared { path: path.into(), jobs, status, zone, readers })))
    }

    /// Resolves once the batch is on the disk, or is found to be a repeat.
    pub async fn record_batch(&self, batch: Batch, catalogue: Arc<Catalogue>) -> Result<(), Unavailable> {
        self.store(Entry::Batch(batch, catalogue)).await
    }

    /// Resolves once the prefetch is on the disk, unless that is slow or fails:
    /// the article matters more than its count.
    pub async fn record_prefetch(&self, story: Arc<Story>) {
        let _ = tokio::time::timeout(PREFETCH_WAIT, self.store(Entry::Prefetch(story))).await;
    }

    /// Gives counted stories their headlines in a new edition, and joins those that it has merged. It does
    /// not wait, and if the store is unavailable it is left to the next edition.
    pub fn retitle(&self, catalogue: Arc<Catalogue>) {
        let _ = self.queue(Entry::Titles(catalogue));
    }

    /// Runs `read` on a snapshot, off the async threads.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Snapshot) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let turn = Arc::clone(&self.0.readers).acquire_owned().await?;
        let (path, zone) = (self.0.path.clone(), self.0.zone.clone());
        tokio::task::spawn_blocking(move || {
            let _turn = turn;
            read(&Snapshot::open(&path, Utc::now().timestamp(), zone)?)
        })
        .await?
        .map_err(|error| anyhow::anyhow!(failure("read the figures", &self.0.path, &error)))
    }

    /// The last few batches stored since the start, newest first, each with its time.
    pub fn latest_batches(&self) -> Vec<(Time, Batch)> {
        self.0.status.lock().latest.iter().cloned().collect()
    }

    /// What the operator should know about, each with its remedy.
    pub fn problems(&self) -> Vec<String> {
        let path = &self.0.path;
        let failures = Vec::from_iter(self.0.status.lock().failures.values().cloned());
        let set_aside = database::set_aside_from(path).map(|aside| set_aside_notice(&aside, path));
        failures.into_iter().chain(set_aside).collect()
    }

    /// Commits what is queued and closes the database. Later entries are refused.
    pub async fn close(&self) {
        let (closed, wait) = oneshot::channel();
        let jobs = self.0.jobs.clone();
        // Either can fail only because the writer has ended, which is the aim.
        let _ = tokio::task::spawn_blocking(move || jobs.send(Job::Close(closed)).is_ok()).await;
        let _ = wait.await;
    }

    async fn store(&self, entry: Entry) -> Result<(), Unavailable> {
        self.queue(entry)?.await.map_err(|_| Unavailable::WriteFailed)
    }

    fn queue(&self, entry: Entry) -> Result<oneshot::Receiver<()>, Unavailable> {
        let (stored, wait) = oneshot::channel();
        match self.0.jobs.try_send(Job::Store(entry, stored)) {
            Ok(()) => Ok(wait),
            Err(TrySendError::Full(_)) => Err(Unavailable::QueueFull),
            Err(TrySendError::Disconnected(_)) => Err(Unavailable::Closed),
        }
    }
}

fn set_aside_notice(aside: &Path, path: &Path) -> String {
    format!(
        "The figures were damaged, so counting began afresh and the old file is kept as {}. To have them back, \
         stop the server and replace {} with a backup's copy, or with what `sqlite3 FILE .recover` saves. \
         Then move the old file away.",
        aside.display(),
        path.display()
    )
}

/// Says what could not be done, in which file, and the remedy.
fn failure(task: &str, path: &Path, error: &anyhow::Error) -> String {
    let remedy = if database::is_damage(error) {
        "Stop the server, and replace the file with a backup's copy, or move it away to count afresh."
    } else {
        "Check that its disk has room, and that no other program holds it."
    };
    format!("cannot {task} in {}: {error:#}. {remedy}", path.display())
}

fn open_to_write(path: &Path) -> anyhow::Result<Connection> {
    let db = database::open(path, MIGRATIONS, PAGE_BYTES)?;
    // Short, so that another program's lock gets a page a quick 503, after which it retries.
    db.busy_timeout(Duration::from_secs(1))?;
    // Each commit waits for the disk itself, and on macOS only `fullfsync` does.
    db.pragma_update(None, "synchronous", "FULL")?;
    db.pragma_update(None, "fullfsync", true)?;
    db.pragma_update(None, "wal_autocheckpoint", 16_384)?;
    db.pragma_update(None, "journal_size_limit", 32 << 20)?;
    db.set_prepared_statement_cache_capacity(32);
    Ok(db)
}
