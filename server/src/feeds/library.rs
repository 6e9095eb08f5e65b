//! The configured feeds with their stories and their state. Everything here may block.

use std::path::Path;

use anyhow::{Context, anyhow};
use chrono::Utc;
use foldhash::HashMap;

use super::MAX_STORIES;
use super::archive::{Archive, Record};
use super::health::SourceState;
use super::ids::Ids;
use super::shelf::{self, Changes};
use super::sources::local::{self, LocalFile};
use super::sources::remote::Fetched;
use super::sources::{Label, Source};
use super::text::line;
use crate::story::Collection;

const ERROR_CHARS: usize = 400;

pub struct Library {
    /// Each source, with the keys of the feeds that it now stands for.
    sources: Vec<(Source, Vec<String>)>,
    feeds: HashMap<String, Feed>,
    ids: Ids,
    archive: Option<Archive>,
    has_changed: bool,
}

struct Feed {
    name: String,
    record: Record,
    error: Option<String>,
    /// The stamp of the file when it was last tried, so that a broken one is not parsed over and over.
    tried: String,
    /// It is in a folder of feeds, but is something else.
    is_stray: bool,
}

impl Library {
    /// Starts with what `archive` holds for `sources`.
    pub fn new(sources: &[Source], archive: Option<Archive>) -> anyhow::Result<Self> {
        let stored = archive.as_ref().map(Archive::keys).transpose()?.unwrap_or_default();
        let ids = archive.as_ref().map(Archive::ids).transpose()?.unwrap_or_default();
        let mut library =
            Self { sources: Vec::new(), feeds: HashMap::default(), ids, archive, has_changed: true };
        for source in sources {
            let labels = match source {
                Source::Remote(url) => vec![Label::of_url(url)],
                Source::Local(path) if local::list(path).is_ok_and(|files| !files.is_empty()) => Vec::new(),
                Source::Local(path) => (stored.iter().map(Path::new))
                    .filter(|file| file == path || file.parent() == Some(path))
                    .map(Label::of_path)
                    .collect(),
            };
            for label in &labels {
                library.load(label)?;
            }
            library.sources.push((source.clone(), labels.into_iter().map(|label| label.key).collect()));
        }
        Ok(library)
    }

    /// Reads the files that have changed.
    pub fn check_files(&mut self) -> anyhow::Result<()> {
        for index in 0..self.sources.len() {
            let (Source::Local(path), before) = self.sources[index].clone() else { continue };
            let mut keys = Vec::new();
            let listing = local::list(&path);
            for file in listing.iter().flatten() {
                keys.extend(self.check_file(file)?);
            }
            if keys.is_empty() {
                // A missing or emptied source keeps the feeds that it had. With none, it stands for itself.
                let error = listing.err().unwrap_or_else(|| anyhow!(local::NO_FEEDS));
                keys.clone_from(&before);
                if keys.is_empty() {
                    keys.push(self.load(&Label::of_path(&path))?);
                }
                for key in &keys {
                    self.fail(key, &error);
                    self.feed(key).tried.clear();
                }
            }
            if keys == before {
                continue;
            }
            self.has_changed = true;
            self.sources[index].1 = keys;
            // The archive keeps a removed file's stories, so memory need not.
            for key in before {
                if !self.sources.iter().any(|(_, keys)| keys.contains(&key)) {
                    self.feeds.remove(&key);
                }
            }
        }
        Ok(())
    }

    /// The file's key, unless it is a stray.
    fn check_file(&mut self, file: &LocalFile) -> anyhow::Result<Option<String>> {
        let key = self.load(&Label::of_path(&file.path))?;
        let feed = self.feed(&key);
        match file.stamp() {
            Ok(stamp) if stamp == feed.tried => {}
            Ok(stamp) => {
                feed.tried.clone_from(&stamp);
                let reading =
                    (stamp != feed.record.stamp).then(|| file.read().map(|read| (read, stamp))).transpose();
                let was_a_feed = feed.record.last_success.is_some();
                feed.is_stray = !was_a_feed && reading.as_ref().is_err_and(|error| file.is_stray(error));
                if !feed.is_stray {
                    self.take_in(&key, reading);
                }
            }
            Err(error) => {
                feed.tried.clear();
                self.fail(&key, &error);
            }
        }
        Ok((!self.feed(&key).is_stray).then_some(key))
    }

    /// Records an attempt to read a feed: its document, nothing if that is unchanged, or what went wrong.
    pub fn take_in(&mut self, key: &str, reading: anyhow::Result<Option<Fetched>>) {
        let reading = match reading {
            Ok(reading) => reading,
            Err(error) => return self.fail(key, &error),
        };
        let feed = self.feeds.get_mut(key).expect("a feed is loaded before it is read");
        let mut changes = Changes::default();
        if let Some((document, stamp)) = reading {
            changes = feed.record.shelf.merge(document, &mut self.ids, MAX_STORIES);
            feed.record.stamp = stamp;
            shelf::warn_of_left_out(changes.removed.len(), MAX_STORIES);
        }
        feed.record.last_success = Some(Utc::now());
        self.has_changed |= changes.any;
        let has_recovered = feed.error.take().is_some();
        if let Some(archive) = &self.archive {
            if changes.any || has_recovered {
                let (stories, written) = (feed.record.shelf.entries.len(), changes.written.len());
                tracing::info!("feed {} has {stories} stories, {written} new or edited", feed.name);
            }
            archive.save(key, &feed.record, changes);
        }
    }

    fn fail(&mut self, key: &str, error: &anyhow::Error) {
        let error = line(&format!("{error:#}"), ERROR_CHARS);
        let is_live = self.archive.is_some();
        let feed = self.feed(key);
        if is_live && feed.error.as_ref() != Some(&error) {
            let stories = feed.record.shelf.entries.len();
            tracing::warn!("feed {} failed, and keeps its {stories} stories: {error}", feed.name);
        }
        feed.error = Some(error);
    }

    /// Fails if a feed of one of the chosen sources has failed with nothing to fall back on.
    pub fn require(&self, is_chosen: impl Fn(&Source) -> bool) -> anyhow::Result<()> {
        let keys = self.sources.iter().filter(|(source, _)| is_chosen(source)).flat_map(|(_, keys)| keys);
        for feed in keys.map(|key| &self.feeds[key]).filter(|feed| feed.record.last_success.is_none()) {
            if let Some(error) = &feed.error {
                return Err(anyhow!("{error}")).with_context(|| format!("cannot read {}", feed.name));
            }
        }
        Ok(())
    }

    pub fn record(&self, key: &str) -> &Record {
        &self.feeds[key].record
    }

    pub fn collection(&mut self) -> Collection {
        self.has_changed = false;
        shelf::collect(self.shown().map(|feed| &feed.record.shelf), MAX_STORIES)
    }

    /// Whether the stories have changed since `collection` was last called.
    pub fn has_changed(&self) -> bool {
        self.has_changed
    }

    pub fn states(&self) -> Vec<SourceState> {
        let state = |feed: &Feed| SourceState {
            name: feed.name.clone(),
            stories: feed.record.shelf.entries.len(),
            last_success: feed.record.last_success,
            error: feed.error.clone(),
        };
        self.shown().map(state).collect()
    }

    fn shown(&self) -> impl Iterator<Item = &Feed> {
        self.sources.iter().flat_map(|(_, keys)| keys).map(|key| &self.feeds[key])
    }

    fn feed(&mut self, key: &str) -> &mut Feed {
        self.feeds.get_mut(key).expect("a feed is loaded before it is read")
    }

    /// Brings a feed into memory, unless it is there already, and returns its key.
    fn load(&mut self, Label { key, name }: &Label) -> anyhow::Result<String> {
        if !self.feeds.contains_key(key) {
            let record =
                self.archive.as_ref().map(|archive| archive.load(key)).transpose()?.unwrap_or_default();
            let feed =
                Feed { name: name.clone(), record, error: None, tried: String::new(), is_stray: false };
            self.feeds.insert(key.clone(), feed);
        }
        Ok(key.clone())
    }
}
