//! Draws a recorder's timeline once a frame while it moves, and not at all while it rests.

use idlewire_scheduler::now;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::viewport::Motion;
use super::{Canvas, Hit, Key, Kind, Recorder, Scene, Span, duration, ms};

/// What a picture depends on, beside the canvas. Work outside the window leaves it as it is.
#[derive(Clone, Copy, PartialEq)]
struct Picture {
    window: (f64, f64),
    spans: usize,
    keys_total_ms: f64,
}

/// The timeline's state in words.
#[derive(Clone, Default, PartialEq)]
pub struct Status {
    pub is_paused: bool,
    pub motion: String,
    pub last_key: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Player {
    pub recorder: Recorder,
    pub status: RwSignal<Status>,
    canvas: Canvas,
    lanes: &'static [Kind],
    drawn: StoredValue<Option<Picture>>,
    is_booked: StoredValue<bool>,
}

impl Player {
    pub fn new(recorder: Recorder, canvas: Canvas, lanes: &'static [Kind]) -> Self {
        let (status, drawn, is_booked) =
            (RwSignal::default(), StoredValue::new(None), StoredValue::new(false));
        let player = Self { recorder, status, canvas, lanes, drawn, is_booked };
        recorder.0.get().inspect(|shared| shared.changes.add(move |()| player.book_frame()));
        Effect::new(move || {
            canvas.track();
            drawn.set_value(None);
            player.book_frame();
        });
        player
    }

    pub fn pause_or_resume(self) {
        self.recorder.change(|state| match state.viewport.motion() {
            Motion::Paused => state.resume(),
            _ => state.pause(now()),
        });
    }

    /// Moves it by a share of its width.
    pub fn pan(self, share: f64) {
        self.recorder.change(|state| {
            state.pause(now());
            state.viewport.pan(share * state.viewport.width);
        });
    }

    pub fn zoom(self, closer: bool) {
        self.recorder.change(|state| state.viewport.zoom(closer, 0.5));
    }

    pub fn zoom_at(self, x: i32, closer: bool) {
        let anchor = self.share_at(x);
        self.recorder.change(|state| {
            state.pause(now());
            state.viewport.zoom(closer, anchor);
        });
    }

    /// How far across the window a pixel lies, from 0 to 1.
    pub fn share_at(self, x: i32) -> f64 {
        self.with_scene(|scene| Some((self.canvas.time_at(scene, x)? - scene.from) / (scene.to - scene.from)))
            .unwrap_or_default()
    }

    pub fn describe(self, pointer: &MouseEvent) -> Option<String> {
        self.with_scene(|scene| match self.canvas.hit(scene, pointer)? {
            Hit::Key(key) => Some(format!("This {}", key_in_words(scene.keys?.get(key)?))),
            Hit::Span(span) => Some(caption(&scene.spans[span])),
        })
    }

    fn with_scene<T>(self, ask: impl FnOnce(Scene) -> Option<T>) -> Option<T> {
        self.recorder.with(|state| ask(state.scene(self.lanes, now())))?
    }

    fn book_frame(self) {
        if self.is_booked.try_update_value(|is_booked| std::mem::replace(is_booked, true)) == Some(false) {
            request_animation_frame(move || untrack(|| self.paint()));
        }
    }

    fn paint(self) {
        let start = now();
        let Some(shared) = self.recorder.0.get().filter(|_| !self.is_booked.is_disposed()) else { return };
        self.is_booked.set_value(false);
        let mut state = shared.state.borrow_mut();
        let reduced_motion = window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
        state.viewport.in_steps = reduced_motion.is_some_and(|query| query.matches());
        if state.viewport.is_scrolling(start) {
            self.book_frame();
        }

        let (motion, last_key) = (state.viewport.motion(), state.on_show().keys().last());
        let status = Status {
            is_paused: motion == Motion::Paused,
            motion: motion_in_words(motion, state.viewport.width),
            last_key: last_key.map(|key| format!("Last {}", key_in_words(key))),
        };
        if status != *self.status.read() {
            self.status.set(status);
        }

        let scene = state.scene(self.lanes, start);
        let keys_total_ms =
            scene.keys.into_iter().flatten().map(|key| key.latency.unwrap_or(key.delay)).sum();
        let picture = Picture { window: (scene.from, scene.to), spans: scene.spans.len(), keys_total_ms };
        let drawn = self.drawn.write_value().replace(picture);
        if drawn != Some(picture) {
            self.canvas.draw(scene);
        }
        // A frame that sizes the canvas and loads its font counts in the total, but is no typical frame.
        if drawn.is_some_and(|drawn| drawn != picture) {
            state.cost.frames += 1;
            state.cost.drawing_ms += now() - start;
        } else {
            state.cost.other_ms += now() - start;
        }
    }
}

fn motion_in_words(motion: Motion, width: f64) -> String {
    let width = if width < 1e3 { ms(width) + " ms" } else { ms(width / 1e3) + " s" };
    match motion {
        Motion::Live => format!("Live · {width}"),
        Motion::Held => format!("Held until you scroll · {width}"),
        Motion::Paused => format!("Paused · {width}"),
    }
}

fn key_in_words(key: &Key) -> String {
    let painted = key.latency.map(|latency| format!(", and was painted after {}", duration(latency)));
    format!("{} waited {}{}.", key.name(), duration(key.delay), painted.unwrap_or_default())
}

fn caption(span: &Span) -> String {
    let remark = match (span.is_long(), span.promoted, span.kind) {
        (true, ..) => ", a long task",
        (_, true, Kind::Idle) => ", with no idle time",
        (_, true, _) => ", past its deadline",
        _ => "",
    };
    format!("{} · {}{remark}", span.name, duration(span.end - span.start))
}
