//! Makes the prefetches, from the idle queue.

use std::cell::RefCell;

use idlewire_scheduler::Idle;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, Response};

use super::turns::Turns;
use crate::events::{self, Event};
use crate::impressions::observer;
use crate::{dom, settings};

/// A browser may ignore a link without saying so, and its turn must not be held for ever.
const PATIENCE_MS: i32 = 10_000;

thread_local!(static TURNS: RefCell<Turns> = RefCell::default());

/// Naive mode prefetches every headline that it sees, there and then.
pub fn on_seen(id: &str) {
    if settings::is_naive() && !settings::saves_data() {
        start(id.to_owned());
    }
}

pub fn on_viewable(id: &str) {
    if !settings::is_naive() {
        TURNS.with_borrow_mut(|turns| turns.want(id));
        book();
    }
}

pub fn drop_waiting() {
    TURNS.with_borrow_mut(Turns::drop_waiting);
}

fn book() {
    if TURNS.with_borrow(Turns::can_start) {
        Idle::new("prefetch").key("prefetch").run(|_| {
            if settings::saves_data() {
                drop_waiting();
            }
            observer::catch_up();
            while let Some(id) = TURNS.with_borrow_mut(|turns| turns.start_next(observer::is_in_view)) {
                start(id);
            }
        });
    }
}

fn start(id: String) {
    events::report(Event::PrefetchStarted { id: &id });
    let path = ["/a/", &id].concat();
    let link = dom::document().create_element("link").unwrap_throw();
    let rel: web_sys::DomTokenList = dom::property(&link, "relList").unchecked_into();
    let has_link = rel.supports("prefetch") == Ok(true);
    let request = JsFuture::from(if has_link { by_link(&link, &path) } else { by_fetch(&path) });
    dom::timer("await prefetch", 0.0).spawn(async move {
        // A fetch is cached only once its body has been read.
        if let (Ok(response), false) = (request.await, has_link)
            && let Ok(body) = response.unchecked_into::<Response>().array_buffer()
        {
            _ = JsFuture::from(body).await;
        }
        events::report(Event::PrefetchEnded { id: &id });
        TURNS.with_borrow_mut(|turns| turns.finish(&id));
        book();
    });
}

fn by_link(link: &Element, path: &str) -> Promise {
    dom::set_attribute(link, "rel", "prefetch");
    dom::set_attribute(link, "href", path);
    _ = dom::element("head").append_child(link);
    Promise::new(&mut |settle, _| {
        for name in ["load", "error"] {
            _ = link.add_event_listener_with_callback_and_bool(name, &settle, false);
        }
        _ = dom::window().set_timeout_with_callback_and_timeout_and_arguments_0(&settle, PATIENCE_MS);
    })
}

/// A header marks it, since another URL would miss the cache. Scripts may not set `Sec-Purpose`.
fn by_fetch(path: &str) -> Promise {
    let headers = dom::options(&[("Purpose", "prefetch".into())]);
    dom::window()
        .fetch_with_str_and_init(path, &dom::options(&[("headers", headers), ("priority", "low".into())]))
}
