//! The `/model` page: a list of scenarios beside one island.

mod chart;
mod fields;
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
use super::{Link, PRESETS, Preset, Refusal};

/// The page's `<main>`, for a link whose scenario runs, or for the reason that it does not.
#[component]
pub fn ModelPage(link: Result<Link, Refusal>) -> impl IntoView {
    let current = link.as_ref().ok().and_then(|link| link.preset);
    let content = match link {
        Ok(link) => view! { <Model query=link.to_string() /> }.into_any(),
        Err(refusal) => view! {
            <h2 class="model-title">"This scenario cannot be run"</h2>
            <p class="model-refusal" role="alert">{refusal.to_string()}</p>
        }
        .into_any(),
    };
    view! {
        <main class="model">
            <div class="model-side">
                <h1>"Scheduler model"</h1>
                <p>"The real scheduler, on a clock that you can stop."</p>
                <nav aria-label="Scenarios">
                    {PRESETS.chunk_by(|a, b| a.group == b.group).map(|group| links(group, current)).collect_view()}
                </nav>
            </div>
            <div class="model-content">{content}</div>
        </main>
    }
}

fn links(group: &'static [Preset], current: Option<&'static Preset>) -> impl IntoView {
    let link = move |preset: &'static Preset| {
        let current = (current == Some(preset)).then_some("true");
        view! { <li><a href=address(preset) aria-current=current>{preset.title}</a></li> }
    };
    view! {
        <div>
            <h2>{group[0].group}</h2>
            <ul>{group.iter().map(link).collect_view()}</ul>
        </div>
    }
}

fn address(preset: &Preset) -> String {
    format!("/model?scenario={}", preset.name)
}

#[island]
fn Model(query: String) -> impl IntoView {
    let state = Link::parse(&query).and_then(State::new).expect("the server has run this scenario");
    #[cfg(target_arch = "wasm32")]
    state.keep_in_url();
    // Hydration would undo an edit made before it.
    let asleep = RwSignal::new(true);
    Effect::new(move || asleep.set(false));

    let reset = move || {
        let preset = state.preset.filter(|_| state.edited.get())?;
        Some(view! { <a href=address(preset)>"Undo your changes"</a> })
    };
    let refusal =
        move || state.refusal.get().map(|cause| view! { <p class="model-refusal">{cause.to_string()}</p> });
    view! {
        <div class="model-heading">
            <h2 class="model-title">{state.preset.map_or("Your scenario", |preset| preset.title)}</h2>
            {reset}
        </div>
        <p class="model-lesson">
            {state.preset.map_or("The address of this page holds the whole scenario.", |preset| preset.lesson)}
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
