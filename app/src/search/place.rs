//! Where the reader is on the page. It is kept by card, since heights off screen are only estimates.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::{Element, FocusOptions, HtmlElement};

use super::state::SearchState;
use crate::card::ID_ATTRIBUTE;

/// Cards take their real heights as they near the viewport, so the scroll is corrected for this many frames.
const SETTLING_FRAMES: u32 = 4;
/// Where a card is looked for, as shares of the viewport. It lies in the list of results at any width.
const ACROSS: f32 = 0.45;
const DOWN: [f32; 4] = [0.1, 0.3, 0.5, 0.7];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    /// A card in view, and its distance from the top of the viewport.
    anchor: Option<(String, i32)>,
    scroll: i32,
    /// The card that has the focus, or an empty id for the search box.
    focus: Option<String>,
}

impl Place {
    /// `active` is the element that has the focus, or that is being clicked.
    pub fn now(search: SearchState, active: Option<Element>) -> Self {
        let scroll = window().scroll_y().unwrap_or_default() as i32;
        let focus = active.and_then(|active| match search.input.get_untracked() {
            Some(input) if input.is_same_node(Some(&active)) => Some(String::new()),
            _ => card_around(&active).map(|(id, _)| id),
        });
        let anchor = search.main.get_untracked().filter(|_| scroll > 0).and_then(|main| {
            let x = ACROSS * main.client_width() as f32;
            let height = document().document_element()?.client_height() as f32;
            DOWN.iter().find_map(|down| card_around(&document().element_from_point(x, down * height)?))
        });
        Self { anchor: anchor.map(|(id, card)| (id, top_of(&card))), scroll, focus }
    }

    pub fn without_focus(self) -> Self {
        Self { focus: None, ..self }
    }

    pub fn restore(&self, search: SearchState) {
        let focus: Option<HtmlElement> = self.focus.as_ref().and_then(|id| match id.as_str() {
            "" => search.input.get_untracked().map(Into::into),
            id => Some(find_card(search, id)?.query_selector("a").ok()??.unchecked_into()),
        });
        let options = FocusOptions::new();
        options.set_prevent_scroll(true);
        _ = focus.map(|element| element.focus_with_options(&options));
        match self.anchor.as_ref().and_then(|(id, top)| Some((find_card(search, id)?, *top))) {
            Some((card, top)) => scroll_to(card, top, SETTLING_FRAMES),
            None => window().scroll_to_with_x_and_y(0.0, self.scroll.into()),
        }
    }
}

fn card_around(element: &Element) -> Option<(String, Element)> {
    let card = element.closest(&format!("[{ID_ATTRIBUTE}]")).ok()??;
    Some((card.get_attribute(ID_ATTRIBUTE)?, card))
}

fn top_of(card: &Element) -> i32 {
    card.get_bounding_client_rect().top().round() as i32
}

/// The front page's cards are the server's markup, so no component holds them. Results come first, and win.
fn find_card(search: SearchState, id: &str) -> Option<Element> {
    search.main.get_untracked()?.query_selector(&format!("[{ID_ATTRIBUTE}=\"{id}\"]")).ok()?
}

fn scroll_to(card: Element, top: i32, frames_left: u32) {
    window().scroll_by_with_x_and_y(0.0, (top_of(&card) - top).into());
    if frames_left > 0 {
        request_animation_frame(move || scroll_to(card, top, frames_left - 1));
    }
}
