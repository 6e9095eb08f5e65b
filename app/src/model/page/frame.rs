//! What the server renders around the island: the list of scenarios.

use leptos::prelude::*;

use super::address;
use crate::islands::{Instrument, InstrumentKind};
use crate::model::{Link, PRESETS, Preset, Refusal};
use crate::pages::InstrumentPage;

/// It takes from context a link whose scenario runs, or the reason that it does not.
#[component]
pub fn ModelPage() -> impl IntoView {
    let link: Result<Link, Refusal> = expect_context();
    let current =
        link.as_ref().ok().and_then(|link| link.preset.filter(|preset| preset.scenario() == link.scenario));
    let content = match link {
        Ok(link) => {
            view! { <Instrument kind={InstrumentKind::Model { query: link.to_string() }} /> }.into_any()
        }
        Err(refusal) => view! {
            <h2 class="model-title">"This scenario cannot be run"</h2>
            <p class="model-refusal" role="alert">{refusal.to_string()}</p>
        }
        .into_any(),
    };
    view! {
        <InstrumentPage title="Scheduler model" styles=&["timeline", "model", "model-step", "model-editor"]>
            <main class="model">
                <h1>"Scheduler model"</h1>
                <div class="model-content">{content}</div>
                <div class="model-side">
                    <p>"The real scheduler, on a clock that you can stop."</p>
                    <nav aria-label="Scenarios">
                        {PRESETS.chunk_by(|a, b| a.group == b.group).map(|group| links(group, current)).collect_view()}
                    </nav>
                </div>
            </main>
        </InstrumentPage>
    }
}

fn links(group: &'static [Preset], current: Option<&'static Preset>) -> impl IntoView {
    let link = move |preset: &'static Preset| {
        let current = (current == Some(preset)).then_some("true");
        view! { <li><a href=address(preset) aria-current=current>{preset.title}</a></li> }
    };
    view! {
        <div>
            <h2>{group[0].group}</h2>
            <ul>{group.iter().map(link).collect_view()}</ul>
        </div>
    }
}
