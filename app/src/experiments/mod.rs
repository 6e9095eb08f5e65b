//! The inspector's experiments. Each changes the conditions that the real page runs under, and nothing else.

mod busy_load;
mod catalogue;
mod faults;
mod loads;
mod setup;
mod typing;

use std::time::Duration;

use gloo_events::EventListener;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::busy_load::BusyLoad;
pub use self::catalogue::{EXPERIMENTS, Experiment, SLICES, Trial, Variant};
use self::loads::{Animation, Banner};
pub use self::setup::Setup;
pub use self::typing::{Delays, Typing, compare};
use crate::settings::{self, INDEX_DEADLINE, SYNTHETIC_COST_MS, Settings, use_settings};

/// A slice that no search outlasts.
const UNSLICED_MS: f64 = 3_600_000.0;

/// The parameters `experiment` and `with`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Requested {
    pub name: String,
    pub variant: Option<String>,
}

impl Requested {
    /// The size of the sample edition that it runs on, if it needs one.
    pub fn stories(&self) -> Option<usize> {
        Setup::parse(&self.name, None)
            .ok()
            .filter(|setup| setup.trial() == Trial::BuildIndex)
            .map(|_| 100_000)
    }

    pub fn of(query: &str) -> Option<Self> {
        let value = |wanted| form_urlencoded::parse(query.as_bytes()).find(|(name, _)| name == wanted);
        Some(Self {
            name: value("experiment")?.1.into(),
            variant: value("with").map(|(_, value)| value.into()),
        })
    }
}

/// The experiment that a page runs, in context.
#[derive(Clone, Copy)]
pub struct Running {
    /// Setting another variant switches to it.
    pub setup: RwSignal<Setup>,
    pub busy_load: BusyLoad,
}

/// Why the address started no experiment, in context.
#[derive(Clone)]
pub struct Refused(pub String);

/// Puts the islands inside it under an experiment's conditions. It hydrates before them, and so before the
/// scheduler's first use, when that looks for the browser's APIs.
#[component]
pub fn Conditions(requested: Requested, children: Children) -> impl IntoView {
    let settings = use_settings();
    let setup = match Setup::parse(&requested.name, requested.variant.as_deref()) {
        Ok(setup) => setup.in_mode(settings.read_untracked().page.mode),
        Err(refusal) => {
            provide_context(Refused(refusal));
            return children();
        }
    };
    let running =
        Running { setup: RwSignal::new(setup), busy_load: BusyLoad::new(setup.trial() == Trial::BusyLoad) };
    provide_context(running);
    if cfg!(feature = "hydrate") {
        start(running, settings);
    }
    let is_with = move |name| Signal::derive(move || running.setup.read().is_with(name));
    let load = match setup.trial() {
        Trial::NoIdleTime => Some(view! { <Animation is_on=is_with("running") /> }.into_any()),
        Trial::RunawayBanner => Some(view! { <Banner is_demoted=is_with("demoted") /> }.into_any()),
        _ => None,
    };
    view! { <div data-awaits=move || running.busy_load.awaited()>{children()}</div> {load} }.into_any()
}

fn start(Running { setup, busy_load }: Running, settings: RwSignal<Settings>) {
    let first = setup.get_untracked();
    settings::experiment(settings, |settings| {
        settings.page.eager_archive = true;
        match first.trial() {
            Trial::BuildIndex => settings.holds_index = true,
            Trial::SlowSearch => settings.synthetic_cost_ms = SYNTHETIC_COST_MS,
            Trial::RunawayBanner => {
                settings.index_deadline = first.is_with("deadline").then_some(INDEX_DEADLINE)
            }
            Trial::SaveData => settings.page.save_data = true,
            _ => {}
        }
    });
    match first.trial() {
        Trial::SlowSearch => {
            let slice = move || Duration::from_millis(setup.get().slice().unwrap_or(UNSLICED_MS) as u64);
            Effect::new(move || settings.write().search_slice = slice());
        }
        Trial::BuildIndex => {
            let release =
                move |_: &_| settings.maybe_update(|settings| std::mem::take(&mut settings.holds_index));
            StoredValue::new_local(EventListener::new(&window(), "input", release));
        }
        Trial::BusyLoad => busy_load.start_with_page(),
        Trial::OlderBrowser => faults::remove_scheduling_apis(),
        Trial::Unreachable => faults::intercept_batches(Signal::derive(move || setup.read().is_with("cut"))),
        _ => {}
    }
}
