//! A prefetched article makes no request when it is opened, so its page reports the read.

use idlewire_leptos::impressions::{ImpressionEvent, Impressions, Record};
use leptos::prelude::*;
use web_sys::Url;

use super::wire::{PREFETCH_USED, READ};
use crate::address;

/// `is_prefetched` says that the server made this page in answer to a prefetch.
pub fn report_reads(impressions: Impressions, id: String, is_prefetched: bool) {
    let is_unused_prefetch = std::cell::Cell::new(is_prefetched);
    impressions.on_event(move |event| {
        if matches!(event, ImpressionEvent::Shown { is_new_view: true }) {
            let record = |kind| impressions.record(Record { kind, key: id.clone(), placement: None });
            record(READ);
            if is_unused_prefetch.take() && is_first_visit() {
                record(PREFETCH_USED);
            }
        }
    });
}

/// An editor who follows a link from `/stats` or the overlay is no reader.
pub fn is_from_the_figures() -> bool {
    Url::new(&document().referrer()).is_ok_and(|from| {
        let is_overlay = from.search_params().get("overlay").as_deref() == Some("1");
        from.origin() == address::current().origin() && (from.pathname() == "/stats" || is_overlay)
    })
}

/// Not a reload, nor a step through the history.
fn is_first_visit() -> bool {
    let entry =
        window().performance().map(|performance| performance.get_entries_by_type("navigation").get(0));
    entry.is_some_and(|entry| {
        js_sys::Reflect::get(&entry, &"type".into()).is_ok_and(|kind| kind == "navigate")
    })
}
