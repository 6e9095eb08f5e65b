//! Figures as the page writes them.

use leptos::prelude::*;

use super::Rate;

/// Shown in place of a figure that has no data.
pub const NONE: &str = "–";

pub fn percent(rate: Rate) -> AnyView {
    match rate.fraction() {
        Some(fraction) => {
            let tenths = (fraction * 1000.0).round() as u32;
            figure(format!("{}.{}%", tenths / 10, tenths % 10), rate.is_small_sample())
        }
        None => NONE.into_any(),
    }
}

pub fn figure(text: String, is_small_sample: bool) -> AnyView {
    if !is_small_sample {
        return text.into_any();
    }
    view! { <span class="stats-small">{text}<sup role="img" aria-label="small sample">"†"</sup></span> }
        .into_any()
}

/// One large figure of a `<dl>`.
#[component]
pub fn Total(name: &'static str, #[prop(into)] note: Signal<String>, children: Children) -> impl IntoView {
    view! { <div><dt>{name}</dt><dd class="stats-figure">{children()}</dd><dd>{note}</dd></div> }
}
