//! What to try, and the list of experiments.

use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::outcome::Outcome;
use crate::address;
use crate::experiments::{EXPERIMENTS, Experiment, Refused, Running, Setup, Trial, Variant};
use crate::mode::Mode;
use crate::settings::use_settings;

#[component]
pub fn Experiments() -> impl IntoView {
    let mode = use_settings().read_untracked().page.mode;
    let current = use_context::<Running>().map(|running| running.setup.read_untracked().trial());
    let link = move |experiment: &'static Experiment| {
        let is_current = (current == Some(experiment.trial)).then_some("true");
        view! { <a href=Setup::new(experiment).address(mode) aria-current=is_current>{experiment.title}</a> }
    };
    view! {
        <nav class="inspector-experiments" aria-label="Experiments">
            <a href=without_experiment(mode) aria-current=current.is_none().then_some("true")>
                "None"
            </a>
            {EXPERIMENTS.iter().map(link).collect_view()}
        </nav>
    }
    .into_any()
}

#[component]
pub fn Instructions() -> impl IntoView {
    let content = match use_context::<Running>() {
        Some(running) => view! { <ExperimentCard running /> }.into_any(),
        None => view! { <Introduction /> }.into_any(),
    };
    view! { <section class="inspector-card" aria-label="What to try">{content}</section> }
}

#[component]
fn Introduction() -> impl IntoView {
    let refusal = use_context::<Refused>();
    view! {
        {refusal.map(|Refused(refusal)| view! { <p class="bad" role="alert">{refusal}</p> })}
        <div><h3>"Start here"</h3> "Scroll a few screens and tap a headline, once in each mode, and compare below."</div>
        <div class="inspector-choices">{mode_choices(&[(Mode::Naive, "1. Naive"), (Mode::Scheduled, "2. Scheduled")])}</div>
    }
}

fn mode_choices(choices: &[(Mode, &'static str)]) -> AnyView {
    let current = use_settings().read_untracked().page.mode;
    let link = |(mode, label)| view! { <a href=address_in(mode) aria-current=(mode == current).then_some("true")>{label}</a> };
    choices.iter().copied().map(link).collect_view().into_any()
}

/// Starts afresh under the same load.
pub fn address_in(mode: Mode) -> Signal<String> {
    let (settings, running) = (use_settings(), use_context::<Running>());
    Signal::derive(move || {
        let setup = running.map(|running| running.setup.get());
        let address = setup.map_or_else(|| without_experiment(mode), |setup| setup.address(mode));
        address + if settings.read().synthetic_cost_ms > 0 { "&slow=1" } else { "" }
    })
}

#[component]
fn ExperimentCard(running: Running) -> impl IntoView {
    let (experiment, settings) = (running.setup.read_untracked().experiment, use_settings());
    let choices = match experiment.trial {
        Trial::BuildIndex => mode_choices(&Mode::ALL.map(|mode| (mode, mode.label()))),
        Trial::BusyLoad => {
            mode_choices(&[(Mode::Naive, "All at once (naive)"), (Mode::Scheduled, "Ranked (scheduled)")])
        }
        _ => experiment.variants.iter().map(|variant| choice(running, variant)).collect_view().into_any(),
    };
    let look_for = experiment.in_naive_mode.filter(|_| settings.read_untracked().is_naive());
    let synthetic = move || match experiment.trial {
        Trial::SlowSearch if settings.read().synthetic_cost_ms == 0 => "Nothing: the bar's switch is off.",
        _ => experiment.synthetic,
    };
    view! {
        <div><h3>{experiment.title}</h3> {look_for.unwrap_or(experiment.look_for)}</div>
        <div class="inspector-trial" data-experiment=experiment.name>
            <div class="inspector-choices">{choices}</div>
            <Outcome running />
        </div>
        <p class="inspector-load"><b>"Synthetic"</b> {synthetic}</p>
    }
}

/// A link, so that each variant has an address. It is followed without a reload where that can be done.
fn choice(running: Running, variant: &'static Variant) -> AnyView {
    let setup = Setup { variant: Some(variant), ..running.setup.get_untracked() };
    let mode = use_settings().read_untracked().page.mode;
    let is_possible = setup.in_mode(mode) == setup;
    let switch = move |event: MouseEvent| {
        if address::is_plain(&event) && is_possible && setup.needs_no_reload() {
            event.prevent_default();
            running.setup.set(setup);
            address::keep("with", variant.name);
        }
    };
    let href = setup.address(if is_possible { mode } else { Mode::Scheduled });
    let is_current = move || (running.setup.get() == setup).then_some("true");
    view! { <a href=href aria-current=is_current on:click=switch>{variant.label}</a> }.into_any()
}

fn without_experiment(mode: Mode) -> String {
    format!("/?inspect=1&mode={}", mode.name())
}
