//! One mode's play of the script, and the figures that come of it. Times count from the script's start.

use idlewire_leptos::timeline::{Key, Kind, Span};
use serde::{Deserialize, Serialize};

use super::Setup;
use crate::activity::{Source, WorkerPrice};
use crate::mode::Mode;
use crate::session;

/// A search's answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct List {
    pub at: f64,
    pub source: Source,
    /// A frame came before the next one did.
    pub was_shown: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub spans: Vec<Span>,
    pub keys: Vec<Key>,
    pub lists: Vec<List>,
    pub beacons: usize,
    pub seen: usize,
    pub worker: Option<WorkerPrice>,
    pub end: f64,
}

impl Run {
    pub fn worst_delay(&self, is_tap: bool) -> Option<f64> {
        self.keys.iter().filter(|key| key.is_tap == is_tap).map(|key| key.delay).reduce(f64::max)
    }

    /// From the last key's press until its results were ready to paint.
    pub fn time_to_results(&self) -> Option<f64> {
        let (key, list) = (self.typed().last()?, self.lists.last()?);
        (list.at >= key.at + key.delay).then_some(list.at - key.at)
    }

    pub fn lists_shown(&self) -> usize {
        self.lists.iter().filter(|list| list.was_shown).count()
    }

    /// The time, on any thread, of the searches whose lists were never on screen.
    pub fn thrown_away_ms(&self) -> f64 {
        let key_before = |time: f64| self.typed().filter(|key| key.at + key.delay <= time).count();
        let shown: Vec<_> =
            self.lists.iter().filter(|list| list.was_shown).map(|list| key_before(list.at)).collect();
        let wasted = self
            .spans
            .iter()
            .filter(|span| span.name == "search" && !shown.contains(&key_before(span.start)));
        wasted.map(|span| span.end - span.start).sum()
    }

    pub fn long_tasks(&self) -> usize {
        self.spans.iter().filter(|span| span.is_long()).count()
    }

    pub fn observer_ms(&self) -> f64 {
        self.spans.iter().filter(|span| span.kind == Kind::Observer).map(|span| span.end - span.start).sum()
    }

    pub fn typed(&self) -> impl Iterator<Item = &Key> {
        self.keys.iter().filter(|key| !key.is_tap)
    }

    pub fn kept(setup: Setup, mode: Mode) -> Option<Self> {
        session::load(&key(setup, mode))
    }

    /// `None` if storage is blocked or full.
    pub fn keep(&self, setup: Setup, mode: Mode) -> Option<()> {
        session::save(&key(setup, mode), self)
    }

    /// So that a comparison that is stopped is not mixed with an earlier one.
    pub fn forget_all(setup: Setup) {
        for mode in Mode::ALL {
            session::remove(&key(setup, mode));
        }
    }
}

fn key(setup: Setup, mode: Mode) -> String {
    format!("idlewire:compare:{}:{}:{}", setup.stories, setup.cost_ms, mode.name())
}

#[test]
fn work_is_thrown_away_unless_its_list_reaches_the_screen() {
    let search = |start, end| Span::new("search", Kind::UserVisible, start, end);
    let list = |at, was_shown| List { at, source: Source::Index, was_shown };
    let run = Run {
        keys: vec![Key::new(0.0, 1.0), Key::new(100.0, 2.0), Key::new(120.0, 20.0)],
        // The first is cancelled, and the second is replaced before a frame.
        spans: vec![search(1.0, 6.0), search(6.0, 11.0), search(102.0, 140.0), search(140.0, 170.0)],
        lists: vec![list(139.0, false), list(170.0, true)],
        ..Run::default()
    };
    assert_eq!((run.thrown_away_ms(), run.lists_shown()), (48.0, 1));
    assert_eq!(
        (run.time_to_results(), run.worst_delay(false), run.worst_delay(true)),
        (Some(50.0), Some(20.0), None)
    );
}
