//! Keeps the request in the address and the reader's place in the history, so that Back and reload restore both.

use std::rc::Rc;
use std::time::Duration;

use gloo_events::{EventListener, EventListenerOptions};
use idlewire_leptos::{InBrowser, Timer};
use idlewire_search::Request;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event};

use super::answer::PAGE;
use super::parameters;
use super::place::Place;
use super::state::SearchState;
use crate::address;

/// The history is written once typing or scrolling pauses. Safari throws if it is written too often.
const TYPING_PAUSE: Duration = Duration::from_millis(300);
const SCROLLING_PAUSE: Duration = Duration::from_millis(100);
/// Focusing the box scrolls to within this many pixels of the top, which is not the reader's choice of place.
const BOX_DEPTH: f64 = 200.0;

/// An entry's state.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Entry {
    /// How many results were listed.
    count: usize,
    place: Place,
    /// Where the front page was when results covered it.
    front: Place,
}

#[derive(Clone, Copy)]
pub struct History {
    search: SearchState,
    paper: StoredValue<String>,
    timer: InBrowser<Timer>,
    front: StoredValue<Place>,
    /// The entry as it was before the reader began to type over it.
    committed: StoredValue<(Request, Entry)>,
    committed_url: StoredValue<String>,
    to_restore: RwSignal<Option<Place>>,
}

type Handler = fn(History, &Event);

const WINDOW_EVENTS: [(&str, Handler); 8] = [
    ("wheel", |history, _| history.stay()),
    ("touchmove", |history, _| history.stay()),
    ("scroll", |history, _| history.save_after(SCROLLING_PAUSE)),
    ("focusin", |history, _| history.save_after(SCROLLING_PAUSE)),
    // Safari gives a clicked link no focus.
    ("click", |history, event| history.save(event.target().and_then(|target| target.dyn_into().ok()))),
    ("pagehide", |history, _| history.save(document().active_element())),
    // The shortcut is about to scroll to the box.
    ("keydown", |history, event| {
        if event.target() != history.search.input.get_untracked().map(Into::into) {
            history.note_front(None);
        }
    }),
    ("popstate", |history, _| history.follow_entry()),
];

pub fn use_history(search: SearchState, paper: String) -> History {
    let history = History {
        search,
        paper: StoredValue::new(paper),
        timer: InBrowser::new(Rc::default),
        front: StoredValue::default(),
        committed: StoredValue::new((search.request.get_untracked(), Entry::default())),
        committed_url: StoredValue::default(),
        to_restore: RwSignal::new(None),
    };
    Effect::new(move |_| {
        untrack(|| history.adopt_state());
        WINDOW_EVENTS.map(|(name, handle)| {
            let capture = EventListenerOptions::run_in_capture_phase();
            EventListener::new_with_options(&window(), name, capture, move |event| handle(history, event))
        })
    });
    search.when_settled(
        move || history.to_restore.read().is_some(),
        move || _ = history.to_restore.write().take().map(|place| place.restore(search)),
    );
    history
}

impl History {
    /// The reader has typed. The current entry follows, and gets no successor until they press Enter.
    pub fn draft(self) {
        self.stay();
        self.save_after(TYPING_PAUSE);
    }

    /// The reader has moved on, so a place that has yet to be restored no longer is.
    fn stay(self) {
        self.to_restore.maybe_update(|place| place.take().is_some());
    }

    /// Makes an entry for the request, and puts back the one that it was typed over.
    pub fn commit(self) {
        let (earlier, entry) = self.committed.get_value();
        let request = self.search.request.get_untracked();
        if request != earlier {
            write(&entry, Some(self.committed_url.get_value()), web_sys::History::replace_state_with_url);
            write(&Entry::default(), url_for(&request), web_sys::History::push_state_with_url);
            self.committed.set_value((request, Entry::default()));
        }
        self.save(None);
    }

    pub fn return_to_front(self) {
        self.to_restore.set(Some(self.front.get_value().without_focus()));
        self.save_after(TYPING_PAUSE);
    }

    fn save_after(self, pause: Duration) {
        if let Some(timer) = self.timer.get() {
            timer.start("history", pause, move || self.save(document().active_element()));
        }
    }

    fn save(self, active: Option<Element>) {
        let request = self.search.request.get_untracked();
        document().set_title(&parameters::title(&request, &self.paper.read_value()));
        self.note_front(active.clone());
        let place = self.to_restore.get_untracked().unwrap_or_else(|| Place::now(self.search, active));
        let entry =
            Entry { count: self.search.ranks.read_untracked().len(), place, front: self.front.get_value() };
        write(&entry, url_for(&request), web_sys::History::replace_state_with_url);
        if self.committed.read_value().0 == request {
            let place = if self.search.is_blank() { entry.front.clone() } else { entry.place.clone() };
            self.committed.set_value((request, Entry { place, ..entry }));
            self.committed_url.set_value(address::current().href());
        }
    }

    fn note_front(self, active: Option<Element>) {
        let is_at_box = self.search.input.get_untracked().is_some_and(|input| {
            input.is_same_node(active.as_deref())
                && window().scroll_y().is_ok_and(|scroll| scroll < BOX_DEPTH)
        });
        if self.search.is_blank() && !is_at_box && self.to_restore.read_untracked().is_none() {
            self.front.set_value(Place::now(self.search, active));
        }
    }

    fn follow_entry(self) {
        let (request, page) = parameters::parse(&address::current().search());
        // A link to a section moves within the page, which the browser does itself.
        if request == *self.search.request.read_untracked() {
            return self.committed.set_value((request, Entry::default()));
        }
        self.search.input.get_untracked().inspect(|input| input.set_value(&request.text));
        self.search.edit(|current| *current = request);
        self.search.ranks.set((page - 1) * PAGE..page * PAGE);
        self.adopt_state();
        self.save_after(TYPING_PAUSE);
    }

    fn adopt_state(self) {
        self.committed_url.set_value(address::current().href());
        let state =
            window().history().and_then(|history| history.state()).ok().and_then(|state| state.as_string());
        let entry = state.and_then(|state| serde_json::from_str::<Entry>(&state).ok());
        self.committed.set_value((self.search.request.get_untracked(), entry.clone().unwrap_or_default()));
        if let Some(Entry { count, place, front }) = entry {
            self.search.ranks.update(|ranks| ranks.end = ranks.start + count.max(PAGE));
            self.front.set_value(front);
            self.to_restore.set(Some(place));
        }
    }
}

type WriteState = fn(&web_sys::History, &JsValue, &str, Option<&str>) -> Result<(), JsValue>;

/// `None` if the address holds the request already.
fn url_for(request: &Request) -> Option<String> {
    let is_in_address = parameters::parse(&address::current().search()).0 == *request;
    (!is_in_address).then(|| address::with(&parameters::of(request)))
}

fn write(entry: &Entry, url: Option<String>, how: WriteState) {
    if let (Ok(history), Ok(state)) = (window().history(), serde_json::to_string(entry)) {
        _ = how(&history, &state.into(), "", url.as_deref());
    }
}
