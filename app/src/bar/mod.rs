//! The slim bar: the mode switch, the slow-phone switch and live counts.

#[cfg(target_arch = "wasm32")]
mod live;

use leptos::prelude::*;

#[island]
fn LiveBar() -> impl IntoView {
    #[cfg(target_arch = "wasm32")]
    live::start();
}

#[cfg(not(target_arch = "wasm32"))]
#[component]
pub fn Bar(mode: crate::mode::Mode, is_inspecting: bool) -> impl IntoView {
    use crate::mode::Mode;

    let mode_link = move |option: Mode, label| {
        let name = option.name();
        view! {
            <a href=format!("/?mode={name}") data-set="mode" data-to=name aria-current=(option == mode).then_some("true")>
                {label}
            </a>
        }
    };
    let count = |name: &'static str, label: &'static str, zero: &'static str| {
        view! { <div><dt>{label}</dt><dd data-count=name>{zero}</dd></div> }
    };
    let (href, to, label) = if is_inspecting { ("/", "", "Close") } else { ("/?inspect=1", "1", "Inspect") };
    view! {
        <aside class="bar" aria-label="Scheduling">
            <nav aria-label="Mode">{mode_link(Mode::Scheduled, "Scheduled")} {mode_link(Mode::Naive, "Naive")}</nav>
            <label>
                <input type="checkbox" role="switch" autocomplete="off" />
                <span>"Slow phone " <small>"synthetic 240 ms filter"</small></span>
            </label>
            <dl>
                {count("seen", "Seen", "0")} {count("batches", "Batches", "0")}
                {count("prefetches", "Prefetches", "0")} {count("delay", "Worst key delay", "–")}
            </dl>
            <a class="bar-inspect" href=href data-set="inspect" data-to=to aria-label=is_inspecting.then_some("Close inspector")>
                {label}
            </a>
            <LiveBar />
        </aside>
    }
}
