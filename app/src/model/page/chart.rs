//! The figures of a run, and its timeline, on which keys can be dragged and steps picked.

use leptos::ev::PointerEvent;
use leptos::html;
use leptos::prelude::*;

use super::state::State;
use crate::model::{Figures, Run};
use idlewire_leptos::timeline::{Geometry, Hit, Kind, LONG_TASK, Scene, ms};

const LANES: [Kind; 6] =
    [Kind::Input, Kind::Render, Kind::UserBlocking, Kind::UserVisible, Kind::Background, Kind::Idle];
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

fn scene(run: &Run, drag: Option<Drag>) -> Scene<'_> {
    let to = drag.map_or(run.end() * HEADROOM, |drag| drag.to);
    let keys = (!run.keys.is_empty()).then_some(&run.keys[..]);
    Scene { lanes: &LANES, spans: &run.spans, keys, from: 0.0, to, playhead: None }
}

#[component]
pub fn Chart(state: State) -> impl IntoView {
    let canvas = NodeRef::<html::Canvas>::new();
    let drag = RwSignal::new(None::<Drag>);
    let hover = RwSignal::new(None::<Hit>);
    #[cfg(feature = "hydrate")]
    paint(state, canvas, drag);

    let locate = move |event: &PointerEvent| {
        let (canvas, run) = (canvas.get_untracked()?, state.run.read_untracked());
        let (width, height) = (canvas.client_width().into(), canvas.client_height().into());
        let geometry = Geometry::new(scene(&run, drag.get_untracked()), width, height);
        let (x, y) = (event.offset_x().into(), event.offset_y().into());
        Some((geometry.time_at(x), geometry.hit(x, y)))
    };
    let press = move |event: PointerEvent| match locate(&event)
        .and_then(|(_, hit)| hit.filter(|_| event.button() == 0))
    {
        Some(Hit::Key(key)) => {
            drag.set(Some(Drag { key, to: scene(&state.run.read_untracked(), None).to }));
            _ = canvas.get_untracked().map(|canvas| canvas.set_pointer_capture(event.pointer_id()));
        }
        Some(Hit::Span(span)) => state.go_to(
            state
                .run
                .with_untracked(|run| run.steps.partition_point(|step| step.start <= run.spans[span].start)),
        ),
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
            node_ref=canvas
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

#[cfg(feature = "hydrate")]
fn paint(state: State, element: NodeRef<html::Canvas>, drag: RwSignal<Option<Drag>>) {
    use idlewire_leptos::timeline::Canvas;

    let changed = Trigger::new();
    Effect::new(move |canvas: Option<Option<Canvas>>| {
        changed.track();
        let mut canvas =
            canvas.flatten().or_else(|| Canvas::new(element.get()?, move || changed.notify()))?;
        let playhead = state.with_step(|_, step| step.end);
        canvas.draw(Scene { playhead, ..scene(&state.run.read(), drag.get()) });
        Some(canvas)
    });
}
