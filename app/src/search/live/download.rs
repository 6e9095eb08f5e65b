//! Fetches the archive: the first chunk in idle time, and the rest once the reader means to search.

use std::cell::Cell;
use std::time::Duration;

use idlewire_scheduler::{Idle, Priority, Task};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

use super::library;
use crate::impressions::outbox::backoff_ms;
use crate::search::archive::{Header, chunk_path};
use crate::{dom, settings, vitals};

const REQUESTS_AT_ONCE: usize = 4;
/// Taking in a chunk is brief, and a search may be waiting for it.
const DEADLINE: Duration = Duration::from_millis(100);

thread_local! {
    static WANTS_WHOLE: Cell<bool> = const { Cell::new(false) };
    static HAS_FAILED: Cell<bool> = const { Cell::new(false) };
    /// Taken while a task works on it.
    static DOWNLOAD: Cell<Option<Download>> = const { Cell::new(None) };
}

#[derive(Default)]
struct Download {
    edition: String,
    /// Known from the first chunk.
    chunks: usize,
    /// For the next chunks, in order.
    requests: Vec<JsFuture>,
    /// Naive mode takes in all its chunks together.
    held: Vec<Vec<u8>>,
    failures: u32,
}

pub fn start() {
    let edition = dom::element("body").get_attribute("data-edition").unwrap_or_default();
    DOWNLOAD.set(Some(Download { edition, chunks: 1, ..Download::default() }));
    if settings::saves_data() {
        return;
    }
    if settings::get().eager_archive {
        want_whole();
    } else {
        Idle::new("first chunk").run(|_| resume());
    }
}

pub fn want_whole() {
    if !WANTS_WHOLE.replace(true) {
        vitals::note_index_wanted();
        resume();
    }
}

/// Whether the last attempt at a chunk failed.
pub fn has_failed() -> bool {
    HAS_FAILED.get()
}

fn resume() {
    if let Some(mut download) = DOWNLOAD.take() {
        download.request_ahead();
        Task::new("archive").priority(Priority::Background).deadline(DEADLINE).spawn(async move {
            download.run().await;
            DOWNLOAD.set(Some(download));
        });
    }
}

impl Download {
    async fn run(&mut self) {
        while self.request_ahead() {
            let has_failed =
                body(self.requests.remove(0)).await.and_then(|bytes| self.take_in(bytes)).is_none();
            HAS_FAILED.set(has_failed);
            super::on_archive_changed();
            self.failures = if has_failed { self.failures + 1 } else { 0 };
            if has_failed {
                self.requests.clear();
                pause(self.failures).await;
            }
        }
    }

    fn next(&self) -> usize {
        library::with(|archive, _| archive.chunks()) + self.held.len()
    }

    fn wanted(&self) -> usize {
        if WANTS_WHOLE.get() { self.chunks } else { 1 }
    }

    /// Returns whether any chunk is awaited.
    fn request_ahead(&mut self) -> bool {
        for number in self.next() + self.requests.len()..self.wanted().min(self.next() + REQUESTS_AT_ONCE) {
            self.requests.push(request(&chunk_path(&self.edition, number), self.failures > 0));
        }
        !self.requests.is_empty()
    }

    fn take_in(&mut self, bytes: Vec<u8>) -> Option<()> {
        let (header, _) = Header::read(&bytes)?;
        // For an edition that it no longer has, the server sends the first chunk of the current one.
        if header.edition != self.edition {
            *self = Self { edition: header.edition, ..Self::default() };
            library::clear();
            super::on_archive_replaced();
        }
        self.chunks = header.totals.chunks;
        self.held.push(bytes);
        if settings::is_naive() && self.next() < self.wanted() {
            return Some(());
        }
        library::add(std::mem::take(&mut self.held)).ok()
    }
}

/// A retry passes the cache by, since that may hold the damage.
pub fn request(path: &str, is_retry: bool) -> JsFuture {
    let options = dom::options(&[("cache", if is_retry { "reload" } else { "default" }.into())]);
    dom::window().fetch_with_str_and_init(path, &options).into()
}

pub async fn body(request: JsFuture) -> Option<Vec<u8>> {
    let response = request.await.ok().map(JsCast::unchecked_into).filter(Response::ok)?;
    let buffer = JsFuture::from(response.array_buffer().ok()?).await.ok()?;
    Some(Uint8Array::new(&buffer).to_vec())
}

pub async fn pause(failures: u32) {
    let nothing: fn() = || ();
    _ = dom::timer("wait to retry", backoff_ms(failures)).run(nothing).await;
}
