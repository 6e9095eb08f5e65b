//! Records what the main thread does, and keeps the stretch of it that is on show.

use std::cell::RefCell;
use std::rc::Rc;

use idlewire_scheduler::now;

use super::recording::Recording;
use super::viewport::{Motion, Viewport};
use super::{Key, Kind, Scene, Span, probes};
use crate::{InBrowser, Listeners};

/// Something that was recorded.
#[derive(Clone, Debug)]
pub enum Entry {
    /// A piece of work.
    Span(Span),
    /// A key or a tap, before its paint is known.
    Key(Key),
}

/// The timeline's own script time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// How many frames it has drawn.
    pub frames: usize,
    /// What those took.
    pub drawing_ms: f64,
    /// What all else took, its listeners included.
    pub other_ms: f64,
}

#[derive(Debug, Default)]
pub(super) struct State {
    pub recording: Recording,
    /// What a paused timeline shows, which newer work therefore cannot push out.
    frozen: Option<Recording>,
    pub viewport: Viewport,
    pub cost: Cost,
}

impl State {
    pub fn add(&mut self, span: Span) {
        self.viewport.follow(span.end);
        self.recording.add(span);
    }

    pub fn pause(&mut self, now: f64) {
        self.frozen.get_or_insert_with(|| self.recording.clone());
        self.viewport.pause(now);
    }

    pub fn resume(&mut self) {
        self.frozen = None;
        self.viewport.resume();
    }

    pub fn on_show(&self) -> &Recording {
        self.frozen.as_ref().unwrap_or(&self.recording)
    }

    pub fn scene<'a>(&'a self, lanes: &'a [Kind], now: f64) -> Scene<'a> {
        let (from, to) = self.viewport.window(now);
        let (spans, keys) = (self.on_show().spans_around(from, to), Some(self.on_show().keys()));
        Scene { lanes, spans, keys, from, to, playhead: None }
    }
}

#[derive(Default)]
pub(super) struct Shared {
    pub state: RefCell<State>,
    pub changes: Listeners<()>,
    entries: Listeners<Entry>,
}

/// What [`use_recorder`] returns. On the server its methods do nothing.
#[derive(Clone, Copy)]
pub struct Recorder(pub(super) InBrowser<Shared>);

/// Records the scheduler's runs, input handlers, keys, taps and long tasks, until the current owner is
/// cleaned up.
///
/// It keeps the latest 20,000 spans and 400 keys, and never which key was pressed. Input inside an element
/// with the attribute `data-timeline-ignore` is left out.
///
/// ```
/// use idlewire_leptos::scheduler::now;
/// use idlewire_leptos::timeline::{Kind, Span, Timeline, use_recorder};
/// use leptos::prelude::*;
///
/// #[component]
/// fn Debugger(is_open: Signal<bool>) -> impl IntoView {
///     let recorder = use_recorder();
///     recorder.add(Span::new("start up", Kind::Render, 0.0, now()));
///     view! { <Show when=move || is_open.get()><Timeline recorder /></Show> }
/// }
/// ```
///
/// # Server-side rendering
///
/// On the server it records nothing.
pub fn use_recorder() -> Recorder {
    let recorder = Recorder(InBrowser::new(Rc::default));
    if crate::browser::IS_BROWSER {
        probes::start(recorder);
    }
    recorder
}

impl Recorder {
    /// Adds work that has ended. Its times are on the scheduler's clock.
    pub fn add(self, span: Span) {
        self.record(Entry::Span(span.clone()), |state| state.add(span));
    }

    /// Names work that the scheduler did not run.
    /// The handler or task that turns out to hold it takes its name.
    pub fn add_unscheduled(self, name: &'static str, start: f64, end: f64) {
        let span = Span::new(name, Kind::UserVisible, start, end);
        self.record(Entry::Span(span.clone()), |state| {
            state.viewport.follow(end);
            state.recording.add_unplaced(span);
        });
    }

    /// Stops the timeline at something worth a look, until the page scrolls. Typing does this too.
    pub fn hold(self, at: f64) {
        self.change(|state| state.viewport.hold(at));
    }

    /// Whether it is [held](Self::hold).
    pub fn is_held(self) -> bool {
        self.with(|state| state.viewport.motion() == Motion::Held).unwrap_or_default()
    }

    /// Lets it follow the clock again.
    pub fn release(self) {
        self.change(|state| state.viewport.release());
    }

    /// Zooms it to show this many milliseconds.
    pub fn set_width(self, width: f64) {
        self.change(|state| state.viewport.width = width);
    }

    /// Reads the spans, in the order of their ends, and the keys.
    pub fn read<T>(self, read: impl FnOnce(&[Span], &[Key]) -> T) -> Option<T> {
        self.with(|state| read(state.recording.spans(), state.recording.keys()))
    }

    /// What it has cost so far.
    pub fn cost(self) -> Cost {
        self.with(|state| state.cost).unwrap_or_default()
    }

    /// Tells `listener` of each entry, until the current owner is cleaned up.
    pub fn on_entry(self, listener: impl Fn(&Entry) + 'static) {
        self.0.get().inspect(|shared| shared.entries.add(listener));
    }

    pub(super) fn record(self, entry: Entry, add: impl FnOnce(&mut State)) {
        let Some(shared) = self.0.get() else { return };
        self.change(add);
        let start = now();
        shared.entries.emit(&entry);
        shared.state.borrow_mut().cost.other_ms += now() - start;
    }

    pub(super) fn with<T>(self, read: impl FnOnce(&State) -> T) -> Option<T> {
        self.0.get().map(|shared| read(&shared.state.borrow()))
    }

    pub(super) fn change(self, change: impl FnOnce(&mut State)) {
        let Some(shared) = self.0.get() else { return };
        let start = now();
        change(&mut shared.state.borrow_mut());
        shared.changes.emit(&());
        shared.state.borrow_mut().cost.other_ms += now() - start;
    }
}
