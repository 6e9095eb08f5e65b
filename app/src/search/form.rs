//! The search box.

use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use idlewire_leptos::InBrowser;
use idlewire_search::MAX_QUERY_CHARS;
use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::history::History;
use super::parameters::Kept;
use super::state::SearchState;

/// The filters beside the results belong to the form by this id.
pub const FORM_ID: &str = "search";
/// Safari ends a composition before the key that ended it, and marks that key only with this code.
const IME_KEY_CODE: u32 = 229;

/// The form as the server answers it. The box is never given a `prop:value`, which would overwrite what was
/// typed before hydration.
#[component]
pub fn PlainSearchForm(
    #[prop(optional)] text: String,
    #[prop(optional)] kept: Kept,
    #[prop(optional)] input: NodeRef<html::Input>,
) -> impl IntoView {
    view! {
        <form id=FORM_ID role="search" action="/" lang="en">
            <input
                node_ref=input
                type="search"
                name="q"
                value=text
                aria-label="Search every story"
                aria-keyshortcuts="/"
                placeholder="Search every story"
                maxlength=MAX_QUERY_CHARS
                enterkeyhint="search"
                autocomplete="off"
                spellcheck="false"
                dir="auto"
            />
            {kept.0.into_iter().map(|(name, value)| view! { <input type="hidden" name=name value=value /> }).collect_view()}
            <button>"Search"</button>
        </form>
    }
}

/// The same form, answered as it is typed in.
#[component]
pub fn SearchBox(history: History) -> impl IntoView {
    let search: SearchState = expect_context();
    // A key's handler only notes the text.
    let note_text = move || {
        let Some(input) = search.input.get_untracked() else { return };
        if input.value() != search.request.read_untracked().text {
            search.edit(|request| request.text = input.value());
            history.draft();
        }
    };
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        history.commit();
        search.edition.check();
        // Taking the focus from the box closes a phone's keyboard.
        if !search.is_blank() {
            _ = search.heading.get_untracked().map(|heading| heading.focus());
        }
    };
    let focus = move |_| {
        search.archive.want_whole();
        search.edition.check();
    };
    Effect::new(move |_| {
        // The reader, or the browser as it restored the form, may have been quicker than the hydration.
        untrack(note_text);
        if search.input.get_untracked().is_some_and(|input| input.matches(":focus") == Ok(true)) {
            search.archive.want_whole();
        }
        on_key("Escape", move |event| {
            if let Some(input) = search.input.get_untracked().filter(|input| !input.value().is_empty()) {
                event.prevent_default();
                input.set_value("");
                note_text();
                history.return_to_front();
            }
        })
    });
    view! {
        <PlainSearchForm
            text=search.request.read_untracked().text.clone()
            kept=search.kept.get_value()
            input=search.input
            on:input=move |_| note_text()
            on:focusin=focus
            on:submit=submit
        />
    }
}

/// Lets `/` focus the box. It is part of the first download, since it must work before the search has loaded.
pub fn use_search_shortcut() {
    let listener = on_key("/", |event| {
        let is_typing =
            document().active_element().is_some_and(|focused| focused.matches(":read-write") == Ok(true));
        if let Ok(Some(input)) = document().query_selector("[aria-keyshortcuts='/']")
            && !(is_typing || event.ctrl_key() || event.meta_key())
        {
            event.prevent_default();
            _ = input.unchecked_into::<HtmlElement>().focus();
        }
    });
    InBrowser::new(|| Rc::new(listener));
}

/// Hears a key anywhere on the page, unless it belongs to an input method.
fn on_key(key: &'static str, handle: impl Fn(&KeyboardEvent) + 'static) -> EventListener {
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(&window(), "keydown", options, move |event| {
        // Autofill sends key events that are no `KeyboardEvent`.
        let event = event.dyn_ref::<KeyboardEvent>();
        event
            .filter(|event| event.key() == key && !event.is_composing() && event.key_code() != IME_KEY_CODE)
            .map(&handle);
    })
}
