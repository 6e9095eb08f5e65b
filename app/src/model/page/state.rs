//! What the parts of the page share.

use leptos::prelude::*;

use crate::model::run::Step;
use crate::model::{Link, Preset, Refusal, Run, Scenario};

#[derive(Clone, Copy)]
pub struct State {
    pub preset: Option<&'static Preset>,
    /// What the fields say, even if it is refused.
    pub draft: RwSignal<Scenario>,
    pub refusal: RwSignal<Option<Refusal>>,
    /// The last draft that could be run.
    pub run: RwSignal<Run>,
    pub edited: Memo<bool>,
    /// From 1. At 0 the whole run is on show.
    pub step: RwSignal<usize>,
}

impl State {
    pub fn new(Link { preset, scenario, step }: Link) -> Result<Self, Refusal> {
        let run = scenario.run()?;
        let (draft, original) = (RwSignal::new(scenario), preset.map(Preset::scenario));
        Ok(Self {
            preset,
            draft,
            refusal: RwSignal::new(None),
            edited: Memo::new(move |_| original.as_ref().is_some_and(|original| *original != *draft.read())),
            step: RwSignal::new(step.min(run.steps.len())),
            run: RwSignal::new(run),
        })
    }

    pub fn edit(self, change: impl FnOnce(&mut Scenario)) {
        self.draft.update(change);
        let outcome = self.draft.with_untracked(Scenario::run);
        self.refusal.set(outcome.map(|run| self.run.set(run)).err());
        self.go_to(self.step.get_untracked());
    }

    pub fn steps(self) -> usize {
        self.run.read().steps.len()
    }

    pub fn go_to(self, step: usize) {
        self.step.set(step.min(self.run.read_untracked().steps.len()));
    }

    /// Reads the step on show, if there is one.
    pub(super) fn with_step<T>(self, read: impl FnOnce(&Run, &Step) -> T) -> Option<T> {
        let run = self.run.read();
        Some(read(&run, run.steps.get(self.step.get().checked_sub(1)?)?))
    }

    #[cfg(feature = "hydrate")]
    pub fn keep_in_url(self) {
        // Browsers limit how often the address may change, and a drag would pass that.
        let mut replace = debounce(std::time::Duration::from_millis(150), |url: String| {
            if let Ok(history) = window().history() {
                _ = history.replace_state_with_url(&wasm_bindgen::JsValue::NULL, "", Some(&url));
            }
        });
        Effect::new(move |before: Option<()>| {
            let link = Link {
                preset: self.preset,
                scenario: self.run.read().scenario.clone(),
                step: self.step.get(),
            };
            if before.is_some() {
                replace(format!("?{link}"));
            }
        });
    }
}
