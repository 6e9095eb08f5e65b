//! Keeps the page at `/stats` up to date.

#[cfg(target_arch = "wasm32")]
mod patch;
#[cfg(target_arch = "wasm32")]
mod refresh;

use leptos::prelude::*;

/// Answers with the page's `data-live` regions, for the same query as the page.
pub const REGIONS_PATH: &str = "/stats/live";

/// Says whether the figures are live, and lets them be paused. Without JavaScript it stays hidden.
#[island]
pub fn LiveFigures() -> impl IntoView {
    #[cfg(target_arch = "wasm32")]
    refresh::start();
    view! {
        <p class="stats-live" id="stats-live">
            <span role="status"></span>
            <button type="button">"Pause"</button>
        </p>
    }
}
