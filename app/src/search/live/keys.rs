//! The search box: its keys, and its text in the address.

use std::cell::Cell;

use idlewire_scheduler::{Handle, Idle};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlInputElement, KeyboardEvent};

use super::download;
use crate::dom;

/// The address follows once typing pauses for this long. Safari throws if it is changed too often.
const PAUSE_MS: f64 = 300.0;
/// Safari ends a composition before the key that ended it, and marks that key only with this code.
const IME_KEY_CODE: u32 = 229;

thread_local! {
    static BOX: HtmlInputElement = dom::element("input[type=search]").unchecked_into();
    static ADDRESS_TIMER: Cell<Option<Handle<()>>> = const { Cell::new(None) };
}

pub fn start() {
    BOX.with(|search_box| {
        dom::listen(search_box, "input", |_| note_text());
        dom::listen(search_box, "focus", |_| download::want_whole());
        dom::listen(search_box, "blur", |_| update_address());
        dom::listen(search_box, "keydown", clear_on_escape);
        // The reader may have been quicker than the hydration.
        if search_box.matches(":focus") == Ok(true) {
            download::want_whole();
        }
    });
    dom::listen(&dom::element("form[role=search]"), "submit", |event| {
        event.prevent_default();
        update_address();
    });
    dom::listen(&dom::window(), "keydown", focus_on_slash);
    // Links to a section make entries in the history, and each has its own query.
    dom::listen(&dom::window(), "popstate", |_| {
        set_text(&dom::address().search_params().get("q").unwrap_or_default())
    });
    note_text();
}

fn set_text(text: &str) {
    BOX.with(|search_box| search_box.set_value(text));
    note_text();
}

fn note_text() {
    super::on_text(BOX.with(HtmlInputElement::value));
    let later: fn() = || Idle::new("address").key("address").run(|_| update_address());
    if let Some(stale) = ADDRESS_TIMER.replace(Some(dom::timer("typing paused", PAUSE_MS).run(later))) {
        stale.abort("a newer key");
    }
}

fn update_address() {
    dom::keep_in_address("q", &BOX.with(HtmlInputElement::value));
}

fn clear_on_escape(event: Event) {
    let event: KeyboardEvent = event.unchecked_into();
    if is_key(&event, "Escape") {
        event.prevent_default();
        set_text("");
    }
}

fn focus_on_slash(event: Event) {
    let event: KeyboardEvent = event.unchecked_into();
    let is_typing = || {
        let focused = dom::document().active_element();
        focused.is_some_and(|focused: Element| focused.matches(":read-write") == Ok(true))
    };
    if is_key(&event, "/") && !event.ctrl_key() && !event.meta_key() && !is_typing() {
        event.prevent_default();
        _ = BOX.with(|search_box| search_box.focus());
    }
}

fn is_key(event: &KeyboardEvent, key: &str) -> bool {
    // Autofill sends key events that have no key.
    dom::property(event, "key") == key && !event.is_composing() && event.key_code() != IME_KEY_CODE
}
