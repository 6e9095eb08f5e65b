//! Copies a data folder, also beside a running server, and serves the copy as the site that it came from.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use url::Url;

use super::folder::{DataFolder, Kind, LOCK_FILE};
use crate::database;

/// The feeds that the folder was last served with, one a line.
const FEEDS_FILE: &str = "feeds";
/// Marks a folder as a backup. It is written last, so the backup is whole.
const MARK_FILE: &str = "is-backup";

/// Writes a copy of the folder `data` at `destination`, which must be new or empty.
pub fn write(data: &Path, destination: &Path) -> anyhow::Result<()> {
    let files = files_to_copy(data).with_context(|| format!("cannot read {}", data.display()))?;
    ensure!(
        files.iter().any(|file| is_database(file)),
        "there is nothing to back up in {}; give --data the server's data folder",
        data.display()
    );
    let shown = destination.display();
    let mut present = fs::create_dir_all(destination)
        .and_then(|()| fs::read_dir(destination))
        .with_context(|| format!("cannot write to {shown}"))?;
    ensure!(present.next().is_none(), "{shown} is not empty; give a new folder for each backup");

    // Nothing takes its real name until everything is copied.
    let partial = tempfile::Builder::new().prefix("partial-").tempdir_in(destination)?;
    for name in &files {
        let (from, to) = (data.join(name), partial.path().join(name));
        copy(&from, &to).with_context(|| format!("cannot copy {} to {shown}", from.display()))?;
    }
    for name in &files {
        fs::rename(partial.path().join(name), destination.join(name))?;
    }
    File::create(destination.join(MARK_FILE))?;
    Ok(File::open(destination)?.sync_all()?)
}

fn files_to_copy(data: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(data)? {
        let entry = entry?;
        let name = entry.file_name();
        // A database's own copy takes in its `-wal` file.
        let is_companion = name.to_string_lossy().contains(".sqlite-");
        if entry.path().is_file() && !is_companion && name != LOCK_FILE && name != MARK_FILE {
            names.push(name.into());
        }
    }
    Ok(names)
}

fn is_database(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "sqlite")
}

fn copy(from: &Path, to: &Path) -> anyhow::Result<()> {
    if is_database(from) {
        database::copy(from, to)?;
    } else {
        fs::copy(from, to)?;
    }
    Ok(File::open(to)?.sync_all()?)
}

/// Notes the feeds for a backup to be served with, unless that would store a URL's credentials or query.
pub fn remember_feeds(folder: &DataFolder, feeds: &[String]) -> anyhow::Result<()> {
    let line = |feed: &String| match Url::parse(feed) {
        Ok(url) if url.has_host() => {
            (url.username().is_empty() && url.password().is_none() && url.query().is_none())
                .then(|| feed.clone())
        }
        _ => std::path::absolute(feed).ok()?.into_os_string().into_string().ok(),
    };
    let lines: Vec<_> = feeds.iter().map(line).collect::<Option<_>>().unwrap_or_default();
    folder.write_private(FEEDS_FILE, &lines.join("\n"))
}

/// The feeds of the site that `folder` is a backup of.
/// None for any other folder, or the sample edition's backup.
pub fn feeds(folder: &DataFolder) -> anyhow::Result<Vec<String>> {
    let path = folder.path();
    if !path.join(MARK_FILE).exists() || !Kind::Publisher.path_in(path).exists() {
        return Ok(Vec::new());
    }
    let feeds = fs::read_to_string(path.join(FEEDS_FILE)).unwrap_or_default();
    ensure!(
        !feeds.is_empty(),
        "{} is a backup that does not name its feeds, since a URL's credentials and query are never stored; \
         give them with --feed",
        path.display()
    );
    Ok(feeds.lines().map(str::to_owned).collect())
}
