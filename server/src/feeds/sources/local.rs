//! Feeds in files and folders.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use idlewire_feeds::{Document, NotAFeed, Origin};

const MAX_FILE_BYTES: u64 = 256 << 20;

/// In a folder, a file with one of these extensions must be a feed.
const FEED_EXTENSIONS: [&str; 6] = ["rss", "rss2", "atom", "rdf", "feed", "jsonfeed"];
/// And one with these may be, or may be something else.
const OTHER_EXTENSIONS: [&str; 3] = ["xml", "json", ""];

pub const NO_FEEDS: &str = "the folder holds no RSS, Atom or JSON feed";

pub struct LocalFile {
    pub path: PathBuf,
    /// It was found in a folder, and its name does not say that it is a feed.
    may_be_stray: bool,
}

/// The file at `path`, or the files in the folder at `path` that could be feeds, by name.
pub fn list(path: &Path) -> anyhow::Result<Vec<LocalFile>> {
    if !fs::metadata(path)?.is_dir() {
        return Ok(vec![LocalFile { path: path.into(), may_be_stray: false }]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let path = entry.path();
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let may_be_stray = OTHER_EXTENSIONS.contains(&extension.as_str());
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if (may_be_stray || FEED_EXTENSIONS.contains(&extension.as_str())) && !is_hidden && path.is_file() {
            files.push(LocalFile { path, may_be_stray });
        }
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

impl LocalFile {
    /// Differs whenever the file does. Take it before reading, so that a write during the read is noticed.
    pub fn stamp(&self) -> anyhow::Result<String> {
        let metadata = fs::metadata(&self.path)?;
        // Unlike the time of modification, this one cannot be set back, and a new mode changes it too.
        #[cfg(unix)]
        let changed = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let changed = metadata.modified()?;
        // With the version in it, an upgrade parses every file again.
        Ok(format!("{} {changed:?} {}", metadata.len(), env!("CARGO_PKG_VERSION")))
    }

    pub fn read(&self) -> anyhow::Result<Document> {
        let file = File::open(&self.path)?;
        let length = file.metadata()?.len();
        let check = |length| {
            ensure!(length <= MAX_FILE_BYTES, "it is larger than {} MiB", MAX_FILE_BYTES >> 20);
            Ok(())
        };
        check(length)?;
        let mut bytes = Vec::with_capacity(length as usize);
        // A pipe has no length until it is read.
        check(file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
        idlewire_feeds::parse(&bytes, &Origin::default())
    }

    /// Whether `error`, from reading this file, only shows that it was never meant as a feed.
    pub fn is_stray(&self, error: &anyhow::Error) -> bool {
        self.may_be_stray && (error.is::<NotAFeed>() || self.path.extension().is_none())
    }
}
