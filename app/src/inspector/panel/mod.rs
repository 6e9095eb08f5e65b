//! What the dock holds. Every box has a fixed size, so a new figure moves nothing.

mod batches;
mod chart;
mod experiment;
mod gauges;
mod outcome;
mod scoreboard;

use std::time::Duration;

use idlewire_app::dom;
use idlewire_app::numbers::{counted, grouped};
use idlewire_scheduler::now;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::Notes;
use super::live::{self, labels};
use crate::timeline::ms;

const REFRESH_EVERY: Duration = Duration::from_millis(250);

thread_local!(static REFRESHED: ArcTrigger = ArcTrigger::new());

pub fn mount() {
    let start = now();
    let panel = || {
        view! {
            {chart::chart()}
            <div class="inspector-details">
                {experiment::experiments()} {scoreboard::scoreboard()} {gauges::gauges()} {batches::batches()}
            </div>
            {experiment::stage()}
        }
    };
    leptos::mount::mount_to(dom::element("[data-inspector]").unchecked_into(), panel).forget();
    labels::set_shown(true);
    set_interval(refresh, REFRESH_EVERY);
    live::charge(start);
}

fn refresh() {
    if live::take_news() {
        let start = now();
        labels::update();
        REFRESHED.with(Notify::notify);
        // It runs after the effects that were just woken.
        wasm_bindgen_futures::spawn_local(async move { live::charge(start) });
    }
}

/// Something read from the notes, as of the last refresh.
fn reading<T: PartialEq + Send + Sync + 'static>(
    read: impl Fn(&Notes) -> T + Send + Sync + 'static,
) -> Memo<T> {
    Memo::new(move |_| {
        REFRESHED.with(Track::track);
        live::read(&read)
    })
}

/// Text that follows the notes.
fn text(read: impl Fn(&Notes) -> String + Send + Sync + 'static) -> Memo<String> {
    let read: Box<dyn Fn(&Notes) -> String + Send + Sync> = Box::new(read);
    reading(read)
}

/// Changes the notes for the user, who sees it at once.
fn act(change: impl FnOnce(&mut Notes, f64)) {
    live::note(change);
    refresh();
}

/// No finer than a browser's clock.
fn duration(time: f64) -> String {
    if time < 10.0 {
        ms((time * 10.0).round() / 10.0) + " ms"
    } else {
        grouped(time.round() as usize) + " ms"
    }
}
