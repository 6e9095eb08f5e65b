//! A corpus whose feeds come from storage and go back to it.

use anyhow::Context;
use idlewire_feeds::{Corpus, Document, History, line};

use super::storage::{Batch, Storage, Success};

/// Without storage it starts empty and saves nothing.
#[derive(Default)]
pub struct StoredCorpus {
    pub corpus: Corpus,
    storage: Option<Storage>,
    /// Stored feeds that are not configured, once a new source has needed them. Saving drops them.
    unconfigured: Option<Vec<(String, History)>>,
    /// Feeds that a new source has inherited since the last save: the old key and the new.
    moved: Vec<(String, String)>,
    is_failing: bool,
}

impl StoredCorpus {
    pub fn new(storage: Storage) -> anyhow::Result<Self> {
        Ok(Self { corpus: storage.corpus()?, storage: Some(storage), ..Self::default() })
    }

    pub fn is_stored(&self) -> bool {
        self.storage.is_some()
    }

    /// Whether the last save failed.
    pub fn is_failing(&self) -> bool {
        self.is_failing
    }

    /// The key of each stored feed, and whether it was configured at the last save.
    pub fn keys(&self) -> anyhow::Result<Vec<(String, bool)>> {
        self.storage.as_ref().map_or(Ok(Vec::new()), Storage::keys)
    }

    /// Brings a feed into the corpus, if it has ever been read.
    pub fn load(&mut self, key: &str) -> anyhow::Result<Option<Success>> {
        let Some((history, success)) = self.read(key)? else { return Ok(None) };
        self.corpus.insert(key, history);
        Ok(Some(success))
    }

    /// If a new source is a stored feed that is no longer configured, gives it that feed's stories.
    /// Returns how many.
    pub fn inherit(&mut self, key: &str, document: &Document) -> anyhow::Result<Option<usize>> {
        if self.unconfigured.is_none() {
            let mut unconfigured = Vec::new();
            for (key, _) in self.keys()?.into_iter().filter(|(key, _)| self.is_unconfigured(key)) {
                unconfigured.extend(self.read(&key)?.map(|(history, _)| (key, history)));
            }
            self.unconfigured = Some(unconfigured);
        }
        let unconfigured = self.unconfigured.get_or_insert_default();
        let kin = unconfigured
            .iter()
            .enumerate()
            .filter_map(|(at, (_, history))| Some((history.kinship(document)?, at)));
        let Some((_, closest)) = kin.max() else { return Ok(None) };
        let (old_key, history) = unconfigured.swap_remove(closest);
        let stories = history.records().len();
        self.corpus.insert(key, history);
        self.moved.push((old_key, key.into()));
        Ok(Some(stories))
    }

    /// Saves `feeds`, and says whether it could. What it could not stays to be saved the next time.
    pub fn save(&mut self, feeds: Vec<(&str, &Success)>, configured: &[&str]) -> bool {
        self.unconfigured = None;
        let saved = self.log_removed().and_then(|()| {
            let batch = Batch { corpus: &self.corpus, moved: &self.moved, feeds, configured };
            self.storage.as_mut().map_or(Ok(()), |storage| storage.save(&batch))
        });
        match &saved {
            Ok(()) => {
                self.moved.clear();
                self.corpus.mark_saved();
            }
            Err(_) if self.is_failing => {}
            Err(error) => {
                tracing::error!("cannot write stories.sqlite, so new stories are only in memory: {error:#}")
            }
        }
        self.is_failing = saved.is_err();
        saved.is_ok()
    }

    fn log_removed(&self) -> anyhow::Result<()> {
        for (key, was_configured) in self.keys()? {
            if was_configured
                && !self.is_failing
                && self.is_unconfigured(&key)
                && let Some((history, _)) = self.read(&key)?
            {
                // A URL is stored only as a hash.
                let title =
                    history.head().map(|head| head.title.as_str()).filter(|_| key.starts_with("url:"));
                let (name, count) =
                    (line(title.unwrap_or(&key), usize::MAX), self.corpus.count_missing(&history));
                tracing::warn!(
                    "feed {name} is no longer configured, which removes {count} stories from the site"
                );
            }
        }
        Ok(())
    }

    fn is_unconfigured(&self, key: &str) -> bool {
        self.corpus.history(key).is_none() && !self.moved.iter().any(|(from, _)| from == key)
    }

    fn read(&self, key: &str) -> anyhow::Result<Option<(History, Success)>> {
        self.storage
            .as_ref()
            .map_or(Ok(None), |storage| storage.load(key))
            .context("cannot read stories.sqlite")
    }
}
