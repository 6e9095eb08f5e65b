//! The archive in the browser: its download, in the background, and its index.

mod budget;
mod download;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use idlewire_leptos::InBrowser;
use idlewire_scheduler::{Priority, Scope, Task, checkpoint, unsliced};
use idlewire_search::{Archive, Progress, Request, Search};
use leptos::prelude::*;

use self::budget::{Budget, Extent};
pub use self::download::{CHUNKS_PATH, MANIFEST_PATH};
use super::edition::Edition;
use crate::activity::{Activity, Event};
use crate::settings::{Settings, use_settings};

/// Taking in a chunk is brief, so it need not wait long behind other work.
const DOWNLOAD_DEADLINE: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Held {
    archive: RefCell<Archive>,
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
    let local = LocalArchive {
        held: InBrowser::new(Rc::default),
        complete: RwSignal::new(None),
        progress: RwSignal::default(),
        is_wanted: RwSignal::new(false),
        pause: RwSignal::new(Some(Duration::ZERO)),
        edition,
        settings: use_settings(),
        activity: expect_context(),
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
    pub fn search(self, request: &Request) -> Option<Search> {
        Some(Search::new(request, &self.held.get()?.archive.borrow(), None))
    }

    fn note_progress(self, held: &Held) {
        let progress = held.archive.borrow().progress();
        if progress != self.progress.get_untracked() {
            self.progress.set(progress);
            self.activity.report(Event::Indexing(progress));
        }
    }

    /// Indexes what has arrived, unless that is under way.
    fn index(self, held: Rc<Held>) {
        if held.is_indexing.replace(true) {
            return;
        }
        let work = async move {
            while held.archive.borrow_mut().index_step() {
                self.note_progress(&held);
                checkpoint().await;
            }
            held.is_indexing.set(false);
            self.note_progress(&held);
            if held.archive.borrow().is_complete() {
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
