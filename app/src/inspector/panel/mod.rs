//! What the dock holds: the timeline, one sentence and the scoreboard, with the rest a click away.
//! Every box has a fixed size, so a new figure moves nothing.

mod batches;
mod experiment;
mod gauges;
mod outcome;
mod scoreboard;

use idlewire_leptos::timeline::Timeline;
use leptos::prelude::*;

use self::batches::Batches;
use self::experiment::{Experiments, Instructions};
use self::gauges::Gauges;
use self::scoreboard::Scoreboard;
use super::{Instruments, set_page_flag};
use crate::experiments::Running;
use crate::settings::use_settings;

#[component]
pub fn Panel() -> impl IntoView {
    let recorder = expect_context::<Instruments>().recorder;
    let lanes = super::lanes(use_settings().read_untracked().page.mode);
    if let Some(running) = use_context::<Running>() {
        Effect::new(move |last: Option<()>| {
            let width = running.setup.read().experiment.window_ms;
            recorder.set_width(width);
            last.inspect(|()| recorder.release());
        });
    }
    let is_folded = RwSignal::new(false);
    Effect::new(move || set_page_flag("data-folded", is_folded.get()));
    view! {
        <h2 class="unseen">"Inspector"</h2>
        <Timeline recorder lanes>
            <button type="button" class="inspector-fold" on:click=move |_| is_folded.set(!is_folded.get())>
                {move || if is_folded.get() { "Show" } else { "Hide" }}
            </button>
        </Timeline>
        <div class="inspector-details">
            <Instructions />
            <Scoreboard />
            <details><summary>"Experiments"</summary> <Experiments /></details>
            <details><summary>"Queues, APIs and own cost"</summary> <Gauges /></details>
            <details><summary>"Batches"</summary> <Batches /></details>
        </div>
    }
}
