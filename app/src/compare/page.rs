//! What the server renders around the results: the settings, and what each mode is good for.

use leptos::prelude::*;

use super::script::QUERY;
use super::setup::MOST_COST_MS;
use super::{ARCHIVE_SIZES, Setup};
use crate::format::grouped;
use crate::islands::{Instrument, InstrumentKind};
use crate::mode::{DEBOUNCE, Mode};
use crate::pages::InstrumentPage;

/// It takes its [`Setup`] from context.
#[component]
pub fn ComparePage() -> impl IntoView {
    let setup: Setup = expect_context();
    let size = move |size: usize| view! { <option value=size selected=size == setup.stories>{grouped(size)} " stories"</option> };
    view! {
        <InstrumentPage title="Compare the modes" styles=&["timeline", "compare"]>
            <main class="compare">
                <h1>"Compare the modes"</h1>
                <p>
                    "One script scrolls, taps three headlines and types “" {QUERY} "” in each mode in turn, while you \
                     watch. Its input is replayed, and adds nothing to the site's figures."
                </p>
                <form action="/compare">
                    <label>"Archive" <select name="stories">{ARCHIVE_SIZES.map(size)}</select></label>
                    <label>
                        "Synthetic cost of a search, ms"
                        <input type="number" name="cost" min="0" max=MOST_COST_MS value=setup.cost_ms />
                    </label>
                    <button name="play" value=Mode::ALL[0].name()>"Run all four"</button>
                </form>
                <noscript><p>"The comparison needs JavaScript."</p></noscript>
                <Instrument kind=InstrumentKind::Comparison(setup) />
                <h2>"Where each wins"</h2>
                <dl>{Mode::ALL.map(|mode| view! { <dt>{mode.label()}</dt> <dd>{verdict(mode)}</dd> })}</dl>
            </main>
        </InstrumentPage>
    }
}

fn verdict(mode: Mode) -> String {
    match mode {
        Mode::Naive => "Does everything where it arises. It is the least code, and its search is as quick as any while \
                        a search fits in a frame."
            .into(),
        Mode::Debounce => format!(
            "Searches in one piece once the keys have paused for {} ms. It beats slicing on work done: a quick typist \
             causes one search. But every answer comes that much later, none comes while the keys do, and a key that \
             lands in a search waits for all of it.",
            DEBOUNCE.as_millis()
        ),
        Mode::Worker => "Searches and indexes on another thread. It beats slicing when that work is heavy or cannot be \
                         cut up: keys wait for none of it, and it has a core to itself. It pays in start-up, a second \
                         copy of the module and messages, and it cannot help with observers or the DOM. Chromium's \
                         CPU throttle does not slow it."
            .into(),
        Mode::Scheduled => "Searches in slices of 5 ms, and drops a search that a newer key has made stale. It needs no \
                            wait and no second thread, and the same scheduler ranks all the page's other work."
            .into(),
    }
}
