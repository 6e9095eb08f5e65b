//! Decides when each source is read, at start-up and afterwards. The blocking work is in `subscriptions`.

use std::path::Path;
use std::time::Duration;

use idlewire_feeds::Listing;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, timeout_at};
use url::Url;

use super::catch_panic;
use super::health::Health;
use super::pace::Pace;
use super::sources::remote::Fetcher;
use super::sources::{Label, Reading, Source};
use super::storage::{self, Storage};
use super::stored_corpus::StoredCorpus;
use super::subscriptions::Subscriptions;
use crate::database;
use crate::editorial::Decisions;
use crate::story::Collection;

const FILE_INTERVAL: Duration = Duration::from_secs(2);
/// How long start-up waits for URLs when each has stored stories, and when one has none.
const WAIT_WITH_STORIES: Duration = Duration::from_secs(1);
const WAIT_WITHOUT_STORIES: Duration = Duration::from_secs(5);

/// The stories of `sources` as they are now. Any source that fails is an error, and nothing is stored.
pub async fn read_once(sources: &[String]) -> anyhow::Result<Collection> {
    let sources = Source::parse_all(sources)?;
    let mut subscriptions = Subscriptions::new(&sources, StoredCorpus::default())?;
    let answers = start_fetches(&sources, &subscriptions)?.join_all().await;
    spawn_blocking(move || {
        subscriptions.refresh(answers.into_iter().map(|(poll, reading)| (poll.key, reading)).collect())?;
        subscriptions.require_all()?;
        Ok(Decisions::default().apply(&subscriptions.listing().unwrap_or_default()))
    })
    .await?
}

/// The configured sources, and every story that they have had.
pub struct Feeds {
    subscriptions: Subscriptions,
    health: Health,
    fetches: JoinSet<Answer>,
    /// URLs that have answered, and whose next fetch is yet to be planned.
    answered: Vec<(Poll, Pace)>,
}

/// A URL that is fetched again and again.
struct Poll {
    fetcher: Fetcher,
    url: Url,
    key: String,
    failures: u32,
}

type Answer = (Poll, Reading);

impl Feeds {
    /// Reads `sources` and merges them with what is stored in `data_dir`, which the caller has created and
    /// locked.
    ///
    /// A file or a folder that has never given a feed is an error. A URL that fails or is slow is left to
    /// [`Feeds::keep_fresh`].
    pub async fn open(sources: &[String], data_dir: &Path) -> anyhow::Result<(Self, Listing)> {
        let (sources, data_dir) = (Source::parse_all(sources)?, data_dir.to_owned());
        let (subscriptions, sources) = spawn_blocking(move || {
            let mut subscriptions = load(&sources, &data_dir)?;
            subscriptions.refresh(Vec::new())?;
            subscriptions.require_local()?;
            anyhow::Ok((subscriptions, sources))
        })
        .await??;

        let mut fetches = start_fetches(&sources, &subscriptions)?;
        let all_stored = subscriptions.states().iter().all(|state| state.last_success.is_some());
        let deadline = Instant::now() + if all_stored { WAIT_WITH_STORIES } else { WAIT_WITHOUT_STORIES };
        let mut answers = Vec::new();
        while let Ok(Some(answer)) = timeout_at(deadline, fetches.join_next()).await {
            answers.push(answer?);
        }

        let mut feeds = Self { subscriptions, health: Health::default(), fetches, answered: Vec::new() };
        Ok(spawn_blocking(move || {
            let listing = feeds.refresh(answers).unwrap_or_default();
            (feeds, listing)
        })
        .await?)
    }

    pub fn health(&self) -> Health {
        self.health.clone()
    }

    /// Checks files every 2 s and URLs every `url_interval`, for ever.
    /// Calls `publish` when the stories change.
    pub async fn keep_fresh(mut self, url_interval: Duration, publish: impl Fn(Listing)) {
        let mut ticks = interval(FILE_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            for (poll, pace) in self.answered.drain(..) {
                if let Some(delay) = pace.delay(poll.failures, url_interval) {
                    poll.start(delay, &self.subscriptions, &mut self.fetches);
                }
            }
            let mut answers = Vec::new();
            tokio::select! {
                _ = ticks.tick() => {}
                Some(answer) = self.fetches.join_next() => answers.extend(answer),
            }
            // Answers that came during the last refresh share the next one.
            answers.extend(std::iter::from_fn(|| self.fetches.try_join_next()).flatten());

            let refreshed = spawn_blocking(move || (catch_panic(|| Ok(self.refresh(answers))), self));
            // It fails only when the server is stopping.
            let Ok((listing, feeds)) = refreshed.await else { return };
            self = feeds;
            if let Ok(Some(listing)) = listing {
                publish(listing);
            }
        }
    }

    fn refresh(&mut self, answers: Vec<Answer>) -> Option<Listing> {
        let mut readings = Vec::new();
        for (poll, reading) in answers {
            let failures = if reading.is_ok() { 0 } else { poll.failures.saturating_add(1) };
            let pace = Pace::after(reading.as_ref().err().and_then(anyhow::Error::downcast_ref));
            readings.push((poll.key.clone(), reading));
            self.answered.push((Poll { failures, ..poll }, pace));
        }
        if let Err(error) = self.subscriptions.refresh(readings) {
            tracing::error!("cannot check the feed files: {error:#}");
        }
        let listing = self.subscriptions.listing();
        self.health.set(self.subscriptions.states());
        listing
    }
}

/// Damaged storage is set aside, since the feeds themselves are still sound.
fn load(sources: &[Source], data_dir: &Path) -> anyhow::Result<Subscriptions> {
    let load = || Subscriptions::new(sources, StoredCorpus::new(Storage::open(data_dir)?)?);
    match load() {
        Err(error) if database::is_damage(&error) => {
            let aside = database::set_aside(&storage::path_in(data_dir))?;
            tracing::error!(
                "{error:#}. It is now {}, and the site has only the stories that are still in their feeds. To get \
                 the rest back, stop the server and copy stories.sqlite from a backup",
                aside.display()
            );
            load()
        }
        loaded => loaded,
    }
}

impl Poll {
    fn start(self, delay: Duration, subscriptions: &Subscriptions, fetches: &mut JoinSet<Answer>) {
        let (fetcher, url, stamp) =
            (self.fetcher.clone(), self.url.clone(), subscriptions.stamp(&self.key).to_owned());
        fetches.spawn(async move {
            sleep(delay).await;
            // In a task of its own, a panic is one failure and not the end of the polling.
            let mut fetch = JoinSet::new();
            fetch.spawn(async move { fetcher.fetch(&url, &stamp).await });
            let joined = fetch.join_next().await.expect("a task was just spawned");
            (self, joined.unwrap_or_else(|error| Err(error.into())))
        });
    }
}

fn start_fetches(sources: &[Source], subscriptions: &Subscriptions) -> anyhow::Result<JoinSet<Answer>> {
    let mut fetches = JoinSet::new();
    // Making a client loads the system's certificates, which a site that reads only files has no need of.
    if sources.iter().any(|source| matches!(source, Source::Remote(_))) {
        let fetcher = Fetcher::new()?;
        for (position, source) in sources.iter().enumerate() {
            if let Source::Remote(url) = source {
                let (fetcher, url, key) = (fetcher.clone(), url.clone(), Label::of_url(url, position).key);
                Poll { fetcher, url, key, failures: 0 }.start(Duration::ZERO, subscriptions, &mut fetches);
            }
        }
    }
    Ok(fetches)
}
