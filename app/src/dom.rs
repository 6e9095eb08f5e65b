//! The few browser calls that every feature makes.

use std::time::Duration;

use idlewire_scheduler::Task;
use js_sys::{Function, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Document, Element, Event, EventTarget, Url, Window};

pub fn window() -> Window {
    js_sys::global().unchecked_into()
}

pub fn document() -> Document {
    window().document().unwrap_throw()
}

/// An element that the server always renders.
pub fn element(selector: &str) -> Element {
    document().query_selector(selector).ok().flatten().unwrap_throw()
}

pub fn select_all(root: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let list = root.query_selector_all(selector).unwrap_throw();
    (0..list.length()).filter_map(move |n| list.item(n).map(JsCast::unchecked_into))
}

pub fn set_attribute(element: &Element, name: &str, value: &str) {
    _ = element.set_attribute(name, value);
}

pub fn set_flag(element: &Element, name: &str, on: bool) {
    _ = element.toggle_attribute_with_force(name, on);
}

/// `undefined` if it or its owner is missing, as many are in some browser.
pub fn property(owner: &JsValue, name: &str) -> JsValue {
    if owner.is_undefined() {
        JsValue::UNDEFINED
    } else {
        Reflect::get(owner, &name.into()).unwrap_or_default()
    }
}

/// A dictionary of options.
pub fn options<T: JsCast>(fields: &[(&str, JsValue)]) -> T {
    let object = Object::new();
    for (name, value) in fields {
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.unchecked_into()
}

pub fn callback(function: impl Fn(JsValue) + 'static) -> Function {
    // Boxed, so that one piece of glue serves every callback.
    fn wrap(function: Box<dyn Fn(JsValue)>) -> Function {
        Closure::wrap(function).into_js_value().unchecked_into()
    }
    wrap(Box::new(function))
}

/// Listens for the life of the page, in the capture phase, and so before any listener further down.
pub fn listen(target: &EventTarget, name: &str, handler: fn(Event)) {
    let handler = callback(move |event| handler(event.unchecked_into()));
    _ = target.add_event_listener_with_callback_and_bool(name, &handler, true);
}

/// A timer whose deadline gets it past any stream of urgent work.
pub fn timer(name: &'static str, ms: f64) -> Task<'static> {
    Task::new(name).delay(Duration::from_millis(ms.ceil() as u64)).deadline(Duration::from_millis(50))
}

pub fn after(name: &'static str, ms: f64, work: fn()) {
    timer(name, ms).run(work);
}

pub fn address() -> Url {
    Url::new(&document().url().unwrap_throw()).unwrap_throw()
}

/// The page's address with one parameter set, or removed if `value` is empty.
pub fn address_with(name: &str, value: &str) -> String {
    let address = address();
    let parameters = address.search_params();
    if value.is_empty() {
        parameters.delete(name);
    } else {
        parameters.set(name, value);
    }
    parameters.delete("page");
    address.set_hash("");
    address.href()
}

/// Keeps a parameter in the address, without a new entry in the history.
pub fn keep_in_address(name: &str, value: &str) {
    if address().search_params().get(name).unwrap_or_default() != value
        && let Ok(history) = window().history()
    {
        _ = history.replace_state_with_url(&JsValue::NULL, "", Some(&address_with(name, value)));
    }
}
