//! The page's address.

use leptos::prelude::*;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::{MouseEvent, Url};

pub fn current() -> Url {
    Url::new(&document().url().unwrap_throw()).unwrap_throw()
}

/// The page's address with some parameters set, or removed where the value is empty.
/// It starts at the first page.
pub fn with(changes: &[(&str, &str)]) -> String {
    let address = current();
    let parameters = address.search_params();
    parameters.delete("page");
    for (name, value) in changes {
        if value.is_empty() { parameters.delete(name) } else { parameters.set(name, value) }
    }
    address.set_hash("");
    address.href()
}

/// Keeps a parameter in the address, without a new entry in the history.
pub fn keep(name: &str, value: &str) {
    if current().search_params().get(name).unwrap_or_default() != value
        && let Ok(history) = window().history()
        && let Ok(state) = history.state()
    {
        _ = history.replace_state_with_url(&state, "", Some(&with(&[(name, value)])));
    }
}

/// Not a click that opens another tab or window.
pub fn is_plain(event: &MouseEvent) -> bool {
    !(event.ctrl_key() || event.meta_key() || event.shift_key())
}
