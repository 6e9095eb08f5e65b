//! The slim bar: the modes, the switch for synthetic cost and live counts.
//! It also holds the inspector's dock.

use leptos::ev::MouseEvent;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{HtmlElement, ResizeObserver};

use crate::address;
use crate::experiments::{Refused, Running};
use crate::format::grouped;
use crate::inspector::{Instruments, Notes, provide_instruments, set_page_flag};
use crate::mode::{Group, Mode};
use crate::settings::{self, SYNTHETIC_COST_MS, use_settings};

#[component]
pub fn Bar(
    is_inspecting: bool,
    has_compare: bool,
    /// The inspector's style sheets, unless the page has them.
    styles: Vec<String>,
    /// The inspector, which loads when the dock is first shown.
    children: Children,
) -> impl IntoView {
    let instruments = provide_instruments(is_inspecting);
    let is_open = instruments.is_open;
    let was_opened = Memo::new(move |was: Option<&bool>| is_open.get() || was == Some(&true));
    let links =
        move || styles.iter().map(|url| view! { <link rel="stylesheet" href=url.clone() /> }).collect_view();
    let bar = NodeRef::<html::Aside>::new();
    bar.on_load(publish_height);
    view! {
        <aside node_ref=bar class="bar" aria-label="Scheduling" data-timeline-ignore="">
            <nav class="bar-modes" aria-label="Mode">{Mode::ALL.map(mode_link)}</nav>
            <CostSwitch />
            <Counts instruments />
            <nav aria-label="Instruments">
                {has_compare.then(|| view! { <a href="/compare">"Compare"</a> })}
                <a href="/model">"Model"</a>
                <InspectLink is_open />
            </nav>
        </aside>
        {move || was_opened.get().then(&links)}
        <aside class="inspector" aria-label="Inspector" data-timeline-ignore="" data-inspector=is_open hidden=move || !is_open.get()>
            {children()}
        </aside>
    }
}

/// The server caches one page for many addresses, so the link takes the current parameters when clicked.
fn mode_link(mode: Mode) -> impl IntoView {
    let is_current = (use_settings().read_untracked().page.mode == mode).then_some("true");
    let href = RwSignal::new(format!("/?mode={}", mode.name()));
    let follow = move |_| href.set(address::with(&[("mode", mode.name())]));
    view! { <a href=href aria-current=is_current on:click=follow>{mode.label()}</a> }
}

#[component]
fn CostSwitch() -> impl IntoView {
    let settings = use_settings();
    let set = move |is_on: bool| {
        settings::experiment(settings, |settings| {
            settings.synthetic_cost_ms = if is_on { SYNTHETIC_COST_MS } else { 0 }
        });
        address::keep("slow", if is_on { "1" } else { "" });
    };
    // The reader may have checked the box before hydration, so this never unchecks it.
    let switch = NodeRef::<html::Input>::new();
    switch.on_load(move |switch| {
        switch.set_checked(switch.checked() || settings.read_untracked().synthetic_cost_ms > 0)
    });
    view! {
        <label>
            <input
                node_ref=switch
                type="checkbox"
                role="switch"
                autocomplete="off"
                on:change=move |event| set(event_target_checked(&event))
            />
            <span>"Synthetic cost " <small>{format!("+{SYNTHETIC_COST_MS} ms a search")}</small></span>
        </label>
    }
}

#[component]
fn Counts(instruments: Instruments) -> impl IntoView {
    let count = move |name: &'static str, label: &'static str, text: fn(&Notes) -> String| {
        view! { <div><dt>{label}</dt><dd data-count=name>{instruments.text(text)}</dd></div> }
    };
    let delay = |notes: &Notes| {
        notes.score.worst_key_delay_ms.map_or("–".into(), |ms| grouped(ms as usize) + " ms")
    };
    view! {
        <dl>
            {count("seen", "Seen", |notes| grouped(notes.seen))}
            {count("batches", "Batches", |notes| grouped(notes.deliveries.tally.batches))}
            {count("prefetches", "Prefetches", |notes| grouped(notes.prefetches))}
            {count("cached", "From cache", |notes| grouped(notes.cached_prefetches))}
            {count("delay", "Worst key delay", delay)}
        </dl>
    }
}

/// Opens the inspector in place, on what has just happened. Only leaving an experiment takes a reload.
#[component]
fn InspectLink(is_open: RwSignal<bool>) -> impl IntoView {
    let settings = use_settings();
    let has_experiment = use_context::<Running>().is_some() || use_context::<Refused>().is_some();
    let href = RwSignal::new(if is_open.get_untracked() { "/" } else { "/?inspect=1" }.to_owned());
    let toggle = move |event: MouseEvent| {
        let inspect = if is_open.get() { "" } else { "1" };
        href.set(address::with(&[("inspect", inspect), ("experiment", ""), ("with", "")]));
        if address::is_plain(&event) && !has_experiment {
            event.prevent_default();
            is_open.set(!is_open.get());
            set_page_flag("data-inspecting", is_open.get());
            address::keep("inspect", inspect);
            if settings.read().group == Group::Assigned {
                settings.write().group = Group::Picked;
            }
        }
    };
    view! {
        <a class="bar-inspect" href=href aria-label=move || is_open.get().then_some("Close inspector") on:click=toggle>
            {move || if is_open.get() { "Close" } else { "Inspect" }}
        </a>
    }
}

/// The bar wraps to fit its text, and the page has to know how much of it that covers.
fn publish_height(bar: HtmlElement) {
    let root: HtmlElement = document().document_element().unwrap_throw().unchecked_into();
    let measured = bar.clone();
    let publish = Closure::<dyn Fn()>::new(move || {
        let (root, height) = (root.clone(), format!("{}px", measured.offset_height()));
        // A size that changed inside this callback would be reported as an error.
        request_animation_frame(move || _ = HtmlElement::style(&root).set_property("--bar-height", &height));
    });
    ResizeObserver::new(publish.into_js_value().unchecked_ref()).unwrap_throw().observe(&bar);
}
