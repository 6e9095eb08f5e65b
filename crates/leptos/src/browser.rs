//! What the hooks need to know about the browser.

use js_sys::{Date, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::PerformanceResourceTiming;

pub const IS_BROWSER: bool = cfg!(all(target_arch = "wasm32", target_os = "unknown"));

/// `undefined` if it or its owner is missing, as many are in some browser.
pub fn property(owner: &JsValue, name: &str) -> JsValue {
    Reflect::get(owner, &name.into()).unwrap_or_default()
}

/// Milliseconds since 1970.
pub fn date() -> u64 {
    Date::now() as u64
}

/// The browser's record of its latest request for an absolute `url`.
pub fn resource_timing(url: &str) -> Option<PerformanceResourceTiming> {
    let latest = window().performance()?.get_entries_by_name(url).pop();
    latest.is_object().then(|| latest.unchecked_into())
}

/// Whether the browser reports Save-Data or a 2g connection, so that only what is asked for should be
/// fetched.
///
/// Always false on the server.
pub fn saves_data() -> bool {
    IS_BROWSER && {
        let connection = property(&window().navigator(), "connection");
        let speed = property(&connection, "effectiveType");
        property(&connection, "saveData").is_truthy() || speed == "2g" || speed == "slow-2g"
    }
}
