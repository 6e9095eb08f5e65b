//! The settings that apply to every task, and the key presses.

use leptos::html;
use leptos::prelude::*;

use super::fields::{ChoiceField, TimeField};
use super::state::State;
use crate::model::link::{RESUMES, resume_name};
use crate::model::scenario::{MOST_KEYS, on_clock};
use idlewire_leptos::timeline::{Key, ms};

/// The slider's stops. The one after the last is no slicing at all.
const SLICES: [f64; 12] = [1.0, 2.0, 5.0, 8.0, 10.0, 16.0, 20.0, 30.0, 40.0, 60.0, 80.0, 120.0];
const NEW_KEY_GAP: f64 = 30.0;

#[component]
pub fn Settings(state: State) -> impl IntoView {
    let draft = state.draft;
    let stop =
        move || draft.read().slice.map_or(SLICES.len(), |slice| SLICES.partition_point(|stop| *stop < slice));
    let slide = move |event| {
        let slice = event_target_value(&event).parse().ok().and_then(|stop: usize| SLICES.get(stop).copied());
        state.edit(|scenario| scenario.slice = slice);
    };
    view! {
        <section>
            <h3>"Slicing"</h3>
            <input
                type="range"
                aria-label="Common slice lengths"
                aria-valuetext=move || draft.read().slice.map_or("none".into(), |slice| ms(slice) + " ms")
                min="0"
                max=SLICES.len()
                value=untrack(stop)
                prop:value=move || stop().to_string()
                on:input=slide
            />
            <div class="model-fields">
                <TimeField
                    label="Slice, ms"
                    placeholder="none"
                    value=Signal::derive(move || draft.read().slice)
                    set={move |time: Option<f64>| state.edit(|scenario| scenario.slice = time)}
                />
                <ChoiceField
                    label="Continue at"
                    options=RESUMES.map(resume_name).to_vec()
                    value=Signal::derive(move || resume_name(draft.read().resume))
                    set=move |place: usize| state.edit(|scenario| scenario.resume = RESUMES[place])
                />
                <TimeField
                    label="Yield, ms"
                    value=Signal::derive(move || Some(draft.read().yield_cost))
                    set={move |time: Option<f64>| state.edit(|scenario| scenario.yield_cost = time.unwrap_or_default())}
                />
                <TimeField
                    label="Handler, ms"
                    value=Signal::derive(move || Some(draft.read().handler))
                    set={move |time: Option<f64>| state.edit(|scenario| scenario.handler = time.unwrap_or_default())}
                />
            </div>
        </section>
    }
    .into_any()
}

#[component]
pub fn Keys(state: State) -> impl IntoView {
    let count = Memo::new(move |_| state.draft.read().keys.len());
    let add_button = NodeRef::<html::Button>::new();
    let add = move |_| {
        state.edit(|scenario| {
            let last = scenario.keys.iter().copied().fold(0.0, f64::max);
            scenario.keys.push(on_clock(last + NEW_KEY_GAP));
        });
    };
    let row = move |key: usize| {
        let outcome = move |read: fn(&Key) -> Option<f64>| {
            move || state.run.read().keys.get(key).and_then(read).map(|time| ms(time) + " ms")
        };
        let set = move |time: Option<f64>| {
            state.edit(|scenario| scenario.keys.get_mut(key).map_or((), |at| *at = time.unwrap_or_default()));
        };
        let remove = move |_| {
            state.edit(|scenario| _ = scenario.keys.remove(key));
            _ = add_button.get().map(|button| button.focus());
        };
        view! {
            <tr>
                <td>
                    <TimeField
                        label=format!("Time of key {}", key + 1)
                        value=Signal::derive(move || state.draft.read().keys.get(key).copied())
                        set
                    />
                </td>
                <td>{outcome(|key| Some(key.delay))}</td>
                <td>{outcome(|key| key.latency)}</td>
                <td><button type="button" aria-label=format!("Remove key {}", key + 1) on:click=remove>"Remove"</button></td>
            </tr>
        }
    };
    view! {
        <section class="model-keys">
            <div class="model-heading">
                <h3>"Keys"</h3>
                <button type="button" node_ref=add_button disabled=move || count.get() == MOST_KEYS on:click=add>
                    "Add a key"
                </button>
            </div>
            <table aria-label="Keys" hidden=move || count.get() == 0>
                <thead>
                    <tr>
                        <th scope="col">"Pressed, ms"</th>
                        <th scope="col">"Input delay"</th>
                        <th scope="col">"Latency"</th>
                        <td></td>
                    </tr>
                </thead>
                <tbody><For each=move || 0..count.get() key=|key| *key children=row /></tbody>
            </table>
            <p class="model-hint">
                "Drag a key's marker on the timeline. Its input delay runs to its handler, and its latency to \
                 the end of the render that shows it."
            </p>
        </section>
    }
    .into_any()
}
