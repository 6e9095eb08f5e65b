//! Keeps each mode's last run for as long as the tab is open. Storage may be blocked, and then none is kept.

use idlewire_app::mode::Mode;
use idlewire_app::{dom, settings};
use web_sys::Storage;

use super::{note, read};
use crate::experiments;
use crate::inspector::score::Score;

pub fn start() {
    follow_load();
    dom::listen(&dom::window(), "pagehide", |_| save());
    // The bar's switch changes the load in its own handler, which has run once the event is back here.
    _ = dom::window().add_event_listener_with_callback("change", &dom::callback(|_| follow_load()));
}

pub fn follow_load() {
    note(|notes, _| notes.run_under(experiments::live::load_in_words()));
}

pub fn last(mode: Mode) -> Option<Score> {
    serde_json::from_str(&storage()?.get_item(&key(mode)).ok()??).ok()
}

fn save() {
    if let (Some(storage), Ok(score)) = (storage(), read(|notes| serde_json::to_string(&notes.score))) {
        _ = storage.set_item(&key(settings::get().mode), &score);
    }
}

fn storage() -> Option<Storage> {
    dom::window().session_storage().ok()?
}

fn key(mode: Mode) -> String {
    format!("idlewire:scoreboard:{}", mode.name())
}
