//! Synthetic work that goes on for as long as the page is shown. It takes no notice of the mode.

use std::cell::Cell;

use idlewire_app::dom;
use idlewire_app::events::{self, Event};
use idlewire_scheduler::{Controller, Priority, Task, now, yield_behind};
use leptos::prelude::request_animation_frame;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use crate::inspector::live::note;
use crate::timeline::{Kind, Span};

/// The strip on the page that the load moves.
pub const STAGE_CLASS: &str = "inspector-stage";
const PIECE_MS: f64 = 4.0;
const FRAME_WORK_MS: f64 = 8.0;
const SWEEP_MS: f64 = 2000.0;
const HIDDEN_REST_MS: f64 = 500.0;

thread_local! {
    static BANNER: Controller = Controller::new(Priority::UserBlocking);
    static ANIMATION: Cell<Option<Controller>> = const { Cell::new(None) };
}

pub fn spin(ms: f64) {
    let end = now() + ms;
    while now() < end {}
}

pub fn start_banner() {
    BANNER.with(|banner| keep_busy(Task::new("banner (synthetic)").controller(banner)));
    sweep(|| true);
    // The banner would scroll the index's moment out of sight.
    events::listen(|event| {
        if matches!(event, Event::Indexing { indexed, total, .. } if indexed == total) {
            note(|notes, now| notes.viewport.hold(now));
        }
    });
}

pub fn set_banner_demoted(is_demoted: bool) {
    BANNER.with(|banner| {
        banner.set_priority(if is_demoted { Priority::Background } else { Priority::UserBlocking })
    });
}

/// The animation works in each frame, and prepares the next in all the time between, which leaves none idle.
pub fn set_animation(is_on: bool) {
    if let Some(running) = ANIMATION.take() {
        running.abort("it was switched off");
    }
    if is_on {
        let animation = Controller::new(Priority::Background);
        ANIMATION.set(Some(animation.clone()));
        keep_busy(Task::new("animation (synthetic)").controller(&animation));
        sweep(move || {
            let (start, is_on) = (now(), animation.aborted().is_none());
            if is_on {
                spin(FRAME_WORK_MS);
                note(|notes, now| notes.ran(Span::new("animation (synthetic)", Kind::Render, start, now)));
            }
            is_on
        });
    }
}

fn keep_busy(task: Task) {
    task.spawn(async {
        loop {
            if dom::document().hidden() {
                _ = dom::timer("rest while hidden", HIDDEN_REST_MS).run(|| ()).await;
            } else {
                spin(PIECE_MS);
                yield_behind().await;
            }
        }
    });
}

/// Moves the stage's marker in every frame, for as long as `each_frame` returns true.
fn sweep(each_frame: impl Fn() -> bool + 'static) {
    request_animation_frame(move || {
        if !each_frame() {
            return;
        }
        if let Some(stage) = dom::document().query_selector(&format!(".{STAGE_CLASS}")).ok().flatten() {
            let percent = (100.0 * (now() % SWEEP_MS) / SWEEP_MS) as u32;
            _ = stage.unchecked_into::<HtmlElement>().style().set_property("--sweep", &format!("{percent}%"));
        }
        sweep(each_frame);
    });
}
