//! Writes each card's state on it, as an attribute that the style sheet shows.

use leptos::prelude::*;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::Element;

use super::Instruments;
use crate::card::ID_ATTRIBUTE;

const ATTRIBUTE: &str = "data-card-state";

/// Tells the style sheets, by an attribute of the root element, which no island renders.
pub fn set_page_flag(name: &str, is_on: bool) {
    _ = document().document_element().map(|root| root.toggle_attribute_with_force(name, is_on));
}

/// Most cards are the server's markup, which no component holds.
pub fn use_labels(instruments: Instruments, is_shown: Signal<bool>) {
    let revision = instruments.memo(|notes| notes.cards.revision);
    Effect::new(move || set_page_flag("data-labelled", is_shown.get()));
    Effect::new(move || {
        revision.with(|_| ());
        if !(is_shown.get() && instruments.is_open.get()) {
            return;
        }
        let cards = document().query_selector_all(&format!("[{ID_ATTRIBUTE}]")).unwrap_throw();
        for card in (0..cards.length()).filter_map(|n| cards.item(n)).map(JsCast::unchecked_into::<Element>) {
            let id = card.get_attribute(ID_ATTRIBUTE).unwrap_or_default();
            let label = untrack(|| instruments.read(|notes| notes.cards.label(&id)));
            if let Some(label) = label.filter(|label| card.get_attribute(ATTRIBUTE).as_ref() != Some(label)) {
                _ = card.set_attribute(ATTRIBUTE, &label);
            }
        }
    });
}
