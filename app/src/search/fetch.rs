//! A `GET` that is cancelled when it is dropped.

use std::time::Duration;

use idlewire_leptos::Timer;
use js_sys::Uint8Array;
use leptos::prelude::window;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortController, RequestCache, RequestInit, Response};

struct AbortOnDrop(AbortController);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// The request starts at once. `None` means an error, of the network or the server, or that `timeout` passed.
pub fn bytes(
    url: &str,
    cache: RequestCache,
    timeout: Duration,
) -> impl Future<Output = Option<Vec<u8>>> + use<> {
    let (options, controller, timer) =
        (RequestInit::new(), AbortController::new().unwrap_throw(), Timer::default());
    options.set_cache(cache);
    options.set_signal(Some(&controller.signal()));
    let response = JsFuture::from(window().fetch_with_str_and_init(url, &options));
    let guard = AbortOnDrop(controller.clone());
    timer.start("time out", timeout, move || controller.abort());
    async move {
        let _until_done = (guard, timer);
        let response = response.await.ok().map(JsCast::unchecked_into).filter(Response::ok)?;
        Some(Uint8Array::new(&JsFuture::from(response.array_buffer().ok()?).await.ok()?).to_vec())
    }
}

pub async fn json<T: DeserializeOwned>(url: &str, timeout: Duration) -> Option<T> {
    serde_json::from_slice(&bytes(url, RequestCache::Default, timeout).await?).ok()
}

/// The wait after some failures in a row.
pub fn backoff(failures: u32) -> Duration {
    Duration::from_millis(idlewire_leptos::delivery::backoff_ms(failures) as u64)
}
