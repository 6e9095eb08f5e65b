//! Fetches the archive: the first chunk in idle time, and the rest once the reader means to search.

use std::cell::RefCell;
use std::time::Duration;

use idlewire_scheduler::{Handle, Idle, Priority, Task};
use js_sys::Uint8Array;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Response};

use super::library;
use crate::impressions::outbox::backoff_ms;
use crate::search::archive::{Header, chunk_path};
use crate::{dom, settings, vitals};

const REQUESTS_AT_ONCE: usize = 4;
/// A request that takes longer has stalled. This is enough for that many chunks at 200 kbit/s.
const PATIENCE_MS: u32 = 90_000;
/// Taking in a chunk is brief, and a search may be waiting for it.
const DEADLINE: Duration = Duration::from_millis(100);

type Request = Handle<Option<Vec<u8>>>;

thread_local!(static DOWNLOAD: RefCell<Download> = RefCell::default());

#[derive(Default)]
struct Download {
    edition: String,
    chunks: usize,
    wants_whole: bool,
    is_running: bool,
    /// How many chunks have been asked for, and the requests whose turn has not come.
    requested: usize,
    requests: Vec<Request>,
    /// Naive mode takes in all its chunks together.
    held: Vec<Vec<u8>>,
    failures: u32,
}

pub fn start() {
    let setting = |name| dom::element("body").get_attribute(name).unwrap_or_default();
    let (edition, chunks) =
        (setting("data-edition"), setting("data-chunks").parse::<u64>().unwrap_or(1) as usize);
    DOWNLOAD.set(Download { edition, chunks, ..Download::default() });
    if settings::saves_data() {
        return;
    }
    if settings::get().eager_archive {
        want_whole();
    } else {
        Idle::new("first chunk").run(|_| DOWNLOAD.with_borrow_mut(Download::resume));
    }
}

pub fn want_whole() {
    DOWNLOAD.with_borrow_mut(|download| {
        if !std::mem::replace(&mut download.wants_whole, true) {
            vitals::note_index_wanted();
            download.resume();
        }
    });
}

/// Whether the last attempt at a chunk failed.
pub fn has_failed() -> bool {
    DOWNLOAD.with_borrow(|download| download.failures > 0)
}

async fn take_in_order() {
    while let Some(request) = DOWNLOAD.with_borrow_mut(Download::next_request) {
        let bytes = request.await.ok().flatten();
        let failures = DOWNLOAD.with_borrow_mut(|download| download.on_answer(bytes));
        super::on_archive_changed();
        if failures > 0 {
            pause(failures).await;
        }
    }
}

impl Download {
    fn resume(&mut self) {
        self.request_ahead();
        if !std::mem::replace(&mut self.is_running, true) {
            Task::new("archive").priority(Priority::Background).deadline(DEADLINE).spawn(take_in_order());
        }
    }

    fn arrived(&self) -> usize {
        library::with(|archive, _| archive.chunks()) + self.held.len()
    }

    fn wanted(&self) -> usize {
        if self.wants_whole { self.chunks } else { 1 }
    }

    fn request_ahead(&mut self) {
        while self.requested < self.wanted().min(self.arrived() + REQUESTS_AT_ONCE) {
            self.requests.push(fetch(&chunk_path(&self.edition, self.requested), self.failures > 0));
            self.requested += 1;
        }
    }

    fn next_request(&mut self) -> Option<Request> {
        self.request_ahead();
        self.is_running = !self.requests.is_empty();
        self.is_running.then(|| self.requests.remove(0))
    }

    /// Returns the failures in a row.
    fn on_answer(&mut self, bytes: Option<Vec<u8>>) -> u32 {
        if bytes.and_then(|bytes| self.take_in(bytes)).is_some() {
            self.failures = 0;
        } else {
            self.failures += 1;
            self.forget_requests();
        }
        self.failures
    }

    fn forget_requests(&mut self) {
        self.requests.clear();
        self.requested = self.arrived();
    }

    fn take_in(&mut self, bytes: Vec<u8>) -> Option<()> {
        let (header, _) = Header::read(&bytes)?;
        self.held.push(bytes);
        // For an edition that it no longer has, the server sends the first chunk of the current one.
        if header.edition != self.edition {
            (self.edition, self.chunks) = (header.edition, header.totals.chunks);
            self.held.drain(..self.held.len() - 1);
            library::clear();
            self.forget_requests();
            super::on_archive_replaced();
        }
        if settings::is_naive() && self.arrived() < self.wanted() {
            return Some(());
        }
        library::add(std::mem::take(&mut self.held)).ok()
    }
}

/// A retry passes the cache by, since that may hold the damage.
pub fn fetch(path: &str, is_retry: bool) -> Request {
    let options = dom::options(&[
        ("cache", if is_retry { "reload" } else { "default" }.into()),
        ("signal", AbortSignal::timeout_with_u32(PATIENCE_MS).into()),
    ]);
    let response = JsFuture::from(dom::window().fetch_with_str_and_init(path, &options));
    Task::new("receive").deadline(DEADLINE).spawn(async {
        let response = response.await.ok().map(JsCast::unchecked_into).filter(Response::ok)?;
        let buffer = JsFuture::from(response.array_buffer().ok()?).await.ok()?;
        Some(Uint8Array::new(&buffer).to_vec())
    })
}

pub async fn pause(failures: u32) {
    let nothing: fn() = || ();
    _ = dom::timer("wait to retry", backoff_ms(failures)).run(nothing).await;
}
