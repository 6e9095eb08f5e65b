//! Four jobs that arrive as the page starts. The hero and the list stay off the page until theirs are done,
//! as on a page that renders them in the browser. The mode decides only how the jobs are run.

use std::time::Duration;

use gloo_events::{EventListener, EventListenerOptions};
use idlewire_scheduler::trace::Lane;
use idlewire_scheduler::{Idle, Priority, Task, for_each_sliced, now};
use leptos::prelude::*;

use super::loads::spin;
use crate::activity::{Activity, Event, use_activity};
use crate::settings::use_settings;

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

#[derive(Clone, Copy)]
pub struct BusyLoad {
    /// In order, each with the milliseconds since they all arrived.
    pub finished: RwSignal<Vec<(&'static str, f64)>>,
    /// How long the first tap after their arrival waited.
    pub first_tap_ms: RwSignal<Option<f64>>,
    is_on: bool,
    is_naive: bool,
    activity: Activity,
}

impl BusyLoad {
    pub(super) fn new(is_on: bool) -> Self {
        let (finished, first_tap_ms) = Default::default();
        let is_naive = use_settings().read_untracked().is_naive();
        Self { finished, first_tap_ms, is_on, is_naive, activity: use_activity() }
    }

    /// The jobs that are not done, by name. The style sheet hides what they render.
    pub(super) fn awaited(self) -> Option<String> {
        let is_awaited = |name: &&str| self.finished.read().iter().all(|(done, _)| done != name);
        self.is_on.then(|| JOBS.iter().map(|job| job.name).filter(is_awaited).collect::<Vec<_>>().join(" "))
    }

    pub(super) fn start_with_page(self) {
        let capture = EventListenerOptions::run_in_capture_phase();
        StoredValue::new_local(EventListener::new_with_options(&window(), "click", capture, move |tap| {
            self.first_tap_ms.update(|first| _ = first.get_or_insert(now() - tap.time_stamp()));
        }));
        self.start();
    }

    pub fn start_again(self) {
        if self.finished.read_untracked().len() == JOBS.len() {
            self.finished.set(Vec::new());
            self.first_tap_ms.set(None);
            // After the page has been updated to hide the hero and the list.
            request_animation_frame(move || self.start());
        }
    }

    fn start(self) {
        let arrived = now();
        if self.is_naive {
            Task::new("all four (synthetic)").run(move || {
                for job in &JOBS {
                    (0..job.cost_ms / STEP_MS).for_each(step);
                    self.finish(job, arrived);
                }
            });
        } else {
            JOBS.iter().for_each(|job| self.post(job, arrived));
        }
    }

    fn post(self, job: &'static Job, arrived: f64) {
        let steps = job.cost_ms / STEP_MS;
        match job.lane {
            Lane::Task(priority) => {
                Task::new(job.label).priority(priority).spawn(async move {
                    for_each_sliced(0..steps, step).await;
                    self.finish(job, arrived);
                });
            }
            Lane::Idle => self.queue_steps(job, steps, arrived),
        }
    }

    /// Each step queues the next, so that they do not keep the page's own idle jobs waiting.
    fn queue_steps(self, job: &'static Job, left: u32, arrived: f64) {
        Idle::new(job.label).must_run().timeout(ANALYTICS_TIMEOUT).run(move |_| {
            step(left);
            if left > 1 { self.queue_steps(job, left - 1, arrived) } else { self.finish(job, arrived) }
        });
    }

    fn finish(self, job: &Job, arrived: f64) {
        self.finished.write().push((job.name, now() - arrived));
        self.activity.report(Event::Noteworthy);
    }
}

fn step(_: u32) {
    spin(STEP_MS.into());
}
