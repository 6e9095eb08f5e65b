//! The archive and its index in the browser, and the work of building one from the other.

use std::cell::{Cell, RefCell};

use idlewire_scheduler::{Priority, Task, checkpoint, now};

use crate::events::{self, Event};
use crate::search::archive::Damaged;
use crate::search::{Archive, Index};
use crate::{dom, settings, vitals};

thread_local! {
    static LIBRARY: RefCell<(Archive, Index)> = RefCell::default();
    static INDEXING: Cell<bool> = const { Cell::new(false) };
}

pub fn with<T>(read: impl FnOnce(&Archive, &Index) -> T) -> T {
    LIBRARY.with_borrow(|(archive, index)| read(archive, index))
}

pub fn clear() {
    LIBRARY.take();
}

pub fn add(chunks: Vec<Vec<u8>>) -> Result<(), Damaged> {
    let start = now();
    let added =
        LIBRARY.with_borrow_mut(|(archive, _)| chunks.into_iter().try_for_each(|chunk| archive.add(chunk)));
    report_progress();
    if settings::is_naive() {
        while step() {}
        events::report(Event::Unscheduled { name: "index", start });
    } else if !INDEXING.replace(true) {
        let task = Task::new("index").priority(Priority::Background);
        settings::get().index_deadline.map_or(task, |deadline| task.deadline(deadline)).spawn(async {
            while step() {
                checkpoint().await;
            }
            INDEXING.set(false);
        });
    }
    added
}

fn step() -> bool {
    let has_more = LIBRARY.with_borrow_mut(|(archive, index)| index.step(archive));
    report_progress();
    if !has_more && with(|archive, _| archive.is_complete()) {
        _ = dom::window().performance().map(|performance| performance.mark("idlewire:index-ready"));
        vitals::note_index_ready();
    }
    has_more
}

fn report_progress() {
    events::report(with(|archive, index| Event::Indexing {
        indexed: index.stories(),
        loaded: archive.stories(),
        total: archive.totals().stories,
    }));
}
