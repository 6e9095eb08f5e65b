//! Prefetches a page with `<link rel="prefetch">`.

use js_sys::Promise;
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlLinkElement};

use super::Outcome;
use crate::browser::{property, resource_timing};

/// A browser may ignore a link without any event, which would block the queue for ever.
const TIMEOUT_MS: i32 = 10_000;

fn new_link() -> HtmlLinkElement {
    document().create_element("link").unwrap_throw().unchecked_into()
}

/// WebKit lacks it, and would not reuse a `fetch` for a navigation either.
pub fn is_supported() -> bool {
    new_link().rel_list().supports("prefetch") == Ok(true)
}

/// The address of an element that is a link, or of the first link in it.
pub fn href_of(element: &Element) -> Option<String> {
    element.get_attribute("href").or_else(|| element.query_selector("a[href]").ok()??.get_attribute("href"))
}

pub fn prefetch(url: &str) -> impl Future<Output = Outcome> + use<> {
    let link = new_link();
    link.set_rel("prefetch");
    link.set_href(url);
    let ended = JsFuture::from(Promise::new(&mut |end, _| {
        link.set_onload(Some(&end));
        link.set_onerror(Some(&end));
        _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&end, TIMEOUT_MS);
    }));
    _ = document().head().map(|head| head.append_child(&link));
    async move {
        let has_loaded = ended.await.is_ok_and(|event| property(&event, "type") == "load");
        let timing = resource_timing(&link.href());
        let status = timing.as_ref().and_then(|timing| property(timing, "responseStatus").as_f64());
        if !has_loaded || status.is_some_and(|status| status >= 400.0) {
            link.remove();
            Outcome::Failed
        } else if timing.is_some_and(|timing| timing.transfer_size() == 0.0) {
            Outcome::FromCache
        } else {
            Outcome::Fetched
        }
    }
}
