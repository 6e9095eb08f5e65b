//! Connects the recorder and the notes to the running page.
//!
//! None of this work goes through the scheduler, so the queues hold only the page's.

use std::time::Duration;

use gloo_events::EventListener;
use idlewire_leptos::performance::Entries;
use idlewire_leptos::prefetch::Outcome;
use idlewire_leptos::resource_timing;
use idlewire_leptos::timeline::{Kind, Recorder, Span, use_recorder};
use idlewire_scheduler::now;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlAnchorElement, MouseEvent, PerformanceResourceTiming};

use super::Notes;
use super::score::{Click, Score};
use crate::activity::{Event, use_activity};
use crate::card::ID_ATTRIBUTE;
use crate::experiments::{Running, Trial};
use crate::search::CHUNKS_PATH;
use crate::settings::{PageSettings, use_settings};

/// Figures are drawn together, and apart from the work that they count.
const DRAW_AFTER: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub struct Instruments {
    pub recorder: Recorder,
    /// Whether the inspector is open.
    pub is_open: RwSignal<bool>,
    notes: StoredValue<Notes>,
    changed: Trigger,
    is_draw_booked: StoredValue<bool>,
}

/// Starts to record.
pub fn start_instruments() -> Instruments {
    start(|_| ())
}

/// The same for the bar and the inspector, which also keep a score for each mode.
pub fn provide_instruments(is_open: bool) -> Instruments {
    let instruments = start(|instruments| {
        instruments.follow_load();
        instruments.keep_score();
    });
    instruments.is_open.set(is_open);
    provide_context(instruments);
    instruments
}

fn start(first: fn(Instruments)) -> Instruments {
    let instruments = Instruments {
        recorder: use_recorder(),
        is_open: RwSignal::new(false),
        notes: StoredValue::default(),
        changed: Trigger::new(),
        is_draw_booked: StoredValue::new(false),
    };
    // The notes stay empty until hydration is over, as they were on the server.
    Effect::new(move || {
        untrack(|| {
            first(instruments);
            instruments.follow_page();
            instruments.follow_downloads();
        });
    });
    instruments
}

impl Instruments {
    /// Reads the notes, and is told of their changes a moment after them.
    pub fn read<T>(self, read: impl FnOnce(&Notes) -> T) -> T {
        self.changed.track();
        self.notes.with_value(read)
    }

    pub fn memo<T: PartialEq + Send + Sync + 'static>(
        self,
        read: impl Fn(&Notes) -> T + Send + Sync + 'static,
    ) -> Memo<T> {
        Memo::new(move |_| self.read(&read))
    }

    /// One type of closure serves every text, which keeps the WASM small.
    pub fn text(self, read: impl Fn(&Notes) -> String + Send + Sync + 'static) -> Memo<String> {
        self.memo(Box::new(read) as Box<dyn Fn(&Notes) -> String + Send + Sync>)
    }

    fn note<T>(self, change: impl FnOnce(&mut Notes) -> T) -> T {
        if !std::mem::replace(&mut *self.is_draw_booked.write_value(), true) {
            set_timeout(move || self.draw(), DRAW_AFTER);
        }
        change(&mut self.notes.write_value())
    }

    fn draw(self) {
        let start = now();
        self.is_draw_booked.set_value(false);
        self.changed.notify();
        // It runs after the effects that were just woken.
        wasm_bindgen_futures::spawn_local(async move { self.notes.write_value().cost_ms += now() - start });
    }

    fn follow_page(self) {
        let (recorder, activity) = (self.recorder, use_activity());
        recorder.on_entry(move |entry| self.note(|notes| notes.count(entry)));
        activity.stop_tracing();
        activity.listen(move |event, at| {
            let start = now();
            let span = self.note(|notes| notes.hear(event, at));
            self.notes.write_value().cost_ms += now() - start;
            match (span, event) {
                (Some(span), _) => recorder.add(span),
                (_, Event::Unscheduled { name, start }) => recorder.add_unscheduled(name, *start, at),
                (_, Event::Noteworthy) => recorder.hold(at),
                (_, Event::Searched(_)) if recorder.is_held() => recorder.hold(at),
                _ => {}
            }
        });
    }

    /// Only pictures and the archive, since the page reports its batches and prefetches itself.
    fn follow_downloads(self) {
        StoredValue::new_local(Entries::observe(&["resource"], move |entry| {
            let timing: &PerformanceResourceTiming = entry.unchecked_ref();
            let (start, is_picture) = (timing.start_time(), timing.initiator_type() == "img");
            if is_picture && timing.request_start() > 0.0 {
                self.note(|Notes { score: Score { scrolling, .. }, .. }| {
                    let longest =
                        scrolling.picture_wait_ms.unwrap_or(0.0).max(timing.request_start() - start);
                    scrolling.picture_wait_ms = scrolling.has_scrolled.then_some(longest);
                });
            }
            if is_picture || timing.name().contains(CHUNKS_PATH) {
                let name = if is_picture { "picture" } else { "archive" };
                self.recorder.add(Span::new(name, Kind::Network, start, start + timing.duration()));
            }
        }));
    }

    fn follow_load(self) {
        let (settings, running) = (use_settings(), use_context::<Running>());
        let begin_run = move || {
            let (settings, setup) = (settings.read(), running.map(|running| running.setup.get()));
            // The slow search's variants share one load, so their scores are kept together.
            let (slices, load): (Vec<_>, Vec<_>) =
                setup.into_iter().partition(|it| it.trial() == Trial::SlowSearch);
            let mut load: Vec<_> = load.into_iter().map(|setup| setup.in_words()).collect();
            load.extend(
                (settings.synthetic_cost_ms > 0)
                    .then(|| format!("Synthetic {} ms a search", settings.synthetic_cost_ms)),
            );
            let load = if load.is_empty() { "No synthetic load".to_owned() } else { load.join(". ") };
            let slices = slices.first().and_then(|setup| Some(setup.variant?.label.to_owned()));
            self.note(|notes| notes.run_under(load, slices)).map(|ended| (ended, settings.page.mode))
        };
        begin_run();
        Effect::new(move || _ = begin_run().map(|(ended, mode)| ended.keep(mode)));
    }

    fn keep_score(self) {
        let PageSettings { mode, sample, .. } = use_settings().get().page;
        // When a headline was clicked, and what its prefetch had taken.
        let clicked = StoredValue::new(None::<(f64, Option<f64>)>);
        let on_click = EventListener::new(&window(), "click", move |click| {
            // On a sample edition, no click uses a prefetch.
            let opened = opened_story(click.unchecked_ref()).filter(|_| sample.is_none());
            clicked.set_value(opened.map(|(id, url)| {
                let prefetch =
                    self.notes.read_value().cards.prefetch(&id).filter(|outcome| *outcome != Outcome::Failed);
                let timing = prefetch.and_then(|_| resource_timing(&url));
                (click.time_stamp(), timing.map(|timing| timing.response_end() - timing.request_start()))
            }));
        });
        let on_leaving = EventListener::new(&window(), "pagehide", move |_| {
            self.note(|notes| {
                if let Some((at, prefetch_ms)) = clicked.write_value().take() {
                    notes.score.click = Some(Click { ms: now() - at, prefetch_ms });
                }
                notes.score.clone().keep(mode);
            });
        });
        StoredValue::new_local([on_click, on_leaving]);
    }
}

/// The id and the address of the story that a click opens in this tab.
fn opened_story(click: &MouseEvent) -> Option<(String, String)> {
    let target: Element = click.target().filter(|_| crate::address::is_plain(click))?.dyn_into().ok()?;
    let link: HtmlAnchorElement = target.closest("a").ok()??.unchecked_into();
    Some((link.closest(&format!("[{ID_ATTRIBUTE}]")).ok()??.get_attribute(ID_ATTRIBUTE)?, link.href()))
}
