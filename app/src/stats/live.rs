//! Asks the server for fresh figures about once a second, while someone can see them.

use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use idlewire_leptos::sleep;
use leptos::prelude::*;
use leptos::server_fn::codec::JsonEncoding;
use leptos::server_fn::error::{FromServerFnError, ServerFnErrorErr};
use serde::{Deserialize, Serialize};

/// The pause between one answer and the next request, so requests never overlap.
const INTERVAL: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(10);

/// Why a server function that needs the token gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    WrongToken,
    /// The server's own account of what went wrong.
    Server(String),
    Unreachable,
}

impl FromServerFnError for Failure {
    type Encoder = JsonEncoding;

    fn from_server_fn_error(error: ServerFnErrorErr) -> Self {
        match error {
            ServerFnErrorErr::Args(cause) | ServerFnErrorErr::MissingArg(cause) => Self::Server(cause),
            _ => Self::Unreachable,
        }
    }
}

impl Failure {
    pub fn cause(&self) -> &str {
        match self {
            Self::WrongToken => "the token has changed",
            Self::Server(cause) => cause,
            Self::Unreachable => "the server cannot be reached",
        }
    }

    fn status(&self) -> &'static str {
        match self {
            Self::WrongToken => "The token has changed",
            Self::Server(_) => "The figures cannot be read",
            Self::Unreachable => "Reconnecting",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Live {
    /// `None` until the island has hydrated.
    last: RwSignal<Option<Result<(), Failure>>>,
    is_paused: RwSignal<bool>,
}

impl Live {
    pub fn resume(self) {
        self.is_paused.set(false);
    }

    /// What the server said was wrong, the last time that it was asked.
    pub fn server_error(self) -> Option<String> {
        match self.last.get() {
            Some(Err(Failure::Server(cause))) => Some(cause),
            _ => None,
        }
    }
}

/// Keeps `value` up to date with what `read` gives.
pub fn use_live<T, F>(value: RwSignal<T>, read: impl Fn() -> F + Copy + 'static) -> Live
where
    T: Send + Sync + 'static,
    F: Future<Output = Result<T, Failure>> + 'static,
{
    let live = Live { last: RwSignal::new(None), is_paused: RwSignal::new(false) };
    let refresh = async move || {
        let answer = match select(pin!(read()), pin!(sleep("await figures", PATIENCE))).await {
            Either::Left((answer, _)) => answer,
            Either::Right(_) => Err(Failure::Unreachable),
        };
        if !live.is_paused.get_untracked() {
            live.last.set(Some(answer.map(|fresh| value.set(fresh))));
        }
    };
    Effect::new(move || {
        // The answer that brought this page set a cookie, so the token need not stay in the history.
        crate::address::keep("token", "");
        live.last.set(Some(Ok(())));
        leptos::task::spawn_local_scoped_with_cancellation(async move {
            loop {
                sleep("refresh figures", INTERVAL).await;
                if !live.is_paused.get_untracked() && !document().hidden() {
                    refresh().await;
                }
            }
        });
    });
    live
}

#[component]
pub fn LiveStatus(live: Live) -> impl IntoView {
    let Live { last, is_paused } = live;
    // A memo, since the status is read aloud whenever it is written.
    let status = Memo::new(move |_| {
        last.get().map(|last| match last {
            _ if is_paused.get() => ("paused", "Paused"),
            Ok(()) => ("live", "Live"),
            Err(failure) => ("stale", failure.status()),
        })
    });
    view! {
        <div class="stats-live" data-state=move || status.get().map(|(state, _)| state)>
            <span role="status">{move || status.get().map(|(_, text)| text)}</span>
            <button type="button" on:click=move |_| is_paused.update(|paused| *paused = !*paused)>
                {move || if is_paused.get() { "Resume" } else { "Pause" }}
            </button>
        </div>
    }
}
