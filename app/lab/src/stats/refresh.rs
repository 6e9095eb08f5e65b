//! Asks for fresh figures about once a second, while someone can see them.

use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

use leptos::prelude::{document, set_timeout, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortSignal, Element, RequestInit, Response, Url};

use super::{REGIONS_PATH, patch};

/// The pause between one answer and the next request, so requests never overlap.
const INTERVAL: Duration = Duration::from_secs(1);
const REQUEST_TIMEOUT_MS: u32 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Live,
    Paused,
    Unreachable,
    Refused,
}

struct Control {
    root: Element,
    status: Element,
    button: Element,
    state: Cell<State>,
}

impl Control {
    fn find() -> Option<Self> {
        let root = document().get_element_by_id("stats-live")?;
        let (status, button) = (root.first_element_child()?, root.last_element_child()?);
        Some(Self { root, status, button, state: Cell::new(State::Paused) })
    }

    fn is_paused(&self) -> bool {
        self.state.get() == State::Paused
    }

    fn show(&self, state: State) {
        // The status is read aloud whenever it is written.
        if self.state.replace(state) == state {
            return;
        }
        let (name, status) = match state {
            State::Live => ("live", "Live"),
            State::Paused => ("paused", "Paused"),
            State::Unreachable => ("stale", "Reconnecting"),
            State::Refused => ("stale", "The token has changed"),
        };
        self.root.set_attribute("data-state", name).unwrap_throw();
        self.status.set_text_content(Some(status));
        self.button.set_text_content(Some(if self.is_paused() { "Resume" } else { "Pause" }));
    }
}

pub fn start() {
    // The answer that brought this page set a cookie, so the token need not stay in the history.
    let _ = forget_token();
    let Some(control) = Control::find().map(Rc::new) else { return };
    let toggled = Rc::clone(&control);
    let toggle = Closure::<dyn Fn()>::new(move || {
        toggled.show(if toggled.is_paused() { State::Live } else { State::Paused });
    });
    control
        .button
        .add_event_listener_with_callback("click", toggle.into_js_value().unchecked_ref())
        .unwrap_throw();
    control.show(State::Live);
    refresh_later(control);
}

fn forget_token() -> Result<(), JsValue> {
    let url = Url::new(&window().location().href()?)?;
    url.search_params().delete("token");
    window().history()?.replace_state_with_url(&JsValue::NULL, "", Some(&url.href()))
}

fn refresh_later(control: Rc<Control>) {
    let turn = async move {
        if !control.is_paused() && !document().hidden() {
            let answer = fetch_regions().await;
            if !control.is_paused() {
                control.show(match answer {
                    Ok((200, html)) if patch::regions(&html).is_ok() => State::Live,
                    Ok((401, _)) => State::Refused,
                    _ => State::Unreachable,
                });
            }
        }
        refresh_later(control);
    };
    set_timeout(move || spawn_local(turn), INTERVAL);
}

async fn fetch_regions() -> Result<(u16, String), JsValue> {
    let url = format!("{REGIONS_PATH}{}", window().location().search()?);
    let options = RequestInit::new();
    options.set_signal(Some(&AbortSignal::timeout_with_u32(REQUEST_TIMEOUT_MS)));
    let response: Response =
        JsFuture::from(window().fetch_with_str_and_init(&url, &options)).await?.unchecked_into();
    Ok((response.status(), JsFuture::from(response.text()?).await?.as_string().unwrap_or_default()))
}
