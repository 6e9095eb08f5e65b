//! Takes things away from the browser. The page's code is not told, and has to cope as it would for real.

use std::cell::Cell;

use idlewire_app::dom;
use idlewire_app::impressions::wire::ENDPOINT;
use js_sys::{Function, Promise, Reflect, TypeError};
use wasm_bindgen::prelude::*;
use web_sys::Event;

thread_local!(static IS_CUT_OFF: Cell<bool> = const { Cell::new(false) });

pub fn remove_scheduling_apis() {
    for name in ["scheduler", "requestIdleCallback"] {
        _ = Reflect::set(&dom::window(), &name.into(), &JsValue::UNDEFINED);
    }
}

pub fn intercept_batches() {
    let window = dom::window();
    intercept(window.navigator().into(), "sendBeacon", || false.into());
    intercept(window.into(), "fetch", || {
        Promise::reject(&TypeError::new("the line is cut (synthetic)")).into()
    });
}

pub fn set_cut_off(is_cut_off: bool) {
    // As a browser does when its connection returns.
    if IS_CUT_OFF.replace(is_cut_off) && !is_cut_off {
        _ = dom::window().dispatch_event(&Event::new("online").unwrap_throw());
    }
}

/// Wraps a method that takes an address and one more argument.
fn intercept(owner: JsValue, name: &str, failure: fn() -> JsValue) {
    let (real, receiver): (Function, _) = (dom::property(&owner, name).unchecked_into(), owner.clone());
    let wrapper = Closure::<dyn Fn(JsValue, JsValue) -> Result<JsValue, JsValue>>::new(
        move |address: JsValue, rest| {
            if IS_CUT_OFF.get() && address == ENDPOINT {
                Ok(failure())
            } else {
                real.call2(&receiver, &address, &rest)
            }
        },
    );
    _ = Reflect::set(&owner, &name.into(), &wrapper.into_js_value());
}
