//! A `GET` that is cancelled when it is dropped.

use std::time::Duration;

use idlewire_leptos::Timer;
use idlewire_scheduler::Task;
use js_sys::Uint8Array;
use leptos::prelude::window;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, RequestCache, RequestInit, Response};

/// Over HTTP/1.1 a cancelled request takes its connection with it, and the next one waits a round trip for another.
/// It is quicker to let a small answer that is on its way arrive.
const JSON_GRACE: Duration = Duration::from_millis(400);

struct AbortOnDrop {
    /// `None` once there is nothing left to abort.
    controller: Option<AbortController>,
    grace: Duration,
}

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        let Some(controller) = self.controller.take() else { return };
        if self.grace.is_zero() {
            controller.abort();
        } else {
            Task::new("cancel").delay(self.grace).run(move || controller.abort());
        }
    }
}

/// The request starts at once. `None` means an error, of the network or the server, or that `timeout` passed.
pub fn bytes(
    url: &str,
    cache: RequestCache,
    timeout: Duration,
) -> impl Future<Output = Option<Vec<u8>>> + use<> {
    get(url, cache, timeout, Duration::ZERO)
}

pub async fn json<T: DeserializeOwned>(url: &str, timeout: Duration) -> Option<T> {
    serde_json::from_slice(&get(url, RequestCache::Default, timeout, JSON_GRACE).await?).ok()
}

fn get(
    url: &str,
    cache: RequestCache,
    timeout: Duration,
    grace: Duration,
) -> impl Future<Output = Option<Vec<u8>>> + use<> {
    let (options, controller, timer) =
        (RequestInit::new(), AbortController::new().unwrap_throw(), Timer::default());
    options.set_cache(cache);
    options.set_signal(Some(&controller.signal()));
    let response = JsFuture::from(window().fetch_with_str_and_init(url, &options));
    let guard = AbortOnDrop { controller: Some(controller.clone()), grace };
    timer.start("time out", timeout, move || controller.abort());
    async move {
        let (mut guard, _until_done) = (guard, timer);
        let response = response.await.ok().map(JsCast::unchecked_into).filter(Response::ok)?;
        let body = JsFuture::from(response.array_buffer().ok()?).await.ok()?;
        guard.controller = None;
        Some(Uint8Array::new(&body).to_vec())
    }
}

/// The wait after some failures in a row.
pub fn backoff(failures: u32) -> Duration {
    Duration::from_millis(idlewire_leptos::delivery::backoff_ms(failures) as u64)
}
