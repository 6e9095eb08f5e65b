//! A page view's life: it is shown, hidden, perhaps shown again, and left. A restored page is a new view.
//!
//! There is no `unload` listener, which would keep the page out of the back/forward cache.

use std::cell::{Cell, OnceCell};

use idlewire_scheduler::now;

use super::batcher::Kind;
use super::wire::Reason;
use super::{beacon, courier, observer};
use crate::{dom, prefetch, vitals};

thread_local! {
    /// The story, on an article's page.
    static ARTICLE: OnceCell<String> = const { OnceCell::new() };
    static IS_SHOWN: Cell<bool> = const { Cell::new(false) };
    static WAS_SHOWN: Cell<bool> = const { Cell::new(false) };
    static HAS_LEFT: Cell<bool> = const { Cell::new(false) };
}

pub fn start_front_page() {
    vitals::start();
    start();
}

pub fn start_article() {
    let id = dom::element("[data-read]").get_attribute("data-read").unwrap_or_default();
    ARTICLE.with(|article| _ = article.set(id));
    start();
}

fn start() {
    courier::start();
    let window = dom::window();
    dom::listen(&window, "visibilitychange", |_| follow_visibility());
    dom::listen(&window, "prerenderingchange", |_| follow_visibility());
    dom::listen(&window, "pageshow", |_| {
        HAS_LEFT.set(false);
        follow_visibility();
    });
    dom::listen(&window, "pagehide", |_| {
        HAS_LEFT.set(true);
        follow_visibility();
        begin_new_view();
    });
    follow_visibility();
}

fn follow_visibility() {
    let document = dom::document();
    let is_shown =
        !HAS_LEFT.get() && !document.hidden() && !dom::property(&document, "prerendering").is_truthy();
    match (IS_SHOWN.replace(is_shown), is_shown) {
        (false, true) => on_shown(),
        (true, false) => on_hidden(),
        _ => {}
    }
}

fn on_shown() {
    let is_first_time = !WAS_SHOWN.replace(true);
    ARTICLE.with(|article| match article.get() {
        Some(id) if is_first_time => beacon::note(Kind::Read, id, now()),
        Some(_) => {}
        None => observer::resume(),
    });
    courier::adopt_saved();
}

fn on_hidden() {
    observer::pause();
    prefetch::drop_waiting();
    beacon::flush(Reason::Hidden, vitals::take_if_changed());
}

fn begin_new_view() {
    WAS_SHOWN.set(false);
    observer::begin_new_view();
    beacon::begin_new_view();
    vitals::begin_new_view();
}
