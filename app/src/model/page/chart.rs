//! The figures of a run, and its timeline, on which keys can be dragged and steps picked.

use leptos::ev::PointerEvent;
use leptos::html;
use leptos::prelude::*;

use super::state::State;
use crate::model::{Figures, Run};
use idlewire_leptos::timeline::{Hit, Kind, LONG_TASK, Scene, ms, use_canvas};

/// Leaves room for the last key's caption, and to drag a key past the end.
const HEADROOM: f64 = 1.1;

#[component]
pub fn FigureRow(state: State) -> impl IntoView {
    let now = Memo::new(move |_| state.run.read().figures());
    let original = state.preset.and_then(|preset| Some(preset.scenario().run().ok()?.figures()));
    let figure =
        move |name: &'static str, unit: &'static str, limit: f64, read: fn(Figures) -> Option<f64>| {
            let text = move |figures| read(figures).map_or("–".into(), |value| ms(value) + unit);
            let was = move || {
                original.filter(|was| read(*was) != read(now.get())).map(|was| format!("was {}", text(was)))
            };
            view! {
                <div class:bad=move || read(now.get()).is_some_and(|value| value > limit)>
                    <dt>{name}</dt>
                    <dd><strong>{move || text(now.get())}</strong> <small>{was}</small></dd>
                </div>
            }
        };
    view! {
        <dl class="model-figures">
            {figure("Worst input delay", " ms", LONG_TASK, |figures| figures.worst_delay)}
            {figure("Worst latency", " ms", f64::MAX, |figures| figures.worst_latency)}
            {figure("Long tasks", "", 0.0, |figures| Some(figures.long_tasks as f64))}
            {figure("Frames", "", f64::MAX, |figures| Some(figures.frames as f64))}
            {figure("Work ends at", " ms", f64::MAX, |figures| figures.work_ends)}
        </dl>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct Drag {
    key: usize,
    /// The end of the axis, which holds still under the pointer.
    to: f64,
}

fn with_scene<T>(run: &Run, drag: Option<Drag>, read: impl FnOnce(Scene) -> T) -> T {
    let to = drag.map_or(run.end() * HEADROOM, |drag| drag.to);
    let keys = (!run.keys.is_empty()).then_some(&run.keys[..]);
    let lanes: Vec<_> =
        Kind::PAGE.into_iter().chain((!run.yields.is_empty()).then_some(Kind::Yield)).collect();
    read(Scene {
        lanes: &lanes,
        spans: &[&run.spans[..], &run.yields].concat(),
        keys,
        from: 0.0,
        to,
        playhead: None,
    })
}

#[component]
pub fn Chart(state: State) -> impl IntoView {
    let element = NodeRef::<html::Canvas>::new();
    let canvas = use_canvas(element);
    let drag = RwSignal::new(None::<Drag>);
    let hover = RwSignal::new(None::<Hit>);
    Effect::new(move || {
        let playhead = state.with_step(|_, step| step.end);
        with_scene(&state.run.read(), drag.get(), |scene| canvas.draw(Scene { playhead, ..scene }));
    });

    let locate = move |event: &PointerEvent| {
        with_scene(&state.run.read_untracked(), drag.get_untracked(), |scene| {
            Some((canvas.time_at(scene, event.offset_x())?, canvas.hit(scene, event)))
        })
    };
    let press = move |event: PointerEvent| match locate(&event)
        .and_then(|(_, hit)| hit.filter(|_| event.button() == 0))
    {
        Some(Hit::Key(key)) => {
            drag.set(Some(Drag { key, to: state.run.read_untracked().end() * HEADROOM }));
            _ = element.get_untracked().map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        }
        Some(Hit::Span(span)) => {
            let run = state.run.get_untracked();
            let start = with_scene(&run, None, |scene| scene.spans[span].start);
            state.go_to(run.steps.partition_point(|step| step.start <= start));
        }
        None => {}
    };
    let follow = move |event: PointerEvent| match (locate(&event), drag.get_untracked()) {
        (Some((time, _)), Some(Drag { key, .. })) => {
            state.edit(|scenario| scenario.keys.get_mut(key).map_or((), |at| *at = time.round()));
        }
        (place, _) => hover.set(place.and_then(|(_, hit)| hit)),
    };
    let description = move || {
        let run = state.run.read();
        format!("Timeline of {} ms. The steps below tell it in words.", ms(run.end()))
    };
    view! {
        <canvas
            node_ref=element
            class="timeline"
            class:over-key=move || matches!(hover.get(), Some(Hit::Key(_)))
            class:over-span=move || matches!(hover.get(), Some(Hit::Span(_)))
            role="img"
            aria-label=description
            on:pointerdown=press
            on:pointermove=follow
            on:pointerup=move |_| drag.set(None)
            on:pointercancel=move |_| drag.set(None)
        ></canvas>
    }
    .into_any()
}
