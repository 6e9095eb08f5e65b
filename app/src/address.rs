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
    address.search_params().delete("page");
    changes.iter().for_each(|(name, value)| set(&address, name, value));
    address.set_hash("");
    address.href()
}

fn set(address: &Url, name: &str, value: &str) {
    let parameters = address.search_params();
    if value.is_empty() { parameters.delete(name) } else { parameters.set(name, value) }
}

/// Keeps a parameter in the address, without a new entry in the history.
pub fn keep(name: &str, value: &str) {
    let address = current();
    if address.search_params().get(name).unwrap_or_default() != value
        && let Ok(history) = window().history()
        && let Ok(state) = history.state()
    {
        set(&address, name, value);
        _ = history.replace_state_with_url(&state, "", Some(&address.href()));
    }
}

/// Not a click that opens another tab or window.
pub fn is_plain(event: &MouseEvent) -> bool {
    !(event.ctrl_key() || event.meta_key() || event.shift_key())
}
