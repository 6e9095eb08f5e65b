//! Keeps the bar's counts current, and works its switches.

use std::cell::Cell;

use idlewire_scheduler::now;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement};

use crate::events::{self, Event};
use crate::numbers::grouped;
use crate::{dom, settings};

/// Counts are drawn together, and apart from the work that they count.
const DRAW_AFTER_MS: f64 = 200.0;

#[derive(Clone, Copy, Default)]
struct Counts {
    seen: usize,
    batches: usize,
    prefetches: usize,
    worst_key_delay_ms: Option<usize>,
}

thread_local! {
    static COUNTS: Cell<Counts> = Cell::default();
    static DRAW_IS_BOOKED: Cell<bool> = const { Cell::new(false) };
}

pub fn start() {
    events::listen(|event| match event {
        Event::Seen { .. } => update(&|counts| counts.seen += 1),
        Event::Batched { .. } => update(&|counts| counts.batches += 1),
        Event::PrefetchStarted { .. } => update(&|counts| counts.prefetches += 1),
        _ => {}
    });
    dom::listen(&dom::window(), "keydown", |event| {
        let delay = Some((now() - event.time_stamp()) as usize);
        update(&|counts| counts.worst_key_delay_ms = counts.worst_key_delay_ms.max(delay));
    });
    dom::listen(&dom::element(".bar"), "click", keep_other_parameters);
    dom::listen(&slow_switch(), "change", |_| follow_slow_switch());
    // The reader may have been quicker than the hydration.
    if slow_switch().checked() {
        follow_slow_switch();
    }
    slow_switch().set_checked(settings::get().filter_cost_ms > 0);
}

fn slow_switch() -> HtmlInputElement {
    dom::element(".bar [role=switch]").unchecked_into()
}

fn follow_slow_switch() {
    let is_on = slow_switch().checked();
    settings::experiment(|settings| {
        settings.filter_cost_ms = if is_on { settings::SLOW_FILTER_MS } else { 0 }
    });
    dom::keep_in_address("slow", if is_on { "1" } else { "" });
    update(&|counts| counts.worst_key_delay_ms = None);
}

/// The page is rendered once for every address, so a link learns the rest of this one as it is followed.
fn keep_other_parameters(event: web_sys::Event) {
    if let Some(link) = event.target().map(JsCast::unchecked_into::<Element>)
        && let (Some(name), Some(value)) = (link.get_attribute("data-set"), link.get_attribute("data-to"))
    {
        dom::set_attribute(&link, "href", &dom::address_with(&name, &value));
    }
}

fn update(change: &dyn Fn(&mut Counts)) {
    let mut counts = COUNTS.get();
    change(&mut counts);
    COUNTS.set(counts);
    if !DRAW_IS_BOOKED.replace(true) {
        dom::after("bar", DRAW_AFTER_MS, draw);
    }
}

fn draw() {
    DRAW_IS_BOOKED.set(false);
    let Counts { seen, batches, prefetches, worst_key_delay_ms } = COUNTS.get();
    let delay = worst_key_delay_ms.map_or_else(|| "–".to_owned(), |ms| grouped(ms) + " ms");
    let texts = [grouped(seen), grouped(batches), grouped(prefetches), delay];
    for (cell, text) in dom::select_all(&dom::element(".bar"), "[data-count]").zip(&texts) {
        if cell.text_content().as_ref() != Some(text) {
            cell.set_text_content(Some(text));
        }
    }
}
