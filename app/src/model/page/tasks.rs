//! The editor of a scenario's tasks and idle jobs.

use idlewire_scheduler::Priority;
use leptos::html;
use leptos::prelude::*;

use super::fields::{ChoiceField, TimeField};
use super::state::State;
use crate::model::scenario::{LONGEST_NAME, MOST_TASKS};
use crate::model::{Class, OnKey, Work};

const NEW_COST: f64 = 30.0;
const NEW_CHANGE_AT: f64 = 50.0;
const UNCHANGED: &str = "no change";

#[component]
pub fn Tasks(state: State) -> impl IntoView {
    let count = Memo::new(move |_| state.draft.read().work.len());
    let add_button = NodeRef::<html::Button>::new();
    let add = move |_| {
        state.edit(|scenario| {
            let mut names = (1..=MOST_TASKS).map(|number| format!("task-{number}"));
            let name = names.find(|name| scenario.work.iter().all(|work| work.name != *name));
            scenario
                .work
                .extend(name.map(|name| Work::new(name, Class::Task(Priority::UserVisible), NEW_COST)));
        });
    };
    view! {
        <section class="model-tasks">
            <div class="model-heading">
                <h3>"Tasks"</h3>
                <button type="button" node_ref=add_button disabled=move || count.get() == MOST_TASKS on:click=add>
                    "Add a task"
                </button>
            </div>
            <For each=move || 0..count.get() key=|place| *place children=move |place| row(state, place, add_button) />
            <p class="model-hint">
                "Times are in ms. A deadline counts from queueing, and is an idle job's timeout. A small \
                 triangle over a bar marks overdue work."
            </p>
        </section>
    }
    .into_any()
}

fn row(state: State, place: usize, add_button: NodeRef<html::Button>) -> AnyView {
    // A row outlives its task for a moment when the task is removed.
    let gone = || Work::new("", Class::ALL[0], 0.0);
    let work = Memo::new(move |_| state.draft.read().work.get(place).cloned().unwrap_or_else(gone));
    let edit = move |change: &dyn Fn(&mut Work)| {
        state.edit(|scenario| scenario.work.get_mut(place).map_or((), change))
    };
    let idle = Signal::derive(move || work.read().class.is_idle());
    let name = Memo::new(move |_| work.read().name.clone());

    let set_class = move |class: usize| {
        edit(&|work| {
            work.class = Class::ALL[class];
            if work.class.is_idle() {
                (work.until, work.change, work.on_key) = (None, None, OnKey::Nothing);
            }
        });
    };
    let set_change = move |choice: usize| {
        edit(&|work| {
            let at = work.change.map_or(NEW_CHANGE_AT, |change| change.0);
            work.change = choice.checked_sub(1).map(|priority| (at, Priority::ALL[priority]));
        });
    };
    let set_change_time = move |time: Option<f64>| {
        edit(&|work| work.change = time.zip(work.change.map(|change| change.1)));
    };
    let remove = move |_| {
        state.edit(|scenario| _ = scenario.work.remove(place));
        _ = add_button.get().map(|button| button.focus());
    };
    view! {
        <div class="model-task" role="group" aria-label=move || name.get() data-lane=move || work.read().class.name()>
            <label>
                "Name"
                <input
                    type="text"
                    maxlength=LONGEST_NAME
                    spellcheck="false"
                    value=move || name.get()
                    prop:value=move || name.get()
                    on:change=move |event| edit(&|work| work.name = event_target_value(&event))
                />
            </label>
            <ChoiceField
                label="Priority"
                options=Class::ALL.map(Class::name).to_vec()
                value=Signal::derive(move || work.read().class.name())
                set=set_class
            />
            <TimeField
                label="Cost"
                value=Signal::derive(move || Some(work.read().cost))
                set={move |time: Option<f64>| edit(&|work| work.cost = time.unwrap_or_default())}
            />
            <TimeField
                label="Queued at"
                value=Signal::derive(move || Some(work.read().at))
                set={move |time: Option<f64>| edit(&|work| work.at = time.unwrap_or_default())}
            />
            <TimeField
                label="Deadline"
                placeholder="–"
                value=Signal::derive(move || work.read().deadline)
                set={move |time: Option<f64>| edit(&|work| work.deadline = time)}
            />
            <TimeField
                label="Repeat until"
                placeholder="–"
                disabled=idle
                value=Signal::derive(move || work.read().until)
                set={move |time: Option<f64>| edit(&|work| work.until = time)}
            />
            <ChoiceField
                label="Change to"
                options=[&[UNCHANGED][..], &Priority::ALL.map(Priority::name)[..]].concat()
                disabled=idle
                value=Signal::derive(move || work.read().change.map_or(UNCHANGED, |change| change.1.name()))
                set=set_change
            />
            <TimeField
                label="Change at"
                placeholder="–"
                disabled=Signal::derive(move || work.read().change.is_none())
                value=Signal::derive(move || work.read().change.map(|change| change.0))
                set=set_change_time
            />
            <ChoiceField
                label="On a key"
                options=OnKey::ALL.map(OnKey::name).to_vec()
                disabled=idle
                value=Signal::derive(move || work.read().on_key.name())
                set=move |action: usize| edit(&|work| work.on_key = OnKey::ALL[action])
            />
            <button
                type="button"
                aria-label=move || format!("Remove {}", name.get())
                disabled=move || state.draft.read().work.len() == 1
                on:click=remove
            >
                "Remove"
            </button>
        </div>
    }
    .into_any()
}
