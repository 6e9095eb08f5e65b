//! Values that are kept for as long as the tab is open. Storage may be blocked or full, and then none is.

use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::Storage;

fn storage() -> Option<Storage> {
    window().session_storage().ok()?
}

pub fn load<T: DeserializeOwned>(key: &str) -> Option<T> {
    serde_json::from_str(&storage()?.get_item(key).ok()??).ok()
}

pub fn save(key: &str, value: &impl Serialize) -> Option<()> {
    storage()?.set_item(key, &serde_json::to_string(value).ok()?).ok()
}

pub fn remove(key: &str) {
    _ = storage().map(|storage| storage.remove_item(key));
}
