//! The record of a scenario that has been run.

use idlewire_scheduler::Priority;
use idlewire_scheduler::queue::Why;

use super::Scenario;
use idlewire_leptos::timeline::{Key, Kind, Span};

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub scenario: Scenario,
    /// Slices, idle jobs, handlers and renders, in order.
    pub spans: Vec<Span>,
    /// The yields that took time.
    pub yields: Vec<Span>,
    /// In the scenario's order.
    pub keys: Vec<Key>,
    pub(super) steps: Vec<Step>,
}

/// The sums by which runs are compared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figures {
    pub worst_delay: Option<f64>,
    pub worst_latency: Option<f64>,
    pub long_tasks: usize,
    pub frames: usize,
    /// The end of the last slice or idle job.
    pub work_ends: Option<f64>,
}

impl Run {
    /// The time at which the loop has nothing left to wait for.
    pub fn end(&self) -> f64 {
        self.steps.last().map_or(0.0, |step| step.end)
    }

    pub fn figures(&self) -> Figures {
        let last_work = self.spans.iter().rfind(|span| !matches!(span.kind, Kind::Input | Kind::Render));
        Figures {
            worst_delay: self.keys.iter().map(|key| key.delay).reduce(f64::max),
            worst_latency: self.keys.iter().filter_map(|key| key.latency).reduce(f64::max),
            long_tasks: self.spans.iter().filter(|span| span.is_long()).count(),
            frames: self.spans.iter().filter(|span| span.kind == Kind::Render).count(),
            work_ends: last_work.map(|span| span.end),
        }
    }
}

/// One choice of the loop. Keys and work are named by their places in the scenario.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Step {
    pub start: f64,
    pub end: f64,
    /// As it stood before the choice.
    pub waiting: Waiting,
    pub choice: Choice,
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Waiting {
    /// The frame boundary from which a render is due.
    pub render: Option<f64>,
    pub keys: Vec<usize>,
    pub tasks: Vec<Queued>,
    pub idle: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Queued {
    pub job: Job,
    pub priority: Priority,
    pub why: Why,
}

/// What the model keeps in the task queue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Job {
    Task {
        work: usize,
        left: f64,
    },
    /// Runs idle jobs whose timeout has passed.
    IdleTimeout,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Choice {
    Render,
    Handler { key: usize },
    Slice { work: usize, priority: Priority, why: Why, ran: f64, left: f64 },
    IdleJob { work: usize, period: f64 },
    TimedOutJob { work: usize },
    Sleep,
}

/// Something else that happened to a task at a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Note {
    Moved { work: usize, at: f64, priority: Priority },
    Aborted { work: usize, left: f64 },
    Posted { work: usize },
}
