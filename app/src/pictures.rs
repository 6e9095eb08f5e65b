//! Takes pictures that fail to load off the page, which then closes up as if the story had none.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use idlewire_leptos::InBrowser;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlImageElement;

/// One with a description stays, since the browser shows that.
const PICTURES: &str = "img:not([alt]), img[alt='']";

pub fn use_failed_picture_removal() {
    let capture = EventListenerOptions::run_in_capture_phase();
    let listener = EventListener::new_with_options(&document(), "error", capture, |event| {
        let picture = event.target().map(JsCast::unchecked_into::<HtmlImageElement>);
        picture.filter(|picture| picture.matches(PICTURES) == Ok(true)).inspect(|picture| picture.remove());
    });
    InBrowser::new(|| Rc::new(listener));
    // These may have failed before anything listened.
    // An SVG with no size looks the same, so each is tried again.
    let Ok(pictures) = document().query_selector_all(PICTURES) else { return };
    for picture in (0..pictures.length()).filter_map(|n| pictures.item(n)) {
        let picture: HtmlImageElement = picture.unchecked_into();
        if picture.complete() && picture.natural_width() == 0 {
            _ = picture.get_attribute("src").map(|url| picture.set_attribute("src", &url));
        }
    }
}
