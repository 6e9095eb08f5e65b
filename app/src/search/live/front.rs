//! Hides the front page behind results, and fetches it for a page that was loaded with a query.

use std::cell::Cell;

use idlewire_scheduler::{Task, yield_now};
use web_sys::Element;

use super::download;
use crate::impressions::observer;
use crate::{card, dom};

thread_local! {
    static FRONT: Element = dom::element(".front");
    static IS_FETCHED: Cell<bool> = const { Cell::new(false) };
}

pub fn set_shown(shown: bool) {
    FRONT.with(|front| {
        dom::set_flag(front, "data-covered", !shown);
        if shown && front.first_element_child().is_none() && !IS_FETCHED.replace(true) {
            Task::new("front page").spawn(fill(front.clone()));
        }
    });
}

async fn fill(front: Element) {
    let mut failures = 0;
    let html = loop {
        let bytes = download::fetch("/front", failures > 0).await.ok().flatten();
        if let Some(html) = bytes.and_then(|bytes| String::from_utf8(bytes).ok()) {
            break html;
        }
        failures += 1;
        download::pause(failures).await;
    };
    // Each line is one whole element.
    for line in html.split('\n') {
        _ = front.insert_adjacent_html("beforeend", line);
        let cards = front.last_element_child().map(|added| dom::select_all(&added, card::SELECTOR));
        cards.into_iter().flatten().for_each(|card| observer::watch(&card));
        yield_now().await;
    }
}
