//! What a timeline shows. Times are in milliseconds.

use std::borrow::Cow;

use idlewire_scheduler::Priority;
use idlewire_scheduler::trace::{Lane, Run};
use serde::{Deserialize, Serialize};

/// Work that keeps the main thread for longer than this is a long task.
pub const LONG_TASK: f64 = 50.0;

/// A kind of work. Each has a lane and a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// An event's handlers.
    Input,
    /// The browser's own work, such as layout.
    Render,
    /// An observer's callback.
    Observer,
    /// A slice of a user-blocking task.
    UserBlocking,
    /// A slice of a user-visible task.
    UserVisible,
    /// A slice of a background task.
    Background,
    /// An idle job.
    Idle,
    /// The time that it takes to hand the thread back.
    Yield,
    /// Work on another thread.
    Worker,
    /// A request.
    Network,
}

impl Kind {
    /// Every kind, in order.
    pub const ALL: [Self; 10] = [
        Self::Input,
        Self::Render,
        Self::Observer,
        Self::UserBlocking,
        Self::UserVisible,
        Self::Background,
        Self::Idle,
        Self::Yield,
        Self::Worker,
        Self::Network,
    ];

    /// Those that a recorder fills by itself.
    pub const PAGE: [Self; 6] =
        [Self::Input, Self::Render, Self::UserBlocking, Self::UserVisible, Self::Background, Self::Idle];

    /// The lane's label. Its colour is the CSS property `--lane-NAME`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Render => "render",
            Self::Observer => "observer",
            Self::UserBlocking => Priority::UserBlocking.name(),
            Self::UserVisible => Priority::UserVisible.name(),
            Self::Background => Priority::Background.name(),
            Self::Idle => "idle",
            Self::Yield => "yield",
            Self::Worker => "worker",
            Self::Network => "network",
        }
    }

    /// Whether input has to wait for it.
    pub const fn holds_main_thread(self) -> bool {
        !matches!(self, Self::Worker | Self::Network)
    }
}

impl From<Priority> for Kind {
    fn from(priority: Priority) -> Self {
        match priority {
            Priority::UserBlocking => Self::UserBlocking,
            Priority::UserVisible => Self::UserVisible,
            Priority::Background => Self::Background,
        }
    }
}

impl From<Lane> for Kind {
    fn from(lane: Lane) -> Self {
        match lane {
            Lane::Task(priority) => priority.into(),
            Lane::Idle => Self::Idle,
        }
    }
}

/// One unbroken piece of work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Span {
    /// Its label.
    pub name: Cow<'static, str>,
    /// Its lane.
    pub kind: Kind,
    /// When it began.
    pub start: f64,
    /// When it ended.
    pub end: f64,
    /// It ran because its deadline or timeout had passed.
    pub promoted: bool,
}

impl Span {
    /// One that was not promoted.
    pub fn new(name: impl Into<Cow<'static, str>>, kind: Kind, start: f64, end: f64) -> Self {
        Self { name: name.into(), kind, start, end, promoted: false }
    }

    /// `None` for a task that only carries idle jobs, since those are reported themselves.
    pub fn of_run(run: &Run) -> Option<Self> {
        let span =
            Self { promoted: run.promoted, ..Self::new(run.name, run.lane.into(), run.start, run.end) };
        (!matches!(run.name, "idle timeout" | "idle stand-in")).then_some(span)
    }

    /// Whether it is a [long task](LONG_TASK).
    pub fn is_long(&self) -> bool {
        self.kind.holds_main_thread() && self.end - self.start > LONG_TASK
    }
}

/// A press of a key, or a tap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    /// When it was pressed.
    pub at: f64,
    /// From the press to the start of its handler.
    pub delay: f64,
    /// From the press to the end of the render that shows it, where that is known.
    pub latency: Option<f64>,
    /// It came from a finger or a mouse.
    pub is_tap: bool,
}

impl Key {
    /// A key that has yet to be painted.
    pub fn new(at: f64, delay: f64) -> Self {
        Self { at, delay, latency: None, is_tap: false }
    }

    pub(super) fn name(&self) -> &'static str {
        if self.is_tap { "tap" } else { "key" }
    }
}

/// What a canvas shows. Spans and keys may come in any order, and may lie outside the window.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene<'a> {
    /// From top to bottom. A span with no lane is left out.
    pub lanes: &'a [Kind],
    /// The work.
    pub spans: &'a [Span],
    /// `None` leaves out the band for keys and taps.
    pub keys: Option<&'a [Key]>,
    /// The time at the left edge.
    pub from: f64,
    /// The time at the right edge.
    pub to: f64,
    /// Whatever lies after it is dimmed.
    pub playhead: Option<f64>,
}

/// A measured time with its unit, no finer than a browser's clock.
pub fn duration(time: f64) -> String {
    ms(if time < 10.0 { (time * 10.0).round() / 10.0 } else { time.round() }) + " ms"
}

/// A time for people: to a hundredth, with no trailing zeros. It keeps float formatting out of the WASM.
pub fn ms(time: f64) -> String {
    let hundredths = (time.abs() * 100.0).round() as u64;
    let sign = if time < 0.0 && hundredths > 0 { "-" } else { "" };
    match (hundredths / 100, hundredths % 100) {
        (whole, 0) => format!("{sign}{whole}"),
        (whole, part) if part % 10 == 0 => format!("{sign}{whole}.{}", part / 10),
        (whole, part) => format!("{sign}{whole}.{part:02}"),
    }
}
