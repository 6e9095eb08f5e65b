//! The list of experiments, and the card of the one that is running.

use idlewire_app::mode::Mode;
use idlewire_app::settings;
use leptos::ev::MouseEvent;
use leptos::prelude::*;

use super::outcome::outcome;
use super::{act, reading};
use crate::experiments::live::{self as running, STAGE_CLASS};
use crate::experiments::{EXPERIMENTS, Experiment, Setup, Trial, Variant};
use crate::inspector::live::scores;

pub fn experiments() -> AnyView {
    let (mode, setup) = (settings::get().mode, running::setup());
    let link = move |experiment: &'static Experiment| {
        let is_current = setup.is_some_and(|setup| setup.trial() == experiment.trial);
        let address = Setup::new(experiment).address(mode);
        view! { <a href=address aria-current=is_current.then_some("true")>{experiment.title}</a> }
    };
    view! {
        <section class="inspector-experiments" aria-label="Experiments">
            <nav aria-label="Experiments">
                <a href=format!("/?inspect=1&mode={}", mode.name()) aria-current=setup.is_none().then_some("true")>
                    "Start here"
                </a>
                {EXPERIMENTS.iter().map(link).collect_view()}
            </nav>
            <div class="inspector-card">{setup.map_or_else(introduction, |setup| card(setup.experiment))}</div>
        </section>
    }
    .into_any()
}

fn introduction() -> AnyView {
    let step = |mode: Mode, label: &'static str| {
        let is_current = reading(move |_| settings::get().mode == mode && settings::get().filter_cost_ms > 0);
        let address = format!("/?inspect=1&mode={}&slow=1", mode.name());
        view! { <a href=address aria-current=move || is_current.get().then_some("true")>{label}</a> }
    };
    view! {
        {running::refusal().map(|refusal| view! { <p class="bad" role="alert">{refusal}</p> })}
        <p>
            <b>"Type a word quickly in the search box, once in each mode. "</b>
            "Naive filters inside the key's handler, so the next key waits behind a long task. "
            "Scheduled does the same work in 5 ms slices, and keys slip in between them."
        </p>
        <div class="inspector-choices">{step(Mode::Naive, "1. Naive")} {step(Mode::Scheduled, "2. Scheduled")}</div>
        <p class="inspector-load"><b>"Synthetic"</b> "Both add 240 ms to each search, as on a slow phone."</p>
    }
    .into_any()
}

fn card(experiment: &'static Experiment) -> AnyView {
    let choices = match experiment.trial {
        Trial::BusyLoad => [(Mode::Naive, "All at once (naive)"), (Mode::Scheduled, "Ranked (scheduled)")]
            .map(|(mode, label)| {
                let current = (mode == settings::get().mode).then_some("true");
                view! { <a href=Setup::new(experiment).address(mode) aria-current=current>{label}</a> }
            })
            .into_any(),
        _ => experiment.variants.iter().map(|variant| choice(experiment, variant)).collect_view().into_any(),
    };
    let look_for = experiment.in_naive_mode.filter(|_| settings::is_naive()).unwrap_or(experiment.look_for);
    view! {
        <p>{look_for}</p>
        <div class="inspector-trial" data-experiment=experiment.name>
            <div class="inspector-choices">{choices}</div>
            {outcome(experiment.trial)}
        </div>
        <p class="inspector-load"><b>"Synthetic"</b> {experiment.synthetic}</p>
    }
    .into_any()
}

/// A link, so that each variant has an address. It is followed without a reload where that can be done.
fn choice(experiment: &'static Experiment, variant: &'static Variant) -> AnyView {
    let setup = Setup { experiment, variant: Some(variant) };
    let is_current = reading(move |_| running::setup() == Some(setup));
    let switch = move |event: MouseEvent| {
        let wants_new_tab = event.ctrl_key() || event.meta_key() || event.shift_key();
        if !wants_new_tab && running::switch_to(setup) {
            event.prevent_default();
            scores::follow_load();
            act(|notes, _| notes.viewport.release());
        }
    };
    let address = setup.address(settings::get().mode);
    view! { <a href=address aria-current=move || is_current.get().then_some("true") on:click=switch>{variant.label}</a> }
        .into_any()
}

/// What the synthetic load looks like on the page.
pub fn stage() -> Option<AnyView> {
    let label = match running::setup()?.trial() {
        Trial::NoIdleTime => "Synthetic load: a heavy animation",
        Trial::RunawayBanner => "Synthetic load: SALE! Offer ends soon!",
        _ => return None,
    };
    Some(view! { <p class=STAGE_CLASS>{label} <i></i></p> }.into_any())
}
