//! Four synthetic jobs that arrive as the page starts. The mode decides only how they are run.

use std::cell::RefCell;
use std::time::Duration;

use idlewire_app::settings;
use idlewire_scheduler::trace::Lane;
use idlewire_scheduler::{Idle, Priority, Task, for_each_sliced, now};

use super::loads::spin;
use crate::inspector::live::note;

const STEP_MS: u32 = 2;
const ANALYTICS_TIMEOUT: Duration = Duration::from_secs(10);

struct Job {
    name: &'static str,
    label: &'static str,
    lane: Lane,
    cost_ms: u32,
}

/// In the order of a page's scripts, where the least urgent often come first.
static JOBS: [Job; 4] = [
    Job { name: "analytics", label: "analytics (synthetic)", lane: Lane::Idle, cost_ms: 60 },
    Job { name: "index", label: "index (synthetic)", lane: Lane::Task(Priority::Background), cost_ms: 160 },
    Job { name: "list", label: "list (synthetic)", lane: Lane::Task(Priority::UserVisible), cost_ms: 80 },
    Job { name: "hero", label: "hero (synthetic)", lane: Lane::Task(Priority::UserBlocking), cost_ms: 40 },
];

thread_local!(static FINISHED: RefCell<Vec<(&'static str, f64)>> = const { RefCell::new(Vec::new()) });

/// In order, each with the milliseconds since they all arrived.
pub fn finished() -> Vec<(&'static str, f64)> {
    FINISHED.with_borrow(Clone::clone)
}

pub fn start() {
    let arrived = now();
    if settings::is_naive() {
        Task::new("all four (synthetic)").run(move || {
            for job in &JOBS {
                (0..job.steps()).for_each(step);
                job.finish(arrived);
            }
        });
    } else {
        JOBS.iter().for_each(|job| job.post(arrived));
    }
}

fn step(_: u32) {
    spin(STEP_MS.into());
}

impl Job {
    fn steps(&self) -> u32 {
        self.cost_ms / STEP_MS
    }

    fn post(&'static self, arrived: f64) {
        match self.lane {
            Lane::Task(priority) => {
                Task::new(self.label).priority(priority).spawn(async move {
                    for_each_sliced(0..self.steps(), step).await;
                    self.finish(arrived);
                });
            }
            Lane::Idle => self.queue_step(0, arrived),
        }
    }

    /// Each step queues the next, so that they do not keep the page's own idle jobs waiting.
    fn queue_step(&'static self, number: u32, arrived: f64) {
        Idle::new(self.label).must_run().timeout(ANALYTICS_TIMEOUT).run(move |_| {
            step(number);
            if number + 1 < self.steps() {
                self.queue_step(number + 1, arrived)
            } else {
                self.finish(arrived)
            }
        });
    }

    fn finish(&self, arrived: f64) {
        FINISHED.with_borrow_mut(|finished| finished.push((self.name, now() - arrived)));
        note(|notes, now| notes.viewport.hold(now));
    }
}
