//! Takes things away from the browser. The page's code is not told, and has to cope as it would for real.

use idlewire_leptos::delivery::DEFAULT_ENDPOINT;
use js_sys::{Function, Promise, Reflect, TypeError};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::Event;

pub fn remove_scheduling_apis() {
    for name in ["scheduler", "requestIdleCallback"] {
        _ = Reflect::delete_property(&window(), &name.into());
    }
}

pub fn intercept_batches(is_cut_off: Signal<bool>) {
    let refused = || Promise::reject(&TypeError::new("the line is cut (synthetic)")).into();
    intercept(window().navigator().into(), "sendBeacon", is_cut_off, || false.into());
    intercept(window().into(), "fetch", is_cut_off, refused);
    Effect::new(move || {
        // As a browser does when its connection returns.
        if !is_cut_off.get() {
            _ = window().dispatch_event(&Event::new("online").unwrap_throw());
        }
    });
}

/// Wraps a method that takes an address and one more argument.
fn intercept(owner: JsValue, name: &str, is_cut_off: Signal<bool>, failure: fn() -> JsValue) {
    let real: Function = Reflect::get(&owner, &name.into()).unwrap_throw().unchecked_into();
    let receiver = owner.clone();
    let wrapper = Closure::<dyn Fn(JsValue, JsValue) -> Result<JsValue, JsValue>>::new(
        move |address: JsValue, rest| {
            if address == DEFAULT_ENDPOINT && is_cut_off.get_untracked() {
                Ok(failure())
            } else {
                real.call2(&receiver, &address, &rest)
            }
        },
    );
    _ = Reflect::set(&owner, &name.into(), &wrapper.into_js_value());
}
