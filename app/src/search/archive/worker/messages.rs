//! What passes between the page and its worker: `[json, bytes]`, with the bytes moved and not copied.

use gloo_events::EventListener;
use idlewire_search::{Manifest, Progress};
use js_sys::{Array, Reflect, Uint8Array};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use web_sys::EventTarget;

use crate::activity::Source;
use crate::search::Answer;
use crate::search::archive::Lookup;

#[wasm_bindgen]
extern "C" {
    /// Either end: a `Worker`, or a worker's global scope.
    #[wasm_bindgen(extends = EventTarget, js_name = Worker)]
    pub type Port;
    #[wasm_bindgen(constructor, js_class = "Worker")]
    pub fn new(url: &str, options: &JsValue) -> Port;
    #[wasm_bindgen(method, js_class = "Worker", js_name = postMessage)]
    fn post_message(this: &Port, message: &JsValue, transfer: &JsValue);
}

#[derive(Serialize, Deserialize)]
pub enum Call {
    SetManifest(Manifest),
    /// A chunk's name. Its bytes come with it.
    Add(String),
    /// Does a stretch of indexing.
    Index,
    /// Cancels the previous search, which then gets no reply.
    Search(Lookup),
}

#[derive(Serialize, Deserialize)]
pub enum Outcome {
    /// Whether a chunk was sound, or whether more is left to index.
    Flag(bool),
    Found(Answer, Source),
}

/// The worker's first reply has the id 0, and says that it has started.
#[derive(Serialize, Deserialize)]
pub struct Reply {
    pub id: u32,
    pub outcome: Outcome,
    /// Indexed, loaded and in all.
    pub stories: [usize; 3],
    pub memory_bytes: usize,
    /// The slices since the last reply.
    pub slices: Vec<Slice>,
}

impl Reply {
    pub fn progress(&self) -> Progress {
        let [indexed, loaded, total] = self.stories;
        Progress { indexed, loaded, total }
    }
}

/// Its times count from 1970, since each thread's clock starts with the thread.
#[derive(Serialize, Deserialize)]
pub struct Slice {
    pub name: String,
    pub start: f64,
    pub end: f64,
}

pub fn time_origin() -> f64 {
    let performance = Reflect::get(&js_sys::global(), &"performance".into()).unwrap_throw();
    Reflect::get(&performance, &"timeOrigin".into()).unwrap_throw().as_f64().unwrap_throw()
}

impl Port {
    /// Returns the message's size.
    pub fn send(&self, message: &impl Serialize, bytes: &[u8]) -> usize {
        let json = serde_json::to_string(message).expect("plain fields are valid JSON");
        let buffer = Uint8Array::from(bytes).buffer();
        self.post_message(&Array::of2(&json.as_str().into(), &buffer), &Array::of1(&buffer));
        json.len() + bytes.len()
    }

    /// `receive` is given each message, its bytes and its size.
    pub fn listen<M: DeserializeOwned>(
        &self,
        receive: impl Fn(M, Vec<u8>, usize) + 'static,
    ) -> EventListener {
        EventListener::new(self, "message", move |event| {
            let data: Array = Reflect::get(event, &"data".into()).unwrap_throw().unchecked_into();
            let (json, bytes) =
                (data.get(0).as_string().unwrap_throw(), Uint8Array::new(&data.get(1)).to_vec());
            let size = json.len() + bytes.len();
            receive(serde_json::from_str(&json).expect("both ends are one build"), bytes, size);
        })
    }
}
