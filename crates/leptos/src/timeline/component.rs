//! The timeline, and the controls that pause, zoom, move and save it.

use js_sys::Array;
use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Blob, HtmlElement, Url};

use super::player::Player;
use super::trace_file::trace_file;
use super::{Kind, Recorder, use_canvas, use_recorder};

/// The share of the window that a button or an arrow key moves it by.
const STEP: f64 = 0.25;
/// A pinch comes as many small turns of the wheel. This much is one level of zoom.
const WHEEL_NOTCH: f64 = 40.0;
/// A press that moves fewer pixels than this is no drag.
const SLACK: i32 = 4;
const LEGEND: &str = "Red frame: a long task. Small triangle: past its deadline.";

/// Shows what the main thread is doing: each slice and idle job in its lane, and how long each key and tap
/// waited.
///
/// ```
/// use idlewire_leptos::timeline::Timeline;
/// use leptos::prelude::*;
///
/// #[component]
/// fn App() -> impl IntoView {
///     view! { <main>"…"</main> <Timeline /> }
/// }
/// ```
///
/// It can be paused, zoomed, moved and saved as a trace for Chrome's performance panel. None of its own work
/// goes through the scheduler, and it stops when its owner is cleaned up.
///
/// # Server-side rendering
///
/// The server renders its controls and an empty canvas.
#[component]
pub fn Timeline(
    /// What it shows: by default, all that happens from when it is created.
    #[prop(default = use_recorder())]
    recorder: Recorder,
    /// From top to bottom.
    #[prop(default = &Kind::PAGE)]
    lanes: &'static [Kind],
    /// Controls of your own, after its buttons.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let element = NodeRef::<html::Canvas>::new();
    let player = Player::new(recorder, use_canvas(element), lanes);
    let pointed_at = RwSignal::new(None::<String>);
    let readout = move || pointed_at.get().or(player.status.get().last_key).unwrap_or(LEGEND.into());
    let small = move |label: &'static str, sign: &'static str, action: fn(Player)| {
        view! { <button type="button" aria-label=label title=label on:click=move |_| action(player)>{sign}</button> }
    };
    view! {
        <div data-timeline="" data-timeline-ignore="">
            <div class="timeline-controls">
                <span data-motion="">{move || player.status.get().motion}</span>
                <div role="group" aria-label="Timeline">
                    <button type="button" class="timeline-pause" on:click=move |_| player.pause_or_resume()>
                        {move || if player.status.read().is_paused { "Resume" } else { "Pause" }}
                    </button>
                    {small("Earlier", "‹", |player| player.pan(-STEP))}
                    {small("Later", "›", |player| player.pan(STEP))}
                    {small("Zoom out", "−", |player| player.zoom(false))}
                    {small("Zoom in", "+", |player| player.zoom(true))}
                    <button type="button" on:click=move |_| _ = save_trace(recorder)>"Save trace"</button>
                </div>
                {children.map(|children| children())}
            </div>
            <div class="timeline-chart">{canvas(player, element, pointed_at)} <p data-readout="">{readout}</p></div>
        </div>
    }
    .into_any()
}

fn canvas(player: Player, element: NodeRef<html::Canvas>, pointed_at: RwSignal<Option<String>>) -> AnyView {
    let (dragged_from, turned) = (StoredValue::new(None::<i32>), StoredValue::new(0.0));
    let on_press = move |event: PointerEvent| {
        dragged_from.set_value(Some(event.offset_x()));
        pointed_at.set(player.describe(&event));
    };
    let on_move = move |event: PointerEvent| match dragged_from.get_value().filter(|_| event.buttons() == 1) {
        Some(from) if (from - event.offset_x()).abs() >= SLACK => {
            dragged_from.set_value(Some(event.offset_x()));
            player.pan(player.share_at(from) - player.share_at(event.offset_x()));
        }
        _ => pointed_at.set(player.describe(&event)),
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
                player.zoom_at(event.offset_x(), total < 0.0);
            }
        }
    };
    let on_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.alt_key() || event.meta_key() => return,
            "ArrowLeft" => player.pan(-STEP),
            "ArrowRight" => player.pan(STEP),
            "ArrowUp" => player.zoom(true),
            "ArrowDown" => player.zoom(false),
            " " => player.pause_or_resume(),
            _ => return,
        }
        event.prevent_default();
    };
    view! {
        <canvas
            node_ref=element
            role="img"
            tabindex="0"
            aria-label="Timeline of the main thread. Arrow keys move and zoom it."
            on:pointerdown=on_press
            on:pointermove=on_move
            on:pointerleave=on_leave
            on:wheel=on_wheel
            on:dblclick=move |event| player.zoom_at(event.offset_x(), true)
            on:keydown=on_key
        ></canvas>
    }
    .into_any()
}

fn save_trace(recorder: Recorder) -> Result<(), JsValue> {
    // The title may hold what was typed, as may the address.
    let json = recorder.with(|state| trace_file(state.on_show(), &window().origin())).unwrap_or_default();
    let address = Url::create_object_url_with_blob(&Blob::new_with_str_sequence(&Array::of1(&json.into()))?)?;
    let link = document().create_element("a")?;
    link.set_attribute("href", &address)?;
    link.set_attribute("download", "timeline-trace.json")?;
    link.unchecked_into::<HtmlElement>().click();
    Url::revoke_object_url(&address)
}
