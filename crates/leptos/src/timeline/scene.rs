//! What a timeline shows. Times are in milliseconds.

use std::borrow::Cow;

use idlewire_scheduler::Priority;
use idlewire_scheduler::trace::Lane;

/// Work that keeps the main thread for longer than this is a long task.
pub const LONG_TASK: f64 = 50.0;

/// A kind of work. Each has a lane and a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Input,
    Render,
    Observer,
    UserBlocking,
    UserVisible,
    Background,
    Idle,
    Network,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Input,
        Self::Render,
        Self::Observer,
        Self::UserBlocking,
        Self::UserVisible,
        Self::Background,
        Self::Idle,
        Self::Network,
    ];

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
            Self::Network => "network",
        }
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
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub name: Cow<'static, str>,
    pub kind: Kind,
    pub start: f64,
    pub end: f64,
    /// It ran because its deadline or timeout had passed.
    pub promoted: bool,
}

impl Span {
    pub fn new(name: impl Into<Cow<'static, str>>, kind: Kind, start: f64, end: f64) -> Self {
        Self { name: name.into(), kind, start, end, promoted: false }
    }

    /// A request does not hold the main thread, however long it takes.
    pub fn is_long(&self) -> bool {
        self.kind != Kind::Network && self.end - self.start > LONG_TASK
    }
}

/// A key press.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key {
    pub at: f64,
    /// From the press to the start of its handler.
    pub delay: f64,
    /// From the press to the end of the render that shows it, where that is known.
    pub latency: Option<f64>,
}

/// Spans and keys may come in any order, and may lie outside the window.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scene<'a> {
    /// From top to bottom. A span with no lane is left out.
    pub lanes: &'a [Kind],
    pub spans: &'a [Span],
    /// `None` leaves out the band for keys.
    pub keys: Option<&'a [Key]>,
    pub from: f64,
    pub to: f64,
    /// Whatever lies after it is dimmed.
    pub playhead: Option<f64>,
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
