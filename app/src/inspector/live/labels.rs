//! Writes each card's state on it, as an attribute that the style sheet shows.

use idlewire_app::{card, dom};

use super::NOTES;

const ATTRIBUTE: &str = "data-card-state";

pub fn set_shown(is_shown: bool) {
    dom::set_flag(&dom::element("main"), "data-labelled", is_shown);
    update();
}

pub fn update() {
    let main = dom::element("main");
    NOTES.with_borrow_mut(|notes| {
        if !main.has_attribute("data-labelled") || !std::mem::take(&mut notes.cards.are_stale) {
            return;
        }
        for card in dom::select_all(&main, card::SELECTOR) {
            if let Some(label) = card.get_attribute(card::ID_ATTRIBUTE).and_then(|id| notes.cards.label(&id))
                && card.get_attribute(ATTRIBUTE).as_ref() != Some(&label)
            {
                dom::set_attribute(&card, ATTRIBUTE, &label);
            }
        }
    });
}
