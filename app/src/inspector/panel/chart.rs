//! The timeline, and the controls that pause, zoom, move and save it.

use idlewire_app::{dom, settings};
use js_sys::Array;
use leptos::ev::{KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlElement, Url};

use super::{act, duration, reading, text};
use crate::inspector::live::{self, painter};
use crate::inspector::trace_file;
use crate::inspector::viewport::Motion;
use crate::timeline::{Hit, Key, Kind, Span, ms};

/// The share of the window that a button or an arrow key moves it by.
const STEP: f64 = 0.25;
/// A pinch comes as many small turns of the wheel. This much is one level of zoom.
const WHEEL_NOTCH: f64 = 40.0;
/// A press that moves fewer pixels than this is no drag.
const SLACK: i32 = 4;
const LEGEND: &str = "Red frame: a long task. Small triangle: past its deadline.";

pub fn chart() -> AnyView {
    let pointed_at = RwSignal::new(None::<String>);
    let last_key =
        reading(|notes| notes.on_show().keys().last().map(|key| format!("Last key {}", story_of(key))));
    view! {
        {controls()}
        <div class="inspector-chart">
            {canvas(pointed_at)}
            <p data-readout>{move || pointed_at.get().or(last_key.get()).unwrap_or(LEGEND.into())}</p>
        </div>
    }
    .into_any()
}

fn controls() -> AnyView {
    let motion = reading(|notes| notes.viewport.motion());
    let status = text(|notes| {
        let width = notes.viewport.width;
        let width = if width < 1e3 { ms(width) + " ms" } else { ms(width / 1e3) + " s" };
        match notes.viewport.motion() {
            Motion::Live => format!("Live · {width}"),
            Motion::Held => format!("Held until you scroll · {width}"),
            Motion::Paused => format!("Paused · {width}"),
        }
    });
    let is_folded = RwSignal::new(false);
    let fold = move |_| {
        is_folded.update(|is_folded| *is_folded = !*is_folded);
        dom::set_flag(&dom::element("body"), "data-folded", is_folded.get_untracked());
    };
    let small = |label: &'static str, sign: &'static str, action: fn()| {
        view! { <button type="button" aria-label=label title=label on:click=move |_| action()>{sign}</button> }
    };
    view! {
        <header class="inspector-head">
            <h2>"Inspector"</h2>
            <p data-motion>{status}</p>
            <div role="group" aria-label="Timeline">
                <button type="button" class="inspector-pause" on:click=|_| pause_or_resume()>
                    {move || if motion.get() == Motion::Paused { "Resume" } else { "Pause" }}
                </button>
                {small("Earlier", "‹", || pan(-STEP))} {small("Later", "›", || pan(STEP))}
                {small("Zoom out", "−", || zoom(false))} {small("Zoom in", "+", || zoom(true))}
                <button type="button" on:click=|_| save_trace()>"Save trace"</button>
            </div>
            <button type="button" class="inspector-fold" on:click=fold>
                {move || if is_folded.get() { "Show" } else { "Hide" }}
            </button>
        </header>
    }
    .into_any()
}

fn canvas(pointed_at: RwSignal<Option<String>>) -> AnyView {
    let element = NodeRef::<html::Canvas>::new();
    element.on_load(painter::attach);
    let dragged_from = StoredValue::new(None::<i32>);
    let turned = StoredValue::new(0.0);

    let on_press = move |event: PointerEvent| {
        dragged_from.set_value(Some(event.offset_x()));
        pointed_at.set(describe(&event));
    };
    let on_move = move |event: PointerEvent| match dragged_from.get_value().filter(|_| event.buttons() == 1) {
        Some(from) if (from - event.offset_x()).abs() >= SLACK => {
            dragged_from.set_value(Some(event.offset_x()));
            pan(share_at(from) - share_at(event.offset_x()));
        }
        _ => pointed_at.set(describe(&event)),
    };
    let on_leave = move |event: PointerEvent| {
        dragged_from.set_value(None);
        // A finger leaves as it lifts, and what it touched has yet to be read.
        if event.pointer_type() != "touch" {
            pointed_at.set(None);
        }
    };
    let on_wheel = move |event: WheelEvent| {
        if event.ctrl_key() {
            event.prevent_default();
            let total: f64 = turned.get_value() + event.delta_y();
            turned.set_value(if total.abs() < WHEEL_NOTCH { total } else { 0.0 });
            if total.abs() >= WHEEL_NOTCH {
                zoom_at(&event, total < 0.0);
            }
        }
    };
    view! {
        <canvas
            node_ref=element
            class="timeline"
            role="img"
            tabindex="0"
            aria-label="Timeline of the main thread. Arrow keys move and zoom it. Its figures follow as text."
            on:pointerdown=on_press
            on:pointermove=on_move
            on:pointerleave=on_leave
            on:wheel=on_wheel
            on:dblclick=|event| zoom_at(&event, true)
            on:keydown=on_key
        ></canvas>
    }
    .into_any()
}

fn on_key(event: KeyboardEvent) {
    match event.key().as_str() {
        _ if event.alt_key() || event.meta_key() => return,
        "ArrowLeft" => pan(-STEP),
        "ArrowRight" => pan(STEP),
        "ArrowUp" => zoom(true),
        "ArrowDown" => zoom(false),
        " " => pause_or_resume(),
        _ => return,
    }
    event.prevent_default();
}

fn pause_or_resume() {
    act(
        |notes, now| {
            if notes.viewport.motion() == Motion::Paused { notes.resume() } else { notes.pause(now) }
        },
    );
}

fn pan(share: f64) {
    act(|notes, now| {
        notes.pause(now);
        notes.viewport.pan(share * notes.viewport.width);
    });
}

fn zoom(closer: bool) {
    act(|notes, _| notes.viewport.zoom(closer, 0.5));
}

fn zoom_at(event: &MouseEvent, closer: bool) {
    let anchor = share_at(event.offset_x());
    act(|notes, now| {
        notes.pause(now);
        notes.viewport.zoom(closer, anchor);
    });
}

/// How far across the window a pixel lies, from 0 to 1.
fn share_at(x: i32) -> f64 {
    painter::locate(|scene, geometry| (geometry.time_at(x.into()) - scene.from) / (scene.to - scene.from))
        .unwrap_or_default()
}

fn describe(event: &PointerEvent) -> Option<String> {
    painter::locate(|scene, geometry| {
        match geometry.hit(event.offset_x().into(), event.offset_y().into())? {
            Hit::Key(key) => Some(format!("This key {}", story_of(scene.keys?.get(key)?))),
            Hit::Span(span) => Some(caption(&scene.spans[span])),
        }
    })?
}

fn story_of(key: &Key) -> String {
    let painted = key.latency.map(|latency| format!(", and was painted after {}", duration(latency)));
    format!("waited {}{}.", duration(key.delay), painted.unwrap_or_default())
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

fn save_trace() {
    let mode = settings::get().mode.name();
    let json =
        live::read(|notes| trace_file(notes.on_show(), &format!("Idlewire, {mode} ({})", notes.score.load)));
    let file = Blob::new_with_str_sequence(&Array::of1(&json.into())).unwrap_throw();
    let address = Url::create_object_url_with_blob(&file).unwrap_throw();
    let link = dom::document().create_element("a").unwrap_throw();
    dom::set_attribute(&link, "href", &address);
    dom::set_attribute(&link, "download", &format!("idlewire-{mode}-trace.json"));
    link.unchecked_into::<HtmlElement>().click();
    _ = Url::revoke_object_url(&address);
}
