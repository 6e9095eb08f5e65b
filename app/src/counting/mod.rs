//! Counts what a reader sees, clicks and reads, and prefetches what they dwell on.
//! It is in the first download.

mod reads;
pub mod vitals;
pub mod wire;

use idlewire_leptos::delivery::DEFAULT_ENDPOINT;
use idlewire_leptos::impressions::{ImpressionOptions, provide_impressions_with_options};
use idlewire_leptos::prefetch::{UsePrefetchOptions, use_prefetch_with_options};
use leptos::prelude::*;
use wasm_bindgen::UnwrapThrowExt;

use self::vitals::use_vitals;
use self::wire::{Batch, Reason};
use crate::activity::{Event, use_activity};
use crate::card::{ID_ATTRIBUTE, PLACE_ATTRIBUTE};
use crate::pictures::use_failed_picture_removal;
use crate::search::use_search_shortcut;
use crate::settings::use_settings;

/// Prefetches and the archive's download read their timings, and browsers keep only 250 unless asked.
const RESOURCE_TIMINGS: u32 = 5_000;

/// Counts the cards inside it, both those that the server rendered and those that islands add.
#[island]
pub fn Counting(children: Children) -> impl IntoView {
    let (settings, activity) = (use_settings(), use_activity());
    let article = settings.read_untracked().page.article.clone();
    // Other pages than the front have next to no work, and would only blur the comparison of modes.
    let vitals = (article.is_none() && !settings.read_untracked().page.is_section).then(use_vitals);
    let is_editor = cfg!(feature = "hydrate") && article.is_some() && reads::is_from_the_figures();
    let options = ImpressionOptions::default()
        .endpoint(settings.read_untracked().url(DEFAULT_ENDPOINT))
        .attribute(ID_ATTRIBUTE)
        .placement_attribute(PLACE_ATTRIBUTE)
        .clicks(true)
        .naive(settings.read_untracked().is_naive())
        .payload(move |batch| {
            let vitals =
                vitals.filter(|_| batch.reason == Reason::Hidden).and_then(|vitals| vitals.take_if_changed());
            Batch::new(batch, vitals).filter(|_| !is_editor)
        });
    let impressions = provide_impressions_with_options(options);
    let may_prefetch = move || !is_editor && !settings.read_untracked().page.save_data;
    let mut options = UsePrefetchOptions::default().enabled(may_prefetch);
    if let Some(sample) = settings.read_untracked().page.sample.clone() {
        options = options.url(move |id| format!("{sample}/a/{id}"));
    }
    let prefetch = use_prefetch_with_options(impressions, options);

    if let Some(id) = article {
        reads::report_reads(impressions, id, settings.read_untracked().page.is_prefetched);
    }
    impressions.on_event(move |event| activity.report(Event::Impression(event.clone())));
    impressions.on_delivery(move |event| activity.report(Event::Delivery(event.clone())));
    prefetch.on_event(move |event| activity.report(Event::Prefetch(event.clone())));
    if cfg!(feature = "hydrate") {
        impressions.watch_within(&document().body().unwrap_throw());
        window().performance().unwrap_throw().set_resource_timing_buffer_size(RESOURCE_TIMINGS);
        use_search_shortcut();
        use_failed_picture_removal();
    }
    children()
}
