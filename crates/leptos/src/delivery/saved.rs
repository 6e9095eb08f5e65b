//! Unanswered messages in `localStorage`, each under its own key so that tabs never overwrite one another.
//! Storage may be blocked or full, and delivery goes on without it.

use js_sys::Object;
use leptos::prelude::window;
use web_sys::Storage;

use super::DEFAULT_ENDPOINT;
use super::outbox::Message;
use crate::browser::date;

pub struct Saved {
    prefix: String,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

impl Saved {
    pub fn new(endpoint: &str) -> Self {
        let name = if endpoint == DEFAULT_ENDPOINT { "outbox" } else { endpoint };
        Self { prefix: format!("idlewire:{name}:") }
    }

    /// The value is the time at which it was made, a space, and its body.
    pub fn save(&self, message: &Message) {
        let value = format!("{} {}", message.made, message.body);
        _ = storage().map(|storage| storage.set_item(&self.name(&message.key), &value));
    }

    pub fn remove(&self, key: &str) {
        _ = storage().map(|storage| storage.remove_item(&self.name(key)));
    }

    /// Those that may still be sent. The others are removed.
    pub fn all(&self) -> Vec<Message> {
        let Some(storage) = storage() else { return Vec::new() };
        let mut messages = Vec::new();
        for name in Object::keys::<wasm_bindgen::JsValue>(&storage).iter().filter_map(|name| name.as_string())
        {
            let Some(key) = name.strip_prefix(&self.prefix) else { continue };
            let message = storage.get_item(&name).ok().flatten().and_then(|value| {
                // A `char` pattern would bring its searcher into the first download.
                let (made, body) = value.split_once(|letter: char| !letter.is_ascii_digit())?;
                Some(Message { key: key.to_owned(), body: body.to_owned(), made: made.parse().ok()? })
            });
            match message.filter(|message| !message.has_expired(date())) {
                Some(message) => messages.push(message),
                None => self.remove(key),
            }
        }
        messages
    }

    fn name(&self, key: &str) -> String {
        format!("{}{key}", self.prefix)
    }
}
