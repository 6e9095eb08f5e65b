//! What the overlay adds to one card.

use leptos::prelude::*;

use super::{CardFigures, Comparison, Edit, EditStory, FrontFigures, Standing};
use crate::format::counted;
use crate::stats::Rate;
use crate::stats::text::percent;

const EDITS: [(Edit, &str); 3] =
    [(Edit::Lead, "Make lead"), (Edit::Hide, "Take off front page"), (Edit::Withdraw, "Withdraw")];

#[component]
pub fn CardOverlay(
    id: String,
    figures: RwSignal<FrontFigures>,
    action: ServerAction<EditStory>,
) -> impl IntoView {
    let id = StoredValue::new(id);
    // A story that has left the front page keeps its last figures.
    let card = Memo::new(move |last: Option<&CardFigures>| {
        let id = id.read_value();
        figures.read().cards.iter().find(|card| card.id == *id).or(last).cloned().unwrap_or_default()
    });
    let comparison = move || card.read().comparison;
    let button = |(edit, name): (Edit, &'static str)| {
        let save = move |_| _ = action.dispatch(EditStory { id: id.get_value(), edit, undo: false });
        view! { <button type="button" on:click=save>{name}</button> }
    };
    let standing = move || match comparison()?.standing {
        Standing::Over => Some("over"),
        Standing::Under => Some("under"),
        Standing::Usual => None,
    };
    view! {
        <div class="overlay-card" lang="en" dir="ltr" data-standing=standing>
            <span data-figure="impressions">{move || counted(card.read().impressions, "impression", "impressions")}</span>
            <span data-figure="click-through">
                {move || percent(card.with(|card| Rate { part: card.clicks, whole: card.clickable }))} " click-through"
            </span>
            <span data-figure="comparison">{move || described(comparison())}</span>
            <div>{EDITS.into_iter().map(button).collect_view()}</div>
        </div>
    }
    .into_any()
}

fn described(comparison: Option<Comparison>) -> String {
    let Some(Comparison { percent, standing }) = comparison else {
        return "Too little to compare with its place".to_owned();
    };
    let mark = match standing {
        Standing::Over => "▲ Over: ",
        Standing::Under => "▼ Under: ",
        Standing::Usual => "",
    };
    format!("{mark}{percent}% of what its place usually gets")
}
