//! The top headlines, one after another.
//! Pausing it is never deferred: the observer's callback does that itself.

use js_sys::Array;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{IntersectionObserver, IntersectionObserverEntry};

/// The style sheet's animation has a step for each.
pub const TICKER_HEADLINES: usize = 5;

/// It stands still until it has hydrated, and so can be paused.
/// The style sheet stops it under reduced motion.
#[component]
pub fn Ticker(titles: Vec<String>) -> impl IntoView {
    let (is_on_screen, is_paused) = (RwSignal::new(false), RwSignal::new(false));
    let element = NodeRef::<html::Aside>::new();
    element.on_load(move |element| {
        let follow = Closure::<dyn Fn(Array)>::new(move |entries: Array| {
            is_on_screen
                .try_set(entries.pop().unchecked_into::<IntersectionObserverEntry>().is_intersecting());
        });
        IntersectionObserver::new(follow.into_js_value().unchecked_ref()).unwrap_throw().observe(&element);
    });
    let items = titles
        .iter()
        .cycle()
        .take(TICKER_HEADLINES)
        .map(|title| view! { <li dir="auto">{title.clone()}</li> });
    view! {
        <aside node_ref=element class="ticker" aria-label="Top stories" data-running=move || is_on_screen.get() && !is_paused.get()>
            <b>"Top stories"</b>
            <div><ul>{items.collect_view()}</ul></div>
            <button type="button" on:click=move |_| is_paused.set(!is_paused.get())>
                {move || if is_paused.get() { "Play" } else { "Pause" }} <span class="unseen">" the ticker"</span>
            </button>
        </aside>
    }
}
