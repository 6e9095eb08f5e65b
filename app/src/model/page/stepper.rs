//! Stepping through a run: the controls, the reason for each choice, and the queues.

use leptos::prelude::*;

use super::state::State;
use crate::model::explain::{Entry, Queue};

#[component]
pub fn Transport(state: State) -> impl IntoView {
    let step = state.step;
    let position = move || match step.get() {
        0 => format!("All {} steps", state.steps()),
        step => format!("Step {step} of {}", state.steps()),
    };
    // A disabled button would drop the focus at either end.
    view! {
        <div class="model-transport">
            <button
                type="button"
                aria-disabled=move || (step.get() == 0).to_string()
                on:click=move |_| state.go_to(step.get().saturating_sub(1))
            >
                "Back"
            </button>
            <button
                type="button"
                class="primary"
                aria-disabled=move || (step.get() == state.steps()).to_string()
                on:click=move |_| state.go_to(step.get() + 1)
            >
                "Next step"
            </button>
            <input
                type="range"
                aria-label="Step"
                aria-valuetext=position
                min="0"
                max=move || state.steps()
                value=step.get_untracked()
                prop:value=move || step.get().to_string()
                on:input=move |event| state.go_to(event_target_value(&event).parse().unwrap_or(0))
            />
            <span>{position}</span>
        </div>
    }
    .into_any()
}

#[component]
pub fn Explanation(state: State) -> impl IntoView {
    let headline =
        move || state.with_step(|run, step| run.headline(step)).unwrap_or("Before the first step".into());
    let reason = move || {
        state.with_step(|run, step| run.reason(step)).unwrap_or(
            "At each step the loop looks down these queues for work that is ready. \
             Step forward, or pick a bar, to see why it ran."
                .into(),
        )
    };
    let queues = move || {
        let run = state.run.read();
        let step = state.step.get();
        let queues = run.steps.get(step.saturating_sub(1)).map(|step| run.queues(step)).unwrap_or_default();
        queues.into_iter().map(|queue| row(queue, step > 0)).collect_view()
    };
    view! {
        <section class="model-step">
            <div class="model-reason" role="status">
                <h3>{headline}</h3>
                <p>{reason}</p>
            </div>
            <table class="model-queues" aria-label="Queues">
                <tbody>{queues}</tbody>
            </table>
        </section>
    }
    .into_any()
}

fn row(queue: Queue, shows_choice: bool) -> impl IntoView {
    let entry = move |Entry { text, kind, chosen }| {
        let chosen = (chosen && shows_choice).then_some("true");
        view! { <li data-lane=kind.name() aria-current=chosen>{text}</li> }
    };
    view! {
        <tr>
            <th scope="row">{queue.name}</th>
            <td><ul>{queue.entries.into_iter().map(entry).collect_view()}</ul></td>
        </tr>
    }
}
