//! The list of results in the DOM. A key changes one page of it at most.

use std::cell::{Cell, RefCell};

use idlewire_scheduler::Handle;
use js_sys::Array;
use wasm_bindgen::prelude::*;
use web_sys::{Element, IntersectionObserver, IntersectionObserverEntry};

use super::front;
use crate::impressions::observer;
use crate::numbers::grouped;
use crate::search::{Archive, Matches, PAGE, tally};
use crate::{card, dom};

/// The least height of a row, as in the style sheet, and of all that is above the first.
const ROW_PIXELS: usize = 120;
const ABOVE_ROWS_PIXELS: usize = 100;
/// Rows are held until typing has paused for this long, or the reader scrolls or leaves the box.
const HOLD_MS: f64 = 300.0;

const INCOMPLETE: &str = "This list is incomplete: part of the archive did not load. Trying again…";

struct List {
    element: Element,
    status: Element,
    progress: Element,
    /// The link to the next page. When it nears the viewport, the list grows instead.
    more: Element,
    more_observer: IntersectionObserver,
    /// The text that the cards answer.
    text: RefCell<String>,
    ids: RefCell<Vec<String>>,
    /// The cards that the observer has been given: all but those that are held.
    watched: RefCell<Vec<Element>>,
    /// Rows below the viewport, which are in the DOM but are not laid out while the reader types.
    held: Cell<Option<(Element, Handle<()>)>>,
    is_from_server: Cell<bool>,
    wanted: Cell<usize>,
    is_busy: Cell<bool>,
}

thread_local!(static LIST: List = List::from_page());

/// Returns the text that the server's list answers.
pub fn start() -> String {
    LIST.with(|list| {
        dom::listen(&list.more, "click", |event| {
            if LIST.with(|list| list.can_grow() && !(list.is_from_server.get() && list.is_busy.get())) {
                event.prevent_default();
                grow();
            }
        });
        // For a new tab. The address is slow to build, so it is not kept current with every key.
        dom::listen(&list.more, "pointerdown", |_| LIST.with(List::point_more_at_text));
        for name in ["scroll", "resize", "focusout"] {
            dom::listen(&dom::window(), name, |_| release_rows());
        }
        list.watch_more();
        list.text.borrow().clone()
    })
}

/// Lets the rows below the viewport be laid out and seen.
fn release_rows() {
    LIST.with(List::release);
}

pub fn is_busy() -> bool {
    LIST.with(|list| list.is_busy.get())
}

pub fn set_busy(is_busy: bool) {
    LIST.with(|list| {
        if list.is_busy.replace(is_busy) != is_busy {
            dom::set_attribute(&list.element, "aria-busy", if is_busy { "true" } else { "false" });
        }
    });
}

pub fn show(text: &str, matches: &Matches, archive: &Archive, has_failed: bool) {
    let is_blank = matches.query.is_blank();
    let is_final = is_blank || (archive.is_complete() && matches.among == archive.stories());
    let count = if is_blank { 0 } else { matches.count() };
    LIST.with(|list| {
        let is_new = *list.text.borrow() != text;
        if is_new {
            list.text.replace(text.to_owned());
            list.wanted.set(PAGE);
            dom::set_attribute(&list.element, "data-query", text);
        }
        // The server's answer is whole, so it stays until ours is too.
        if is_new || is_final || !list.is_from_server.get() {
            let stories: Vec<_> = matches.stories().take(count.min(list.wanted.get())).collect();
            list.fill(&stories, is_new, matches, archive);
            dom::set_attribute(&list.element, "data-total", &count.to_string());
            dom::set_flag(&list.more, "hidden", count <= list.wanted.get());
            list.watch_more();
        }
        let status = match (is_blank, is_final, has_failed) {
            (true, ..) => Some(String::new()),
            (_, true, _) => Some(tally(count)),
            (.., true) => Some(INCOMPLETE.to_owned()),
            _ if list.is_from_server.get() => None,
            _ => Some(grouped(count) + " found so far. Loading the rest of the archive…"),
        };
        if let Some(status) = status {
            list.status.set_text_content(Some(&status));
        }
        dom::set_flag(&list.progress, "hidden", is_final);
        if !is_final {
            let percent = 100 * archive.stories() / archive.totals().stories.max(1);
            dom::set_attribute(&list.progress, "value", &percent.to_string());
        }
    });
    front::set_shown(is_blank);
    set_busy(!is_final);
}

fn grow() {
    LIST.with(|list| list.wanted.set(list.ids.borrow().len() + PAGE));
    super::on_more_wanted();
}

fn on_more_moved(entries: JsValue) {
    let latest: IntersectionObserverEntry = entries.unchecked_into::<Array>().pop().unchecked_into();
    if latest.is_intersecting() && LIST.with(|list| list.can_grow() && !list.is_busy.get()) {
        grow();
    }
}

impl List {
    fn from_page() -> Self {
        let element = dom::element("[data-results]");
        let cards: Vec<_> = dom::select_all(&element, card::SELECTOR).collect();
        let options = dom::options(&[("rootMargin", "100%".into())]);
        Self {
            status: dom::element(".results [role=status]"),
            progress: dom::element(".results progress"),
            more: dom::element(".results [rel=next]"),
            more_observer: IntersectionObserver::new_with_options(&dom::callback(on_more_moved), &options)
                .unwrap_throw(),
            text: element.get_attribute("data-query").unwrap_or_default().into(),
            ids: RefCell::new(
                cards.iter().filter_map(|card| card.get_attribute(card::ID_ATTRIBUTE)).collect(),
            ),
            watched: RefCell::new(cards),
            held: Cell::new(None),
            is_from_server: Cell::new(true),
            wanted: Cell::new(PAGE),
            is_busy: Cell::new(false),
            element,
        }
    }

    /// A later page from the server keeps its plain link.
    fn can_grow(&self) -> bool {
        !self.is_from_server.get() || !dom::address().search_params().has("page")
    }

    fn point_more_at_text(&self) {
        if !self.is_from_server.get() {
            dom::set_attribute(
                &self.more,
                "href",
                &(dom::address_with("q", &self.text.borrow()) + "&page=2"),
            );
        }
    }

    /// Observing afresh reports the link even if it never left the viewport.
    fn watch_more(&self) {
        self.more_observer.unobserve(&self.more);
        self.more_observer.observe(&self.more);
    }

    fn fill(&self, stories: &[usize], is_new: bool, matches: &Matches, archive: &Archive) {
        if self.is_from_server.replace(false) {
            dom::select_all(&dom::element(".results"), "[rel=prev]").for_each(|link| link.remove());
        }
        let mut ids = self.ids.borrow_mut();
        let is_on_its_card = |(story, id): (&usize, &String)| archive.id(*story) == Some(id);
        let has_only_grown =
            !is_new && ids.len() <= stories.len() && stories.iter().zip(&*ids).all(is_on_its_card);
        if has_only_grown && ids.len() == stories.len() {
            return;
        }
        // Cards that the reader may have scrolled to stay, which keeps their place and focus.
        let is_at_top = self.take_held().is_some()
            || is_new
            || (ids.len() <= rows_in_viewport() && self.element.matches(":focus-within") != Ok(true));
        if is_at_top || !has_only_grown {
            observer::forget(&self.watched.take());
            ids.clear();
        }

        let is_afresh = ids.is_empty();
        let near = if is_afresh { rows_in_viewport().min(stories.len()) } else { 0 };
        let mut html = String::with_capacity(512 * (stories.len() - ids.len()));
        for (place, card) in stories[ids.len()..].iter().filter_map(|story| archive.card(*story)).enumerate()
        {
            // The parser closes it.
            html.push_str(if place == near { "<div class=\"far\">" } else { "" });
            card.write(None, &matches.query, &mut html);
            ids.push(card.id.into_owned());
        }
        if is_afresh {
            self.element.set_inner_html(&html);
        } else {
            _ = self.element.insert_adjacent_html("beforeend", &html);
        }

        let holds = is_at_top && near < ids.len();
        if let Some(far) = self.element.last_element_child().filter(|_| holds) {
            dom::set_flag(&far, "data-held", true);
            self.held.set(Some((far, dom::timer("release rows", HOLD_MS).run(release_rows as fn()))));
        }
        self.watch_up_to(if holds { near } else { usize::MAX });
    }

    fn take_held(&self) -> Option<Element> {
        let (far, timer) = self.held.take()?;
        timer.abort("the rows are no longer held");
        Some(far)
    }

    fn release(&self) {
        if let Some(far) = self.take_held() {
            dom::set_flag(&far, "data-held", false);
            self.watch_up_to(usize::MAX);
            self.watch_more();
        }
    }

    fn watch_up_to(&self, count: usize) {
        let mut watched = self.watched.borrow_mut();
        for card in dom::select_all(&self.element, card::SELECTOR).take(count).skip(watched.len()) {
            observer::watch(&card);
            watched.push(card);
        }
    }
}

fn rows_in_viewport() -> usize {
    let height = dom::property(&dom::window(), "innerHeight").as_f64().unwrap_or_default() as usize;
    height.saturating_sub(ABOVE_ROWS_PIXELS).div_ceil(ROW_PIXELS)
}
