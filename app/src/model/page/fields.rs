//! The form fields that edit a scenario.

use leptos::prelude::*;

use crate::model::link::parse_time;
use idlewire_leptos::timeline::ms;

/// A time. Left empty it is `None` where it has a placeholder, and otherwise not a number, which is refused.
#[component]
pub fn TimeField(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<Option<f64>>,
    #[prop(into)] set: Callback<(Option<f64>,)>,
    #[prop(optional)] placeholder: Option<&'static str>,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    // A memo, so that an edit elsewhere does not overwrite what is being typed here.
    let text = Memo::new(move |_| value.get().filter(|time| !time.is_nan()).map(ms).unwrap_or_default());
    let change = move |event| {
        let unreadable = event_target::<leptos::web_sys::Element>(&event).matches(":invalid") == Ok(true);
        let time = parse_time(&event_target_value(&event)).ok();
        set.run((time.or((unreadable || placeholder.is_none()).then_some(f64::NAN)),));
    };
    view! {
        <label>
            <span>{label}</span>
            <input
                type="number"
                min="0"
                step="any"
                placeholder=placeholder
                disabled=move || disabled.get()
                value=move || text.get()
                prop:value=move || text.get()
                on:change=change
            />
        </label>
    }
    .into_any()
}

/// One of a few named options, given by its place among them.
#[component]
pub fn ChoiceField(
    #[prop(into)] label: String,
    options: Vec<&'static str>,
    #[prop(into)] value: Signal<&'static str>,
    #[prop(into)] set: Callback<(usize,)>,
    #[prop(optional, into)] disabled: Signal<bool>,
) -> impl IntoView {
    let option = move |(place, name): (usize, &'static str)| {
        view! {
            <option value=place selected=value.get_untracked() == name prop:selected=move || value.get() == name>
                {name}
            </option>
        }
    };
    view! {
        <label>
            <span>{label}</span>
            <select
                disabled=move || disabled.get()
                on:change=move |event| set.run((event_target_value(&event).parse().unwrap_or(0),))
            >
                {options.into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}
