//! The overlay's panel, and a portal into each of the page's cards.

use leptos::portal::Portal;
use leptos::prelude::*;

use super::card::CardOverlay;
use super::{Change, Edit, EditStory, FrontFigures, read_front_figures};
use crate::card::ID_ATTRIBUTE;
use crate::stats::live::{LiveStatus, use_live};

#[component]
pub fn Overlay(figures: FrontFigures) -> impl IntoView {
    let FrontFigures { edition, cards, changes } = figures.clone();
    let figures = RwSignal::new(figures);
    let live = use_live(figures, read_front_figures);
    let action = ServerAction::<EditStory>::new();

    // Cards must not move under the editor's pointer, unless the editor has just asked for that.
    let is_outdated = Memo::new(move |_| figures.read().edition != edition);
    let shown_changes = changes.clone();
    Effect::new(move || {
        if action.value().read().as_ref().is_some_and(Result::is_ok) {
            live.resume();
            if figures.read().changes != shown_changes {
                _ = window().location().reload();
            }
        }
    });
    let outcome = move || match action.value().get()? {
        Ok(()) => Some("Saved. The page is changing…".to_owned()),
        Err(failure) => Some(format!("That was not saved: {}", failure.cause())),
    };

    let (is_hydrated, set_is_hydrated) = signal(false);
    Effect::new(move || set_is_hydrated.set(true));
    let portals = move || {
        let portal = |id: &str| {
            let card = document().query_selector(&format!("[{ID_ATTRIBUTE}='{id}']")).ok()??;
            let id = id.to_owned();
            Some(view! { <Portal mount=card><CardOverlay id=id.clone() figures action /></Portal> })
        };
        is_hydrated.get().then(|| cards.iter().filter_map(|card| portal(&card.id)).collect_view())
    };
    view! {
        <section class="overlay" aria-labelledby="overlay-title">
            <header>
                <h2 id="overlay-title">"The figures on the page"</h2>
                <a href="/stats">"All the figures"</a>
                <LiveStatus live />
            </header>
            <p>
                "For all time. Each story is compared with what others got in the same places, and is marked only when "
                "the difference is too large to be chance. † Fewer than " {crate::stats::SMALL_SAMPLE} " impressions. Nothing here is counted."
            </p>
            <ul aria-label="Your changes">{changes.into_iter().map(|change| view! { <Undo change action /> }).collect_view()}</ul>
            <Show when=move || is_outdated.get()>
                <p>"The front page has changed. " <a href="/?overlay=1">"Show it as it is now"</a></p>
            </Show>
            <div class="overlay-outcome" role="alert">{move || outcome().or_else(|| live.server_error())}</div>
        </section>
        {portals}
    }
    .into_any()
}

#[component]
fn Undo(change: Change, action: ServerAction<EditStory>) -> impl IntoView {
    let Change { id, title, edit } = change;
    let state = match edit {
        Edit::Lead => "The lead",
        Edit::Hide => "Off the front page",
        Edit::Withdraw => "Withdrawn",
    };
    let label = format!("Undo: {state}: {title}");
    view! {
        <li>
            <b>{state}</b>
            <bdi>{title}</bdi>
            <button type="button" aria-label=label on:click=move |_| _ = action.dispatch(EditStory { id: id.clone(), edit, undo: true })>
                "Undo"
            </button>
        </li>
    }
}
