//! Draws the timeline once a frame while it moves, and not at all while it rests.

use std::cell::{Cell, RefCell};

use idlewire_app::dom;
use idlewire_scheduler::now;
use leptos::prelude::request_animation_frame;
use web_sys::{HtmlCanvasElement, MediaQueryList};

use super::{HAS_NEWS, NOTES};
use crate::timeline::{Canvas, Geometry, Scene};

/// What a picture depends on, beside the canvas. Work outside the window leaves it as it is.
#[derive(Clone, Copy, Default, PartialEq)]
struct Picture {
    window: (f64, f64),
    spans: usize,
    keys_total_ms: f64,
}

thread_local! {
    static CANVAS: RefCell<Option<Canvas>> = const { RefCell::new(None) };
    static DRAWN: Cell<Picture> = Cell::default();
    static FRAME_IS_BOOKED: Cell<bool> = const { Cell::new(false) };
    static REDUCED_MOTION: Option<MediaQueryList> =
        dom::window().match_media("(prefers-reduced-motion: reduce)").ok().flatten();
}

pub fn attach(element: HtmlCanvasElement) {
    CANVAS.set(Canvas::new(element, || {
        DRAWN.take();
        wake();
    }));
}

pub fn wake() {
    if CANVAS.with_borrow(Option::is_some) && !FRAME_IS_BOOKED.replace(true) {
        request_animation_frame(paint);
    }
}

/// Asks something of the scene as it lies on the canvas.
pub fn locate<T>(ask: impl FnOnce(Scene, Geometry) -> T) -> Option<T> {
    super::read(|notes| {
        let scene = notes.scene(now());
        CANVAS.with_borrow(|canvas| Some(ask(scene, canvas.as_ref()?.geometry(scene))))
    })
}

fn picture(scene: Scene) -> Picture {
    Picture {
        window: (scene.from, scene.to),
        spans: scene.spans.len(),
        keys_total_ms: scene.keys.into_iter().flatten().map(|key| key.latency.unwrap_or(key.delay)).sum(),
    }
}

fn paint() {
    let start = now();
    FRAME_IS_BOOKED.set(false);
    NOTES.with_borrow_mut(|notes| {
        notes.viewport.in_steps =
            REDUCED_MOTION.with(|query| query.as_ref().is_some_and(MediaQueryList::matches));
        if notes.viewport.is_scrolling(start) {
            wake();
        }
        let scene = notes.scene(start);
        let picture = picture(scene);
        let drawn = DRAWN.replace(picture);
        if drawn == picture {
            notes.cost.other_ms += now() - start;
            return;
        }
        CANVAS.with_borrow_mut(|canvas| canvas.as_mut().map(|canvas| canvas.draw(scene)));
        // A frame that sizes the canvas and loads its font counts in the total, but is no typical frame.
        if drawn == Picture::default() {
            notes.cost.other_ms += now() - start;
        } else {
            notes.cost.frames += 1;
            notes.cost.drawing_ms += now() - start;
        }
        HAS_NEWS.set(true);
    });
}
