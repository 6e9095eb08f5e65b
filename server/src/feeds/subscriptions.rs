//! The configured feeds with their stories and their state. Everything here may block.

use std::path::Path;

use anyhow::{Context, anyhow};
use chrono::{DateTime, SubsecRound, Utc};
use foldhash::HashMap;
use idlewire_feeds::{Document, Listing, MAX_STORIES, line};

use super::catch_panic;
use super::health::SourceState;
use super::sources::local::{self, LocalFile};
use super::sources::{Label, Reading, Source};
use super::storage::Success;
use super::stored_corpus::StoredCorpus;

const ERROR_CHARS: usize = 800;

pub struct Subscriptions {
    /// Each source, with the keys of the feeds that it now stands for.
    sources: Vec<(Source, Vec<String>)>,
    feeds: HashMap<String, Feed>,
    stored: StoredCorpus,
    /// Whether the stories may differ from the last listing.
    has_changed: bool,
}

#[derive(Default)]
struct Feed {
    name: String,
    success: Option<Success>,
    /// `success` is newer than what is stored.
    is_unsaved: bool,
    error: Option<String>,
    /// The stamp of the file when it was last tried, so that a broken one is not parsed over and over.
    tried: String,
    /// It is in a folder of feeds, but is something else.
    is_stray: bool,
    /// The unreadable date that was logged last, so that it is not logged again.
    unread_date: String,
}

impl Subscriptions {
    /// Starts with what is stored for `sources`.
    pub fn new(sources: &[Source], stored: StoredCorpus) -> anyhow::Result<Self> {
        let stored_keys = stored.keys()?;
        let mut this = Self { sources: Vec::new(), feeds: HashMap::default(), stored, has_changed: true };
        for (position, source) in sources.iter().enumerate() {
            let labels = match source {
                Source::Remote(url) => vec![Label::of_url(url, position)],
                Source::Local(path) => {
                    (stored_keys.iter().map(|(key, was_configured)| (Path::new(key), was_configured)))
                        .filter(|(file, was_configured)| {
                            file == path || (file.parent() == Some(path) && **was_configured)
                        })
                        .map(|(file, _)| Label::of_path(file))
                        .collect()
                }
            };
            let keys = labels.into_iter().map(|label| this.load(label)).collect::<Result<_, _>>()?;
            this.sources.push((source.clone(), keys));
        }
        // Version 0.1 stored copies of a story under separate ids.
        // Merge them before a new reading makes them differ.
        this.stored.corpus.merge_copies(&keys(&this.sources));
        Ok(this)
    }

    /// Takes in the `fetched` feeds and the files that have changed.
    pub fn refresh(&mut self, mut fetched: Vec<(String, Reading)>) -> anyhow::Result<()> {
        // First, so that a renamed file finds its old name no longer configured.
        let checked = self.check_files(&mut fetched);
        // When two feeds ask for one id, the first source gets it, whichever answered first.
        let order = keys(&self.sources);
        fetched.sort_by_cached_key(|(key, _)| order.iter().position(|other| other == key));
        // As precise as it is stored.
        let now = Utc::now().trunc_subsecs(3);
        for (key, reading) in fetched {
            self.take_in(&key, |this| reading.and_then(|reading| this.accept(&key, reading, now)));
        }
        checked
    }

    /// The stories, unless they are those of the last call. They are saved first, so that no id is given out
    /// that a crash could take back.
    pub fn listing(&mut self) -> Option<Listing> {
        let (keys, stored) = (keys(&self.sources), &mut self.stored);
        let listing = std::mem::take(&mut self.has_changed).then(|| stored.corpus.listing(&keys));
        warn_of_left_out(listing.as_ref().map_or(0, |listing| listing.left_out));

        let has_changes = |key| stored.corpus.history(key).is_some_and(|history| history.unsaved().any);
        let unsaved = self.feeds.iter().filter(|(key, feed)| feed.is_unsaved || has_changes(key));
        let unsaved: Vec<_> =
            unsaved.filter_map(|(key, feed)| Some((key.as_str(), feed.success.as_ref()?))).collect();
        if (listing.is_some() || !unsaved.is_empty() || stored.is_failing()) && stored.save(unsaved, &keys) {
            self.feeds.values_mut().for_each(|feed| feed.is_unsaved = false);
        }
        listing
    }

    /// Fails if any feed has.
    pub fn require_all(&self) -> anyhow::Result<()> {
        keys(&self.sources).into_iter().try_for_each(|key| self.require(key))
    }

    /// Fails if a file or a folder has never given a feed, which is likely a mistake in the command.
    pub fn require_local(&self) -> anyhow::Result<()> {
        let has_been_read = |key: &String| self.feeds[key].success.is_some();
        (self.sources.iter())
            .filter(|(source, keys)| matches!(source, Source::Local(_)) && !keys.iter().any(has_been_read))
            .flat_map(|(_, keys)| keys)
            .try_for_each(|key| self.require(key))
    }

    fn require(&self, key: &str) -> anyhow::Result<()> {
        let Feed { name, error: Some(error), .. } = &self.feeds[key] else { return Ok(()) };
        Err(anyhow!("{error}")).with_context(|| format!("cannot read {name}"))
    }

    pub fn stamp(&self, key: &str) -> &str {
        self.feeds[key].success.as_ref().map_or("", |success| &success.stamp)
    }

    pub fn states(&self) -> Vec<SourceState> {
        let state = |key| {
            let Feed { name, success, error, .. } = &self.feeds[key];
            let last_success = success.as_ref().map(|success| success.time);
            SourceState { name: name.clone(), stories: self.count(key), last_success, error: error.clone() }
        };
        keys(&self.sources).into_iter().map(state).collect()
    }

    /// Finds the feeds that each local source now stands for, and adds those that have changed to `readings`.
    fn check_files(&mut self, readings: &mut Vec<(String, Reading)>) -> anyhow::Result<()> {
        for index in 0..self.sources.len() {
            let (Source::Local(path), before) = self.sources[index].clone() else { continue };
            let mut keys = Vec::new();
            let listing = local::list(&path);
            for file in listing.iter().flatten() {
                keys.extend(self.check_file(file, readings)?);
            }
            if keys.is_empty() {
                // A missing or emptied source keeps the feeds that it had. With none, it stands for itself.
                let error = listing.err().unwrap_or_else(|| anyhow!(local::NO_FEEDS));
                keys =
                    if before.is_empty() { vec![self.load(Label::of_path(&path))?] } else { before.clone() };
                for key in &keys {
                    self.fail(key, &error);
                    self.feed(key).tried.clear();
                }
            }
            self.has_changed |= keys != before;
            // Storage keeps a removed file's stories, so memory need not.
            let gone: Vec<_> = before.iter().filter(|key| !keys.contains(key)).collect();
            self.sources[index].1 = keys;
            for key in gone.into_iter().filter(|key| !self.sources.iter().any(|(_, keys)| keys.contains(key)))
            {
                self.feeds.remove(key);
                self.stored.corpus.remove(key);
            }
        }
        Ok(())
    }

    /// The file's key, unless it is a stray.
    fn check_file(
        &mut self,
        file: &LocalFile,
        readings: &mut Vec<(String, Reading)>,
    ) -> anyhow::Result<Option<String>> {
        let key = self.load(Label::of_path(&file.path))?;
        let feed = self.feed(&key);
        let reading = match file.stamp() {
            Ok(stamp) if stamp == feed.tried => return Ok((!feed.is_stray).then_some(key)),
            Ok(stamp) => {
                feed.tried.clone_from(&stamp);
                let has_changed = feed.success.as_ref().is_none_or(|success| success.stamp != stamp);
                has_changed.then(|| Ok((catch_panic(|| file.read())?, stamp))).transpose()
            }
            Err(error) => {
                feed.tried.clear();
                Err(error)
            }
        };
        feed.is_stray = feed.success.is_none() && reading.as_ref().is_err_and(|error| file.is_stray(error));
        if feed.is_stray {
            return Ok(None);
        }
        readings.push((key.clone(), reading));
        Ok(Some(key))
    }

    /// Does some work on one feed, and records how it went.
    pub(super) fn take_in(&mut self, key: &str, work: impl FnOnce(&mut Self) -> anyhow::Result<()>) {
        if let Err(error) = catch_panic(|| work(self)) {
            self.fail(key, &error);
        } else if self.feed(key).error.take().is_some() {
            tracing::info!("feed {} works again", self.feeds[key].name);
        }
    }

    fn accept(
        &mut self,
        key: &str,
        reading: Option<(Document, String)>,
        now: DateTime<Utc>,
    ) -> anyhow::Result<()> {
        let mut stamp = self.stamp(key).to_owned();
        if let Some((document, new_stamp)) = reading {
            self.update(key, document, now)?;
            stamp = new_stamp;
        }
        let feed = self.feed(key);
        (feed.success, feed.is_unsaved) = (Some(Success { time: now, stamp }), true);
        Ok(())
    }

    fn update(&mut self, key: &str, document: Document, now: DateTime<Utc>) -> anyhow::Result<()> {
        let feed = self.feed(key);
        let name = feed.name.clone();
        if let Some(date) = document.unread_dates.first().filter(|date| **date != feed.unread_date) {
            feed.unread_date.clone_from(date);
            tracing::warn!(
                "feed {name} has {} dates that cannot be read, such as {date:?}",
                document.unread_dates.len()
            );
        }
        if self.stored.corpus.history(key).is_none()
            && let Some(stories) = self.stored.inherit(key, &document)?
        {
            self.has_changed = true;
            tracing::info!("feed {name} has moved here, and keeps its {stories} stories");
        }
        if let Some(left_out) = self.stored.corpus.update(key, document, now) {
            self.has_changed = true;
            warn_of_left_out(left_out);
            if self.stored.is_stored() || self.count(key) == 0 {
                tracing::info!("feed {name} has {} stories", self.count(key));
            }
        }
        Ok(())
    }

    fn fail(&mut self, key: &str, error: &anyhow::Error) {
        let error = line(&format!("{error:#}"), ERROR_CHARS);
        let (is_serving, stories) = (self.stored.is_stored(), self.count(key));
        let feed = self.feed(key);
        if is_serving && feed.error.as_ref() != Some(&error) {
            match feed.success {
                Some(_) => {
                    tracing::warn!("feed {} failed, and keeps its {stories} stories: {error}", feed.name)
                }
                None => tracing::warn!(
                    "feed {} is left out until it can be read (mend it or remove it): {error}",
                    feed.name
                ),
            }
        }
        feed.error = Some(error);
    }

    fn count(&self, key: &str) -> usize {
        self.stored.corpus.history(key).map_or(0, |history| history.records().len())
    }

    fn feed(&mut self, key: &str) -> &mut Feed {
        self.feeds.get_mut(key).expect("a feed is loaded before it is read")
    }

    /// Brings a feed into memory, unless it is there already, and returns its key.
    fn load(&mut self, Label { key, name }: Label) -> anyhow::Result<String> {
        if !self.feeds.contains_key(&key) {
            let success = self.stored.load(&key)?;
            self.feeds.insert(key.clone(), Feed { name, success, ..Feed::default() });
        }
        Ok(key)
    }
}

/// The keys of all feeds, in the order of their sources.
fn keys(sources: &[(Source, Vec<String>)]) -> Vec<&str> {
    sources.iter().flat_map(|(_, keys)| keys).map(String::as_str).collect()
}

fn warn_of_left_out(count: usize) {
    if count > 0 {
        tracing::warn!("the oldest {count} stories are left out: the limit is {MAX_STORIES}");
    }
}
