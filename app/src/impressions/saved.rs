//! Unanswered batches in `localStorage`, each under its own key so that tabs never overwrite one another.
//! Storage may be blocked or full, and delivery goes on without it.

use js_sys::{Date, Object};
use web_sys::Storage;

use super::outbox::Parcel;
use crate::dom;

const PREFIX: &str = "idlewire:outbox:";

fn storage() -> Option<Storage> {
    dom::window().local_storage().ok()?
}

/// The value is the time at which it was made, a space, and its body.
pub fn save(parcel: &Parcel) {
    let value = [&parcel.made.to_string(), " ", &parcel.body].concat();
    _ = storage().map(|storage| storage.set_item(&[PREFIX, &parcel.key].concat(), &value));
}

pub fn remove(key: &str) {
    _ = storage().map(|storage| storage.remove_item(&[PREFIX, key].concat()));
}

/// Those that may still be sent. The others are removed.
pub fn all() -> Vec<Parcel> {
    let Some(storage) = storage() else { return Vec::new() };
    let mut parcels = Vec::new();
    for name in Object::keys::<wasm_bindgen::JsValue>(&storage).iter().filter_map(|name| name.as_string()) {
        let Some(key) = name.strip_prefix(PREFIX) else { continue };
        let parcel = storage.get_item(&name).ok().flatten().and_then(|value| {
            let (made, body) = value.split_once(' ')?;
            Some(Parcel { key: key.to_owned(), body: body.to_owned(), made: made.parse().ok()? })
        });
        match parcel.filter(|parcel| !parcel.has_expired(Date::now() as u64)) {
            Some(parcel) => parcels.push(parcel),
            None => remove(key),
        }
    }
    parcels
}
