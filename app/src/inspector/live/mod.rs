//! Connects the notes to the running page.
//!
//! None of the inspector's own work goes through the scheduler, so the queues hold only the page's.

mod input;
pub mod labels;
pub mod painter;
pub mod scores;
mod timings;

use std::cell::{Cell, RefCell};

use idlewire_app::events;
use idlewire_scheduler::trace::{self, Lane, Run};
use idlewire_scheduler::{Priority, now};

use super::Notes;
use crate::timeline::{Kind, Span};

pub const QUEUES: [Lane; 4] = [
    Lane::Task(Priority::UserBlocking),
    Lane::Task(Priority::UserVisible),
    Lane::Task(Priority::Background),
    Lane::Idle,
];

thread_local! {
    static NOTES: RefCell<Notes> = RefCell::default();
    static HAS_NEWS: Cell<bool> = const { Cell::new(true) };
}

pub fn start() {
    events::listen(|event| note(|notes, now| notes.hear(event, now)));
    trace::listen(|run| note(|notes, _| on_run(notes, run)));
    input::start();
    timings::start();
    scores::start();
}

pub fn read<T>(read: impl FnOnce(&Notes) -> T) -> T {
    NOTES.with_borrow(read)
}

/// Changes the notes, given the time. What that takes counts as the inspector's cost.
pub fn note(change: impl FnOnce(&mut Notes, f64)) {
    let start = now();
    NOTES.with_borrow_mut(|notes| change(notes, start));
    HAS_NEWS.set(true);
    painter::wake();
    charge(start);
}

/// Counts the time since `start` as the inspector's cost.
pub fn charge(start: f64) {
    NOTES.with_borrow_mut(|notes| notes.cost.other_ms += now() - start);
}

/// Whether the notes have changed since this was last asked.
pub fn take_news() -> bool {
    HAS_NEWS.replace(false)
}

fn on_run(notes: &mut Notes, run: &Run) {
    // These only carry idle jobs, which are reported themselves.
    if matches!(run.name, "idle timeout" | "idle stand-in") {
        return;
    }
    let kind = Kind::from(run.lane);
    notes.ran(Span { promoted: run.promoted, ..Span::new(run.name, kind, run.start, run.end) });
    notes.queues[kind as usize].runs += 1;
    for lane in QUEUES {
        let queue = &mut notes.queues[Kind::from(lane) as usize];
        queue.deepest = queue.deepest.max(trace::waiting(lane));
    }
}
