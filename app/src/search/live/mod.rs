//! Search in the browser: from a key to a list of results.

mod download;
mod front;
mod keys;
mod library;
mod list;

use std::cell::RefCell;
use std::time::Duration;

use idlewire_scheduler::{Handle, Task, checkpoint, now};

use super::{Matches, Query, Search};
use crate::events::{self, Event};
use crate::settings;

/// Past this, a search takes turns with user-blocking work.
const DEADLINE: Duration = Duration::from_millis(50);

#[derive(Default)]
struct State {
    /// What the box holds.
    text: String,
    task: Option<Handle<()>>,
    last: Option<Matches>,
}

thread_local!(static STATE: RefCell<State> = RefCell::default());

pub fn start() {
    STATE.with_borrow_mut(|state| state.text = list::start());
    download::start();
    keys::start();
}

fn on_text(text: String) {
    if STATE.with_borrow(|state| state.text != text) {
        STATE.with_borrow_mut(|state| state.text = text);
        download::want_whole();
        refresh();
    }
}

/// The reader nears the end of the list.
fn on_more_wanted() {
    download::want_whole();
    refresh();
}

/// More of the archive has come, or has failed to.
fn on_archive_changed() {
    // A search that is running looks again when it ends.
    if list::is_busy() && STATE.with_borrow(|state| state.task.is_none()) {
        refresh();
    }
}

/// The archive is of another edition now, so story numbers mean other stories.
fn on_archive_replaced() {
    abort_search();
    STATE.with_borrow_mut(|state| state.last = None);
}

fn abort_search() {
    if let Some(task) = STATE.with_borrow_mut(|state| state.task.take()) {
        task.abort("it is stale");
    }
}

fn refresh() {
    abort_search();
    list::set_busy(true);
    if settings::is_naive() {
        let start = now();
        let search = begin();
        (0..synthetic_cost()).for_each(|_| spin_for_a_millisecond());
        end(search);
        events::report(Event::Unscheduled { name: "search", start });
    } else {
        let task = Task::new("search").slice(settings::get().search_slice).deadline(DEADLINE).before_paint();
        let task = task.spawn(search_in_slices());
        STATE.with_borrow_mut(|state| state.task = Some(task));
    }
}

async fn search_in_slices() {
    for _ in 0..synthetic_cost() {
        spin_for_a_millisecond();
        checkpoint().await;
    }
    loop {
        let mut search = begin();
        while library::with(|archive, index| search.step(archive, index)) {
            checkpoint().await;
        }
        if end(search) {
            break;
        }
    }
    STATE.with_borrow_mut(|state| state.task = None);
}

fn begin() -> Search {
    STATE.with_borrow(|state| {
        library::with(|archive, _| Search::new(Query::new(&state.text), archive, state.last.as_ref()))
    })
}

/// Shows the results. Returns false if more stories arrived while they were being found.
fn end(search: Search) -> bool {
    STATE.with_borrow_mut(|State { text, last, .. }| {
        library::with(|archive, index| {
            let matches = last.insert(search.finish(archive, index));
            list::show(text, matches, archive, download::has_failed());
            if !matches.query.is_blank() {
                let by_scan = index.stories() < matches.among;
                events::report(Event::Searched { by_scan });
            }
            matches.among == archive.stories()
        })
    })
}

/// Milliseconds of synthetic load, which stands in for a slow phone. It is 0 unless the reader asks for it.
fn synthetic_cost() -> u32 {
    if STATE.with_borrow(|state| state.text.is_empty()) { 0 } else { settings::get().filter_cost_ms }
}

fn spin_for_a_millisecond() {
    // Browsers round the clock, so a reading that is a hair short counts.
    let end = now() + 0.95;
    while now() < end {}
}
