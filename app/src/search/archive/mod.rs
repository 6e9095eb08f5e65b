//! The archive in the browser: its download, in the background, and its index.

mod budget;
mod download;
mod store;
mod worker;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use idlewire_leptos::InBrowser;
use idlewire_scheduler::{Priority, Scope, Task, checkpoint, unsliced};
use idlewire_search::Progress;
use leptos::prelude::*;

use self::budget::{Budget, Extent};
pub use self::download::{CHUNKS_PATH, MANIFEST_PATH};
use self::store::Store;
pub use self::store::{Lookup, spend};
use self::worker::SearchWorker;
use super::Answer;
use super::edition::Edition;
use crate::activity::{Activity, Event, use_activity};
use crate::settings::{Settings, use_settings};

/// Taking in a chunk is brief, so it need not wait long behind other work.
const DOWNLOAD_DEADLINE: Duration = Duration::from_millis(100);

struct Held {
    store: Store,
    budget: RefCell<Budget>,
    is_indexing: Cell<bool>,
}

#[derive(Clone, Copy)]
pub struct LocalArchive {
    held: InBrowser<Held>,
    /// The edition that is here whole.
    complete: RwSignal<Option<String>>,
    pub progress: RwSignal<Progress>,
    is_wanted: RwSignal<bool>,
    /// `None` while an answer is awaited from the server. After that, how long to leave the link free.
    pause: RwSignal<Option<Duration>>,
    edition: Edition,
    settings: RwSignal<Settings>,
    activity: Activity,
}

pub fn use_archive(edition: Edition) -> LocalArchive {
    let (settings, activity) = (use_settings(), use_activity());
    let held = InBrowser::new(|| {
        let worker =
            settings.read_untracked().page.worker.as_ref().map(|url| SearchWorker::start(url, activity));
        Rc::new(Held { store: Store::new(worker), budget: RefCell::default(), is_indexing: Cell::new(false) })
    });
    let local = LocalArchive {
        held,
        complete: RwSignal::new(None),
        progress: RwSignal::default(),
        is_wanted: RwSignal::new(false),
        pause: RwSignal::new(Some(Duration::ZERO)),
        edition,
        settings,
        activity,
    };
    let extent = Memo::new(move |_| match (local.is_wanted.get(), &*local.settings.read()) {
        (_, settings) if settings.saves_data() => Extent::Nothing,
        (is_wanted, settings) if is_wanted || settings.page.eager_archive => Extent::Whole,
        _ => Extent::Opening,
    });
    // Dropping the last run's scope cancels its requests.
    Effect::new(move |_| {
        let (scope, extent) = (Scope::new(), extent.get());
        if let Some(pause) = local.pause.get().filter(|_| extent > Extent::Nothing && !local.is_current()) {
            let task = Task::new("archive").priority(Priority::Background).deadline(DOWNLOAD_DEADLINE);
            task.delay(pause).scope(&scope).spawn(download::run(local, extent));
        }
        scope
    });
    Effect::new(move |was_held: Option<bool>| {
        let is_held = settings.read().holds_index;
        if let Some(held) = held.get().filter(|_| was_held == Some(true) && !is_held) {
            local.index(held);
        }
        is_held
    });
    local
}

impl LocalArchive {
    /// The reader means to search.
    pub fn want_whole(self) {
        if !self.is_wanted.get_untracked() {
            self.is_wanted.set(true);
            self.activity.report(Event::IndexWanted);
        }
    }

    /// Whether the whole of the latest edition is here.
    pub fn is_current(self) -> bool {
        self.edition.name.with(|latest| self.complete.read().as_ref() == Some(latest))
    }

    /// Stops the download, which would compete with an answer from the server.
    pub fn pause(self) {
        self.pause.set(None);
    }

    pub fn resume_after(self, pause: Duration) {
        self.pause.try_set(Some(pause));
    }

    /// Searches the stories that are here now.
    pub async fn search(self, lookup: Lookup) -> Answer {
        match self.held.get() {
            Some(held) => held.store.search(lookup).await,
            None => Answer::default(),
        }
    }

    fn note_progress(self, held: &Held) {
        let progress = held.store.progress();
        if progress != self.progress.get_untracked() {
            self.progress.set(progress);
            self.activity.report(Event::Indexing(progress));
        }
    }

    /// Indexes what has arrived, unless that is under way.
    fn index(self, held: Rc<Held>) {
        if self.settings.read_untracked().holds_index || held.is_indexing.replace(true) {
            return;
        }
        let work = async move {
            while held.store.index_step().await {
                self.note_progress(&held);
                checkpoint().await;
            }
            held.is_indexing.set(false);
            self.note_progress(&held);
            if held.store.is_indexed() {
                _ = window().performance().map(|performance| performance.mark("idlewire:index-ready"));
                self.activity.report(Event::IndexReady);
            }
        };
        let settings = self.settings.read_untracked();
        if settings.is_naive() {
            Task::new("index").spawn(unsliced(work));
        } else {
            let task = Task::new("index").priority(Priority::Background);
            settings.index_deadline.map_or(task, |deadline| task.deadline(deadline)).spawn(work);
        }
    }
}
