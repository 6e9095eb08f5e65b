//! The live inspector: what the front page's main thread is doing, as measured on the running page.
//!
//! ```text
//! scheduler's trace, page's events, browser's entries -> Notes -> painter (each frame) -> timeline
//!                                                             '-> panel (four times a second)
//! ```
//!
//! [`Notes`] and its parts are plain Rust that is given the time. `live` fills them in and `panel` shows them.

mod cards;
mod deliveries;
#[cfg(target_arch = "wasm32")]
pub(crate) mod live;
mod notes;
#[cfg(target_arch = "wasm32")]
mod panel;
mod recording;
mod score;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod trace_file;
mod viewport;

use leptos::prelude::*;

pub use self::notes::Notes;
pub use self::trace_file::trace_file;

/// Sets up the experiment and starts to listen. It goes before the page's own islands, so it misses nothing.
#[island]
pub fn Probes() -> impl IntoView {
    #[cfg(target_arch = "wasm32")]
    {
        crate::experiments::live::start();
        live::start();
    }
}

/// The server renders only the dock. What goes in it depends on the address and on the browser.
#[component]
pub fn Inspector() -> impl IntoView {
    view! {
        <aside class="inspector" aria-label="Inspector" data-inspector>
            <noscript><p>"The inspector watches the page's script, so it needs JavaScript."</p></noscript>
            <InspectorPanel />
        </aside>
    }
}

#[island]
fn InspectorPanel() -> impl IntoView {
    #[cfg(target_arch = "wasm32")]
    panel::mount();
}
