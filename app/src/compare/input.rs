//! Plays a reader's input, through the DOM alone.
//!
//! Each event is stamped with the time at which it was due, as a real one is with the time of its press, so
//! the page measures both alike.

use std::time::Duration;

use idlewire_scheduler::now;
use js_sys::{Array, Function, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlInputElement};

use super::script::{Action, QUERY};

/// Books `action` for the time `due`, and calls `then` after it.
pub fn book(action: Action, due: f64, then: impl FnOnce() + 'static) {
    let delay = (due - now()).max(0.0).ceil();
    let act = move || {
        _ = perform(action, due);
        then();
    };
    // A browser ranks input above its other tasks. This is the nearest that a script can come.
    let scheduler = Reflect::get(&window(), &"scheduler".into()).unwrap_or_default();
    match Reflect::get(&scheduler, &"postTask".into()).and_then(JsCast::dyn_into::<Function>) {
        Ok(post_task) => {
            let options = object(&[("priority", "user-blocking".into()), ("delay", delay.into())]);
            _ = post_task.call2(&scheduler, &Closure::once_into_js(act), &options);
        }
        Err(_) => set_timeout(act, Duration::from_millis(delay as u64)),
    }
}

fn perform(action: Action, due: f64) -> Option<()> {
    match action {
        Action::ScrollTo(y) => window().scroll_to_with_x_and_y(0.0, y),
        Action::Tap => {
            let [x, y] = [window().inner_width(), window().inner_height()].map(|size| size.ok()?.as_f64());
            let target = document().element_from_point(x? as f32 / 3.0, y? as f32 / 2.0)?;
            dispatch(&target, "PointerEvent", "pointerdown", "", due)?;
            dispatch(&target, "PointerEvent", "pointerup", "", due)?;
        }
        Action::Key(letters) => {
            let input: HtmlInputElement =
                document().query_selector("input[type=search]").ok()??.unchecked_into();
            dispatch(&input, "KeyboardEvent", "keydown", &QUERY[letters - 1..letters], due)?;
            input.set_value(&QUERY[..letters]);
            dispatch(&input, "InputEvent", "input", "", due)?;
        }
    }
    Some(())
}

fn dispatch(target: &Element, class: &str, name: &str, key: &str, due: f64) -> Option<bool> {
    let class: Function = Reflect::get(&window(), &class.into()).ok()?.unchecked_into();
    let options = object(&[("bubbles", true.into()), ("key", key.into())]);
    let event: Object =
        Reflect::construct(&class, &Array::of2(&name.into(), &options)).ok()?.unchecked_into();
    Object::define_property(&event, &"timeStamp".into(), &object(&[("value", due.into())]));
    target.dispatch_event(event.unchecked_ref()).ok()
}

fn object(fields: &[(&str, JsValue)]) -> Object {
    let object = Object::new();
    fields.iter().for_each(|(name, value)| _ = Reflect::set(&object, &(*name).into(), value));
    object
}
