//! The worker's side. It runs the page's search code, on a scheduler of its own, so that a newer key cancels a
//! search and indexing gives way to one.

use std::cell::{Cell, RefCell};

use idlewire_scheduler::{Priority, Scope, Task, checkpoint, now, trace};
use idlewire_search::{Archive, Progress};
use wasm_bindgen::prelude::*;

use super::messages::{Call, Outcome, Port, Reply, Slice, time_origin};

/// How long it indexes before it tells the page how far it has come.
const INDEX_STRETCH_MS: f64 = 50.0;
const WASM_PAGE_BYTES: usize = 64 * 1024;

struct Thread {
    page: Port,
    archive: RefCell<Archive>,
    search: Cell<Option<Scope>>,
    slices: RefCell<Vec<Slice>>,
}

/// `public/search-worker.js` calls it.
#[wasm_bindgen]
pub fn search_worker() {
    wasm_bindgen_futures::spawn_local(serve());
}

#[cfg_attr(feature = "lazy", leptos::lazy)]
async fn serve() {
    let (page, archive, search, slices) =
        (js_sys::global().unchecked_into(), RefCell::default(), Cell::new(None), RefCell::default());
    // It lives as long as the worker does.
    let thread: &Thread = Box::leak(Box::new(Thread { page, archive, search, slices }));
    let origin = time_origin();
    trace::listen(move |run| {
        if run.name != "reply" {
            thread.slices.borrow_mut().push(Slice {
                name: run.name.into(),
                start: origin + run.start,
                end: origin + run.end,
            });
        }
    });
    thread.page.listen(move |(id, call), bytes, _| thread.answer(id, call, bytes)).forget();
    thread.reply(0, Outcome::Flag(true));
}

impl Thread {
    fn answer(&'static self, id: u32, call: Call, bytes: Vec<u8>) {
        match call {
            Call::SetManifest(manifest) => {
                self.archive.borrow_mut().set_manifest(manifest);
                self.reply(id, Outcome::Flag(true));
            }
            Call::Add(name) => {
                Task::new("archive").run(move || {
                    let is_sound = self.archive.borrow_mut().add(&name, bytes).is_ok();
                    self.reply(id, Outcome::Flag(is_sound));
                });
            }
            Call::Index => {
                Task::new("index").priority(Priority::Background).spawn(async move {
                    let (end, mut has_more) = (now() + INDEX_STRETCH_MS, true);
                    while has_more && now() < end {
                        has_more = self.archive.borrow_mut().index_step();
                        checkpoint().await;
                    }
                    self.reply(id, Outcome::Flag(has_more));
                });
            }
            Call::Search(lookup) => {
                let scope = Scope::new();
                Task::new("search").scope(&scope).spawn(async move {
                    let answer = lookup.run(&self.archive).await;
                    let source = answer.source;
                    self.reply(id, Outcome::Found(answer, source));
                });
                self.search.set(Some(scope));
            }
        }
    }

    /// In a task of its own, so that it can tell of the slice that has just ended.
    fn reply(&'static self, id: u32, outcome: Outcome) {
        Task::new("reply").priority(Priority::UserBlocking).run(move || {
            let Progress { indexed, loaded, total } = self.archive.borrow().progress();
            let memory_bytes = core::arch::wasm32::memory_size::<0>() * WASM_PAGE_BYTES;
            let reply = Reply {
                id,
                outcome,
                stories: [indexed, loaded, total],
                memory_bytes,
                slices: self.slices.take(),
            };
            self.page.send(&reply, &[]);
        });
    }
}
