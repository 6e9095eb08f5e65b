//! Plays the script on the front page inside it, keeps the run, and goes on to the next mode.

use std::time::Duration;

use gloo_events::EventListener;
use idlewire_leptos::timeline::{Key, Kind, Span};
use idlewire_scheduler::now;
use leptos::prelude::*;

use super::run::{List, Run};
use super::script::{Action, QUERY, script};
use super::{Setup, input};
use crate::activity::{Event, use_activity};
use crate::inspector::{Instruments, start_instruments};
use crate::mode::Mode;
use crate::settings::{self, use_settings};

/// Over a slow link the archive never comes whole. The script then plays with the server answering.
const LONGEST_WAIT_FOR_INDEX: Duration = Duration::from_secs(30);
/// For the page to come to rest, before the script and after it.
const REST: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Loading,
    Playing,
    /// Every key has been pressed.
    Typed,
    Done,
    StorageBlocked,
}

#[derive(Clone, Copy)]
struct Player {
    setup: Setup,
    mode: Mode,
    instruments: Instruments,
    stage: RwSignal<Stage>,
    /// When the script began, and the headlines seen and the batches made by then.
    start: StoredValue<(f64, usize, usize)>,
    lists: StoredValue<Vec<List>>,
}

#[component]
pub fn Replay(setup: Setup, children: Children) -> impl IntoView {
    let settings = use_settings();
    let mode = settings.read_untracked().page.mode;
    settings::experiment(settings, |settings| settings.synthetic_cost_ms = setup.cost_ms);
    let (stage, start, lists) =
        (RwSignal::new(Stage::Loading), StoredValue::default(), StoredValue::default());
    let player = Player { setup, mode, instruments: start_instruments(), stage, start, lists };
    use_activity().listen(move |event, at| player.hear(event, at));
    Effect::new(move |_| {
        if mode == Mode::ALL[0] {
            Run::forget_all(setup);
        }
        set_timeout(move || player.play(), LONGEST_WAIT_FOR_INDEX);
        // A hidden tab has no frames and few timers, so the mode starts again when it is shown.
        EventListener::new(&document(), "visibilitychange", move |_| {
            stage.set(Stage::Done);
            if !document().hidden() {
                _ = location().replace(&setup.address(Some(mode)));
            }
        })
    });

    let place = Mode::ALL.iter().position(|other| *other == mode).unwrap_or_default() + 1;
    let status = move || match stage.get() {
        Stage::Loading => "loading and indexing the archive",
        Stage::StorageBlocked => "the run cannot be kept: this browser blocks sessionStorage",
        _ => "replayed input, which is not counted",
    };
    view! {
        {children()}
        <aside class="replay" aria-label="Comparison" data-timeline-ignore="">
            <p role="status">
                <b>{format!("{place} of {}: {}", Mode::ALL.len(), mode.label())}</b> " · " {status}
                <small>{setup.in_words()}</small>
            </p>
            <a href=setup.address(None)>"Stop"</a>
        </aside>
    }
}

impl Player {
    fn hear(self, event: &Event, at: f64) {
        match *event {
            Event::IndexReady => set_timeout(move || self.play(), REST),
            Event::Searched(source) => {
                self.lists.write_value().push(List { at, source, was_shown: false });
                request_animation_frame(move || {
                    _ = self.lists.write_value().last_mut().map(|list| list.was_shown = true)
                });
                if self.advance(Stage::Typed, Stage::Done) {
                    set_timeout(move || self.finish(), REST);
                }
            }
            _ => {}
        }
    }

    fn advance(self, from: Stage, to: Stage) -> bool {
        (self.stage.get_untracked() == from).then(|| self.stage.set(to)).is_some()
    }

    fn counts(self) -> (usize, usize) {
        untrack(|| self.instruments.read(|notes| (notes.seen, notes.deliveries.tally.batches)))
    }

    fn play(self) {
        if document().hidden() || !self.advance(Stage::Loading, Stage::Playing) {
            return;
        }
        let (start, (seen, beacons)) = (now(), self.counts());
        self.start.set_value((start, seen, beacons));
        for (at, action) in script() {
            let is_last = action == Action::Key(QUERY.len());
            input::book(action, start + at, move || {
                _ = is_last && self.advance(Stage::Playing, Stage::Typed)
            });
        }
    }

    fn finish(self) {
        let next = Mode::ALL.into_iter().skip_while(|mode| *mode != self.mode).nth(1);
        match self.run().and_then(|run| run.keep(self.setup, self.mode)) {
            Some(()) => _ = location().replace(&self.setup.address(next)),
            None => self.stage.set(Stage::StorageBlocked),
        }
    }

    fn run(self) -> Option<Run> {
        let ((start, seen_before, beacons_before), (seen, beacons)) = (self.start.get_value(), self.counts());
        let span = |span: &Span| {
            // After a real key it runs between that key's listeners, where a replayed one leaves no room.
            let kind =
                if self.mode == Mode::Naive && span.name == "search" { Kind::Input } else { span.kind };
            Span { kind, start: span.start - start, end: span.end - start, ..span.clone() }
        };
        let worker = untrack(|| self.instruments.read(|notes| notes.worker));
        self.instruments.recorder.read(|spans, keys| Run {
            spans: spans.iter().filter(|span| span.start >= start).map(span).collect(),
            keys: keys
                .iter()
                .filter(|key| key.at >= start)
                .map(|key| Key { at: key.at - start, ..*key })
                .collect(),
            lists: self.lists.read_value().iter().map(|list| List { at: list.at - start, ..*list }).collect(),
            beacons: beacons - beacons_before,
            seen: seen - seen_before,
            worker,
            end: now() - start,
        })
    }
}
