//! The inspector: what the front page's main thread is doing, as measured on the running page.
//!
//! ```text
//! scheduler's trace, input, long tasks -> recorder -> <Timeline>
//!                                            v
//!                    the page's Activity -> notes -> the bar and the panel, five times a second
//! ```
//!
//! The [`Instruments`] run wherever there is a bar, so the panel opens on what has just happened.

mod cards;
mod deliveries;
mod instruments;
mod labels;
mod notes;
mod panel;
mod score;
#[cfg(test)]
mod tests;

use idlewire_leptos::timeline::Kind;
use leptos::prelude::*;

pub use self::instruments::{Instruments, provide_instruments, start_instruments};
pub use self::labels::set_page_flag;
pub use self::notes::Notes;
use crate::mode::Mode;

/// What the dock holds depends on the browser, so the server renders only a line of text.
#[component]
pub fn Inspector() -> impl IntoView {
    let is_hydrated = RwSignal::new(false);
    Effect::new(move || is_hydrated.set(true));
    move || {
        if cfg!(feature = "hydrate") && is_hydrated.get() {
            // A closed panel would go on drawing.
            let is_open = expect_context::<Instruments>().is_open;
            view! { <Show when=move || is_open.get()><panel::Panel /></Show> }.into_any()
        } else {
            view! { <p class="inspector-waiting">"The inspector opens once its script has run."</p> }
                .into_any()
        }
    }
}

/// The lanes of the timeline.
fn lanes(mode: Mode) -> &'static [Kind] {
    use Kind::{Background, Idle, Input, Network, Observer, Render, UserBlocking, UserVisible, Worker};
    match mode {
        Mode::Worker => {
            &[Input, Render, Observer, UserBlocking, UserVisible, Background, Idle, Worker, Network]
        }
        _ => &[Input, Render, Observer, UserBlocking, UserVisible, Background, Idle, Network],
    }
}
