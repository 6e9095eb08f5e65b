//! `?mode=worker`: the archive and its index live in a Web Worker. This is the page's side.
//!
//! The page still fetches the chunks, under the same rules as in every mode, and hands them over.

mod messages;
#[cfg(all(feature = "hydrate", target_arch = "wasm32"))]
mod thread;

use std::cell::{Cell, RefCell};
use std::collections::{HashMap, HashSet};
use std::future::poll_fn;
use std::rc::{Rc, Weak};
use std::task::{Poll, Waker};

use gloo_events::EventListener;
use idlewire_scheduler::now;
use idlewire_search::{Manifest, Progress};
use js_sys::{Object, Reflect};

use self::messages::{Call, Outcome, Port, Reply, time_origin};
use super::Lookup;
use crate::activity::{Activity, Event, WorkerPrice};
use crate::search::Answer;

/// A call that awaits its reply.
#[derive(Default)]
struct Pending {
    outcome: Cell<Option<Outcome>>,
    waker: Cell<Option<Waker>>,
}

/// With its id and its bytes.
type UnsentCall = (u32, Call, Vec<u8>);

/// If the worker never starts, it takes no chunk, and the server goes on answering.
pub struct SearchWorker {
    port: Port,
    /// Calls wait here until it has started, since it would not hear them.
    unsent: RefCell<Option<Vec<UnsentCall>>>,
    pending: RefCell<HashMap<u32, Weak<Pending>>>,
    last_id: Cell<u32>,
    /// The names of the chunks that it holds.
    pub chunks: RefCell<HashSet<String>>,
    pub progress: Cell<Progress>,
    price: Cell<WorkerPrice>,
    created_at: f64,
    activity: Activity,
    _replies: EventListener,
}

impl SearchWorker {
    pub fn start(url: &str, activity: Activity) -> Rc<Self> {
        let options = Object::new();
        _ = Reflect::set(&options, &"type".into(), &"module".into());
        let (created_at, port) = (now(), Port::new(url, &options));
        Rc::new_cyclic(|this: &Weak<Self>| {
            let this = this.clone();
            Self {
                _replies: port
                    .listen(move |reply, _, size| _ = this.upgrade().map(|this| this.receive(reply, size))),
                port,
                unsent: RefCell::new(Some(Vec::new())),
                pending: RefCell::default(),
                last_id: Cell::new(0),
                chunks: RefCell::default(),
                progress: Cell::default(),
                price: Cell::default(),
                created_at,
                activity,
            }
        })
    }

    pub fn set_manifest(&self, manifest: Manifest) {
        self.chunks.borrow_mut().retain(|name| manifest.chunks.iter().any(|chunk| chunk.name == *name));
        drop(self.call(Call::SetManifest(manifest), Vec::new()));
    }

    /// Whether the chunk was sound.
    pub async fn add(&self, name: &str, bytes: Vec<u8>) -> bool {
        let is_sound = matches!(self.call(Call::Add(name.to_owned()), bytes).await, Outcome::Flag(true));
        self.chunks.borrow_mut().extend(is_sound.then(|| name.to_owned()));
        is_sound
    }

    /// Whether more is left.
    pub async fn index_step(&self) -> bool {
        matches!(self.call(Call::Index, Vec::new()).await, Outcome::Flag(true))
    }

    pub async fn search(&self, lookup: Lookup) -> Answer {
        match self.call(Call::Search(lookup), Vec::new()).await {
            Outcome::Found(answer, source) => Answer { source, ..answer },
            Outcome::Flag(_) => unreachable!("a search is answered with what it found"),
        }
    }

    fn call(&self, call: Call, bytes: Vec<u8>) -> impl Future<Output = Outcome> + use<> {
        self.last_id.update(|id| id + 1);
        let (id, pending) = (self.last_id.get(), Rc::<Pending>::default());
        self.pending.borrow_mut().retain(|_, pending| pending.strong_count() > 0);
        self.pending.borrow_mut().insert(id, Rc::downgrade(&pending));
        match &mut *self.unsent.borrow_mut() {
            Some(unsent) => unsent.push((id, call, bytes)),
            None => self.send(id, call, &bytes),
        }
        poll_fn(move |context| {
            pending.waker.set(Some(context.waker().clone()));
            pending.outcome.take().map_or(Poll::Pending, Poll::Ready)
        })
    }

    fn send(&self, id: u32, call: Call, bytes: &[u8]) {
        self.count_message(self.port.send(&(id, call), bytes));
    }

    fn count_message(&self, size: usize) {
        self.price.update(|price| WorkerPrice {
            messages: price.messages + 1,
            message_bytes: price.message_bytes + size,
            ..price
        });
    }

    fn receive(&self, reply: Reply, size: usize) {
        if let Some(unsent) = self.unsent.take() {
            self.price.update(|price| WorkerPrice { start_up_ms: now() - self.created_at, ..price });
            unsent.into_iter().for_each(|(id, call, bytes)| self.send(id, call, &bytes));
        }
        self.count_message(size);
        self.progress.set(reply.progress());
        self.price.update(|price| WorkerPrice { memory_bytes: reply.memory_bytes, ..price });
        self.activity.report(Event::WorkerPrice(self.price.get()));
        let origin = time_origin();
        for slice in reply.slices {
            self.activity.report(Event::WorkerRan {
                name: slice.name,
                start: slice.start - origin,
                end: slice.end - origin,
            });
        }
        if let Some(pending) = self.pending.borrow().get(&reply.id).and_then(Weak::upgrade) {
            pending.outcome.set(Some(reply.outcome));
            pending.waker.take().into_iter().for_each(Waker::wake);
        }
    }
}
