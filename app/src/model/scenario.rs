//! What the model is asked to run, and what it refuses.

use std::fmt;

use idlewire_scheduler::Priority;
use idlewire_scheduler::queue::Resume;

use idlewire_leptos::timeline::{Kind, ms};

pub(super) const MOST_TASKS: usize = 16;
pub(super) const MOST_KEYS: usize = 200;
/// One hour.
const LONGEST_TIME: f64 = 3_600_000.0;
pub(super) const LONGEST_NAME: usize = 24;

/// The model's clock counts hundredths of a millisecond, so that ten slices of 0.1 end at exactly 1.
pub(super) fn on_clock(time: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (time * 100.0).round() / 100.0 + 0.0
}

/// Why a scenario is not run, as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub(super) String);

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Refusal {}

/// The queue that a piece of work waits in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Task(Priority),
    Idle { must_run: bool },
}

impl Class {
    pub const ALL: [Self; 5] = [
        Self::Task(Priority::UserBlocking),
        Self::Task(Priority::UserVisible),
        Self::Task(Priority::Background),
        Self::Idle { must_run: true },
        Self::Idle { must_run: false },
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Task(priority) => priority.name(),
            Self::Idle { must_run: true } => "idle-must-run",
            Self::Idle { must_run: false } => Kind::Idle.name(),
        }
    }

    pub const fn is_idle(self) -> bool {
        matches!(self, Self::Idle { .. })
    }
}

/// What each key's handler does to a task, from the time that the task is first queued.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OnKey {
    #[default]
    Nothing,
    Abort,
    /// Aborts it if it is unfinished, and posts it afresh.
    Restart,
}

impl OnKey {
    pub const ALL: [Self; 3] = [Self::Nothing, Self::Abort, Self::Restart];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Nothing => "nothing",
            Self::Abort => "abort",
            Self::Restart => "restart",
        }
    }
}

/// A task or an idle job.
#[derive(Clone, Debug, PartialEq)]
pub struct Work {
    pub name: String,
    pub class: Class,
    pub cost: f64,
    /// When it joins its queue.
    pub at: f64,
    /// How long after joining it is promoted. For an idle job, its timeout.
    pub deadline: Option<f64>,
    /// Whenever it finishes before this time, it posts itself again.
    pub until: Option<f64>,
    /// When its priority changes, and to what.
    pub change: Option<(f64, Priority)>,
    pub on_key: OnKey,
}

impl Work {
    pub fn new(name: impl Into<String>, class: Class, cost: f64) -> Self {
        let (deadline, until, change) = (None, None, None);
        Self { name: name.into(), class, cost, at: 0.0, deadline, until, change, on_key: OnKey::Nothing }
    }

    fn check(&self) -> Result<(), Refusal> {
        let name = &self.name;
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        if !plain || !(1..=LONGEST_NAME).contains(&name.len()) {
            return refuse(format!(
                "{name:?} cannot name a task: use 1 to {LONGEST_NAME} of the letters a to z, digits and hyphens."
            ));
        }
        check_time(&format!("The cost of {name}"), self.cost)?;
        check_time(&format!("The start of {name}"), self.at)?;
        let change = self.change.map(|change| change.0);
        for (what, time) in
            [("deadline", self.deadline), ("last repeat", self.until), ("priority change", change)]
        {
            time.map_or(Ok(()), |time| check_time(&format!("The {what} of {name}"), time))?;
        }
        if on_clock(self.cost) == 0.0 {
            return refuse(match self.until {
                Some(_) => format!("{name} repeats and takes no time, so it would run without end."),
                None => format!("The cost of {name} must be at least 0.01 ms."),
            });
        }
        if self.class.is_idle() && (self.until.is_some() || change.is_some() || self.on_key != OnKey::Nothing)
        {
            return refuse(format!(
                "{name} is an idle job: it cannot repeat, change priority or follow keys."
            ));
        }
        Ok(())
    }
}

/// Everything that decides a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub work: Vec<Work>,
    /// The times of the key presses, in any order.
    pub keys: Vec<f64>,
    /// A task yields after running for this long. With `None` it never does.
    pub slice: Option<f64>,
    pub resume: Resume,
    /// The time that each yield holds the thread for.
    pub yield_cost: f64,
    /// The cost of a key's handler.
    pub handler: f64,
}

impl Default for Scenario {
    fn default() -> Self {
        let (work, keys) = (Vec::new(), Vec::new());
        Self { work, keys, slice: None, resume: Resume::Ahead, yield_cost: 0.0, handler: 6.0 }
    }
}

impl Scenario {
    pub(super) fn check(&self) -> Result<(), Refusal> {
        if !(1..=MOST_TASKS).contains(&self.work.len()) {
            return refuse(format!("A scenario has 1 to {MOST_TASKS} tasks, not {}.", self.work.len()));
        }
        if self.keys.len() > MOST_KEYS {
            return refuse(format!("A scenario has at most {MOST_KEYS} keys, not {}.", self.keys.len()));
        }
        self.work.iter().try_for_each(Work::check)?;
        self.keys.iter().try_for_each(|at| check_time("The time of a key", *at))?;
        check_time("The cost of a yield", self.yield_cost)?;
        check_time("The cost of a handler", self.handler)?;
        if let Some(slice) = self.slice {
            check_time("The slice length", slice)?;
            if on_clock(slice) == 0.0 {
                return refuse("A slice of 0 ms does no work, so a task would run without end.".into());
            }
        }
        Ok(())
    }
}

pub(super) fn refuse<T>(cause: String) -> Result<T, Refusal> {
    Err(Refusal(cause))
}

fn check_time(what: &str, time: f64) -> Result<(), Refusal> {
    if time == f64::INFINITY {
        refuse(format!("{what} is infinite, so the scenario would run without end."))
    } else if (0.0..=LONGEST_TIME).contains(&time) {
        Ok(())
    } else {
        refuse(format!("{what} must be a number from 0 to {} ms.", ms(LONGEST_TIME)))
    }
}
