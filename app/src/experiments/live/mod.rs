//! Puts the page under the conditions that its address asks for.

pub mod busy_load;
mod faults;
mod loads;

use std::cell::{Cell, OnceCell, RefCell};
use std::time::Duration;

use idlewire_app::dom;
use idlewire_app::mode::Mode;
use idlewire_app::settings::{self, INDEX_DEADLINE, SLOW_FILTER_MS};

pub use self::loads::STAGE_CLASS;
use super::{SLICES, Setup, Trial, Typing};
use crate::inspector::live::note;
use crate::timeline::Key;

/// A slice that no search outlasts.
const UNSLICED_MS: f64 = 3_600_000.0;

thread_local! {
    static SETUP: Cell<Option<Setup>> = const { Cell::new(None) };
    static REFUSAL: OnceCell<String> = const { OnceCell::new() };
    /// By slice length.
    static TYPING: RefCell<[Typing; SLICES.len()]> = RefCell::default();
}

/// It must come before the scheduler's first use, when that looks for the browser's APIs.
pub fn start() {
    let parameters = dom::address().search_params();
    match parameters.get("experiment").map(|name| Setup::parse(&name, parameters.get("with").as_deref())) {
        Some(Ok(setup)) => begin(setup),
        Some(Err(refusal)) => REFUSAL.with(|cell| _ = cell.set(refusal)),
        None => {}
    }
}

pub fn setup() -> Option<Setup> {
    SETUP.get()
}

/// Why the address started no experiment, if it asked for one.
pub fn refusal() -> Option<String> {
    REFUSAL.with(|refusal| refusal.get().cloned())
}

/// Changes to another variant of the running experiment. Returns false if that takes a reload.
pub fn switch_to(setup: Setup) -> bool {
    if setup.needs_no_reload() {
        apply(setup);
        dom::keep_in_address("with", setup.variant.map_or("", |variant| variant.name));
    }
    setup.needs_no_reload()
}

fn begin(setup: Setup) {
    settings::experiment(|settings| settings.eager_archive = true);
    apply(setup);
    match setup.trial() {
        Trial::SlowSearch => settings::experiment(|settings| settings.filter_cost_ms = SLOW_FILTER_MS),
        Trial::BusyLoad => busy_load::start(),
        Trial::RunawayBanner => loads::start_banner(),
        Trial::OlderBrowser => faults::remove_scheduling_apis(),
        Trial::SaveData => settings::experiment(|settings| settings.save_data = true),
        Trial::Unreachable => faults::intercept_batches(),
        Trial::NoIdleTime => {}
    }
    // Last, since it reads the scheduler's clock, which counts as a use.
    note(|notes, _| notes.viewport.width = setup.experiment.window_ms);
}

/// All that differs between an experiment's variants.
fn apply(setup: Setup) {
    SETUP.set(Some(setup));
    match setup.trial() {
        Trial::SlowSearch => settings::experiment(|settings| {
            settings.search_slice = Duration::from_millis(setup.slice().unwrap_or(UNSLICED_MS) as u64);
        }),
        Trial::NoIdleTime => loads::set_animation(setup.is_with("running")),
        Trial::RunawayBanner => {
            loads::set_banner_demoted(setup.is_with("demoted"));
            let deadline = setup.is_with("deadline").then_some(INDEX_DEADLINE);
            settings::experiment(|settings| settings.index_deadline = deadline);
        }
        Trial::Unreachable => faults::set_cut_off(setup.is_with("cut")),
        Trial::BusyLoad | Trial::OlderBrowser | Trial::SaveData => {}
    }
}

/// The bar's switch has slowed the search, where no experiment does.
fn is_slow_phone() -> bool {
    settings::get().filter_cost_ms > 0 && setup().is_none_or(|setup| setup.trial() != Trial::SlowSearch)
}

pub fn load_in_words() -> String {
    match (setup(), is_slow_phone()) {
        (Some(setup), true) => setup.in_words() + ", slow phone",
        (Some(setup), false) => setup.in_words(),
        (None, true) => "Slow phone".into(),
        (None, false) => "No synthetic load".into(),
    }
}

/// Starts afresh under the same load.
pub fn address_in(mode: Mode) -> String {
    let address =
        setup().map_or_else(|| format!("/?inspect=1&mode={}", mode.name()), |setup| setup.address(mode));
    address + if is_slow_phone() { "&slow=1" } else { "" }
}

/// The search box's text has changed, after this key.
pub fn on_typed(key: Option<&Key>) {
    let setup =
        setup().filter(|setup| setup.trial() == Trial::SlowSearch && settings::get().filter_cost_ms > 0);
    if let (Some(setup), Some(key)) = (setup, key) {
        with_typing(setup.slice().filter(|_| !settings::is_naive()), |typing| typing.add(*key));
    }
}

pub fn keys_typed_with(slice: Option<f64>) -> Vec<Key> {
    with_typing(slice, |typing| typing.keys().to_vec())
}

fn with_typing<T>(slice: Option<f64>, visit: impl FnOnce(&mut Typing) -> T) -> T {
    let column = SLICES.iter().position(|other| *other == slice).expect("each variant names a slice length");
    TYPING.with_borrow_mut(|typing| visit(&mut typing[column]))
}
