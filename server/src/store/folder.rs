//! The data folder, which one server at a time may write to.

use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};

pub(super) const LOCK_FILE: &str = "lock";

/// A data folder that this process holds until the last clone is dropped.
#[derive(Clone, Debug)]
pub struct DataFolder {
    path: PathBuf,
    /// The system releases the lock however the process ends, so it is never stale.
    _lock: Arc<File>,
}

impl DataFolder {
    /// Creates the folder if need be, and locks it.
    pub fn lock(path: impl AsRef<Path>) -> anyhow::Result<Self> {
        let path = path.as_ref();
        let shown = path.display();
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(LOCK_FILE))).with_context(
            || format!("cannot write to the data folder {shown} (choose another with --data)"),
        )?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { path: path.to_owned(), _lock: Arc::new(lock) }),
            Err(TryLockError::WouldBlock) => bail!(
                "the data folder {shown} is already in use by another Idlewire server; \
                 stop that one, or choose another folder with --data"
            ),
            Err(TryLockError::Error(error)) => {
                Err(error).with_context(|| format!("cannot lock the data folder {shown}"))
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes a small file that only this user may read, unless it holds `text` already.
    pub fn write_private(&self, name: &str, text: &str) -> anyhow::Result<()> {
        let path = self.path.join(name);
        if fs::read(&path).is_ok_and(|held| held == text.as_bytes()) {
            return Ok(());
        }
        (File::options().write(true).create(true).truncate(true).mode(0o600).open(&path))
            .and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}

/// Whose figures a store holds. The sample edition's never mix with a publisher's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Publisher,
    Sample,
}

impl Kind {
    /// Where this store is kept in a data folder.
    pub fn path_in(self, folder: &Path) -> PathBuf {
        folder.join(match self {
            Self::Publisher => "figures.sqlite",
            Self::Sample => "sample.sqlite",
        })
    }
}
