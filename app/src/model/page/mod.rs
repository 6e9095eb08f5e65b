//! The `/model` page: a list of scenarios beside one island.

mod chart;
mod fields;
#[cfg(feature = "ssr")]
pub mod frame;
mod settings;
mod state;
mod stepper;
mod tasks;

use leptos::prelude::*;

use self::chart::{Chart, FigureRow};
use self::settings::{Keys, Settings};
use self::state::State;
use self::stepper::{Explanation, Transport};
use self::tasks::Tasks;
use super::{Link, Preset};

fn address(preset: &Preset) -> String {
    format!("/model?scenario={}", preset.name)
}

#[component]
pub fn Model(query: String) -> impl IntoView {
    let state = Link::parse(&query).and_then(State::new).expect("the server has run this scenario");
    #[cfg(feature = "hydrate")]
    state.keep_in_url();
    // Hydration would undo an edit made before it.
    let asleep = RwSignal::new(true);
    Effect::new(move || asleep.set(false));

    let unedited = move || state.preset.filter(|_| !state.edited.get());
    let reset = move || {
        let preset = state.preset.filter(|_| state.edited.get())?;
        Some(view! { <a href=address(preset)>"Undo your changes"</a> })
    };
    let refusal =
        move || state.refusal.get().map(|cause| view! { <p class="model-refusal">{cause.to_string()}</p> });
    view! {
        <div class="model-heading">
            <h2 class="model-title">{move || unedited().map_or("Your scenario", |preset| preset.title)}</h2>
            {reset}
        </div>
        <p class="model-lesson">
            {move || unedited().map_or("The address of this page holds the whole scenario.", |preset| preset.lesson)}
        </p>
        <noscript><p>"Drawing, stepping and editing need JavaScript."</p></noscript>
        <FigureRow state />
        <Chart state />
        <fieldset class="model-controls" aria-label="Controls" disabled=move || asleep.get()>
            <Transport state />
            <div class="model-panels">
                <Explanation state />
                <div>
                    <Settings state />
                    <Keys state />
                </div>
            </div>
            <Tasks state />
        </fieldset>
        <div class="model-alert" role="alert">{refusal}</div>
    }
}
