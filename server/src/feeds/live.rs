//! Reads the sources at start-up and keeps them fresh: the timing, around a library that may block.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use reqwest::Client;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, MissedTickBehavior, interval, sleep, timeout_at};
use url::Url;

use super::archive::Archive;
use super::health::Health;
use super::library::Library;
use super::sources::remote::{self, Fetched};
use super::sources::{Label, Source};
use crate::story::Collection;

const FILE_INTERVAL: Duration = Duration::from_secs(2);
/// How long start-up waits for URLs when each has stories in the archive, and when one has none.
const WAIT_WITH_STORIES: Duration = Duration::from_secs(1);
const WAIT_WITHOUT_STORIES: Duration = Duration::from_secs(5);
/// A URL that fails is tried again after this long, doubling up to its usual interval.
const FIRST_RETRY: Duration = Duration::from_secs(2);

/// The stories of `sources` as they are now. Any source that fails is an error, and nothing is stored.
pub async fn read_once(sources: &[String]) -> anyhow::Result<Collection> {
    let sources = Source::parse_all(sources)?;
    let mut library = Library::new(&sources, None)?;
    let answers = start_fetches(&sources, &library)?.join_all().await;
    spawn_blocking(move || {
        library.check_files()?;
        take_in(&mut library, answers);
        library.require(|_| true)?;
        Ok(library.collection())
    })
    .await?
}

/// The configured sources, and the archive of every story that they have had.
pub struct Feeds {
    library: Library,
    health: Health,
    fetches: JoinSet<Answer>,
    /// URLs that have answered, and whose next fetch is yet to be planned.
    answered: Vec<Poll>,
}

/// A URL that is fetched again and again.
struct Poll {
    /// Among the sources.
    position: usize,
    client: Client,
    url: Url,
    key: String,
    failures: u32,
}

type Answer = (Poll, anyhow::Result<Option<Fetched>>);

impl Feeds {
    /// Reads `sources` and merges them with the archive in `data_dir`, which the caller has created and locked.
    ///
    /// A file that fails is an error if the archive has nothing for it. A URL that fails or is slow is left to
    /// [`Feeds::keep_fresh`].
    pub async fn open(sources: &[String], data_dir: &Path) -> anyhow::Result<(Self, Collection)> {
        let (sources, data_dir) = (Source::parse_all(sources)?, data_dir.to_owned());
        let (library, sources) = spawn_blocking(move || {
            let mut library = Library::new(&sources, Some(Archive::open(&data_dir)?))?;
            library.check_files()?;
            library.require(|source| matches!(source, Source::Local(_)))?;
            anyhow::Ok((library, sources))
        })
        .await??;

        let mut fetches = start_fetches(&sources, &library)?;
        let all_stored = library.states().iter().all(|state| state.last_success.is_some());
        let deadline = Instant::now() + if all_stored { WAIT_WITH_STORIES } else { WAIT_WITHOUT_STORIES };
        let mut answers = Vec::new();
        while let Ok(Some(answer)) = timeout_at(deadline, fetches.join_next()).await {
            answers.push(answer?);
        }

        let mut feeds = Self { library, health: Health::default(), fetches, answered: Vec::new() };
        Ok(spawn_blocking(move || {
            feeds.answered = take_in(&mut feeds.library, answers);
            feeds.health.set(feeds.library.states());
            let collection = feeds.library.collection();
            (feeds, collection)
        })
        .await?)
    }

    pub fn health(&self) -> Health {
        self.health.clone()
    }

    /// Checks files every 2 s and URLs every `url_interval`, for ever. Calls `publish`, on a thread where it may
    /// block, whenever the stories have changed.
    pub async fn keep_fresh(
        mut self,
        url_interval: Duration,
        publish: impl Fn(Collection) + Send + Sync + 'static,
    ) {
        let publish = Arc::new(publish);
        let mut ticks = interval(FILE_INTERVAL);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            for poll in self.answered.drain(..) {
                let delay = match poll.failures {
                    0 => url_interval,
                    failures => {
                        url_interval.min(FIRST_RETRY.saturating_mul(2_u32.saturating_pow(failures - 1)))
                    }
                };
                poll.start(delay, &self.library, &mut self.fetches);
            }
            let mut answers = Vec::new();
            tokio::select! {
                _ = ticks.tick() => {}
                Some(answer) = self.fetches.join_next() => answers.extend(answer),
            }
            // Answers that came during the last edition share the next one.
            answers.extend(std::iter::from_fn(|| self.fetches.try_join_next()).flatten());

            let publish = Arc::clone(&publish);
            let refreshed = spawn_blocking(move || {
                self.refresh(answers, &*publish);
                self
            });
            match refreshed.await {
                Ok(feeds) => self = feeds,
                Err(error) => return tracing::error!("feeds are no longer refreshed: {error}"),
            }
        }
    }

    fn refresh(&mut self, answers: Vec<Answer>, publish: &impl Fn(Collection)) {
        self.answered = take_in(&mut self.library, answers);
        if let Err(error) = self.library.check_files() {
            tracing::error!("cannot check the feed files: {error:#}");
        }
        self.health.set(self.library.states());
        if self.library.has_changed() {
            publish(self.library.collection());
        }
    }
}

impl Poll {
    fn start(self, delay: Duration, library: &Library, fetches: &mut JoinSet<Answer>) {
        let stamp = library.record(&self.key).stamp.clone();
        fetches.spawn(async move {
            sleep(delay).await;
            let reading = remote::fetch(&self.client, &self.url, &stamp).await;
            (self, reading)
        });
    }
}

fn start_fetches(sources: &[Source], library: &Library) -> anyhow::Result<JoinSet<Answer>> {
    let mut fetches = JoinSet::new();
    // Making a client loads the system's certificates, which a site that reads only files has no need of.
    if sources.iter().any(|source| matches!(source, Source::Remote(_))) {
        let client = remote::client()?;
        for (position, source) in sources.iter().enumerate() {
            if let Source::Remote(url) = source {
                let (client, url, key) = (client.clone(), url.clone(), Label::of_url(url).key);
                Poll { position, client, url, key, failures: 0 }.start(Duration::ZERO, library, &mut fetches);
            }
        }
    }
    Ok(fetches)
}

fn take_in(library: &mut Library, mut answers: Vec<Answer>) -> Vec<Poll> {
    // When two feeds ask for one id, the first source gets it, whichever answered first.
    answers.sort_by_key(|(poll, _)| poll.position);
    let take_one = |(poll, reading): Answer| {
        let failures = if reading.is_ok() { 0 } else { poll.failures.saturating_add(1) };
        library.take_in(&poll.key, reading);
        Poll { failures, ..poll }
    };
    answers.into_iter().map(take_one).collect()
}
