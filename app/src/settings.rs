//! How this page view runs: what the server chose, and what the bar and the experiments change.

use std::cell::Cell;
use std::time::Duration;

use idlewire_scheduler::DEFAULT_SLICE;

use crate::dom;
use crate::impressions::wire::Group;
use crate::mode::Mode;

/// What the "slow phone" switch adds to each search.
pub const SLOW_FILTER_MS: u32 = 240;
pub const INDEX_DEADLINE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct Settings {
    pub mode: Mode,
    pub group: Group,
    /// The request had the `Save-Data` header.
    pub save_data: bool,
    /// The whole archive is fetched at once, and not when the search box is first focused.
    pub eager_archive: bool,
    /// Synthetic load: milliseconds of busy work in each search.
    pub filter_cost_ms: u32,
    pub search_slice: Duration,
    pub index_deadline: Option<Duration>,
}

thread_local!(static SETTINGS: Cell<Settings> = Cell::new(from_page()));

fn from_page() -> Settings {
    let body = dom::element("body");
    let parameters = dom::address().search_params();
    let is_slow = body.has_attribute("data-bar") && parameters.get("slow").as_deref() == Some("1");
    let is_picked = parameters.has("mode") || parameters.has("inspect");
    Settings {
        mode: body.get_attribute("data-mode").and_then(|name| Mode::from_name(&name)).unwrap_or_default(),
        group: match (is_slow, is_picked) {
            (true, _) => Group::Synthetic,
            (_, true) => Group::Picked,
            _ => Group::Assigned,
        },
        save_data: body.has_attribute("data-save-data"),
        eager_archive: body.has_attribute("data-eager-archive"),
        filter_cost_ms: if is_slow { SLOW_FILTER_MS } else { 0 },
        search_slice: DEFAULT_SLICE,
        index_deadline: Some(INDEX_DEADLINE),
    }
}

pub fn get() -> Settings {
    SETTINGS.get()
}

/// A view whose settings were changed is no longer evidence about real readers.
pub fn experiment(change: impl FnOnce(&mut Settings)) {
    let mut settings = Settings { group: Group::Synthetic, ..get() };
    change(&mut settings);
    SETTINGS.set(settings);
}

pub fn is_naive() -> bool {
    get().mode == Mode::Naive
}

/// Whether to fetch only what the reader asks for. The connection can change, so this is asked each time.
pub fn saves_data() -> bool {
    let connection = dom::property(&dom::window().navigator(), "connection");
    let speed = dom::property(&connection, "effectiveType").as_string();
    get().save_data
        || dom::property(&connection, "saveData").is_truthy()
        || matches!(speed.as_deref(), Some("2g" | "slow-2g"))
}
