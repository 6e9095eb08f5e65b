//! Fetches ahead what a reader dwells on, from the idle queue.

mod link;
mod queue;

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::time::Duration;

use idlewire_scheduler::{Idle, Scope, now};
use web_sys::Element;

use self::queue::Queue;
use crate::InBrowser;
use crate::impressions::{ImpressionEvent, Impressions};
use crate::{Listeners, saves_data, timer};

/// How a prefetch ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It came from the server.
    Fetched,
    /// The browser had it already.
    FromCache,
    /// It is made again on the next dwell.
    Failed,
}

/// A step of one key's prefetch.
#[derive(Clone, Debug)]
pub enum PrefetchEvent {
    /// It began.
    Started(String),
    /// It ended.
    Ended(String, Outcome),
}

type Request = Pin<Box<dyn Future<Output = Outcome>>>;
type Start = dyn Fn(&str, &Element) -> Option<Request>;

/// Options for [`use_prefetch_with_options`].
pub struct UsePrefetchOptions {
    start: Box<Start>,
    at_once: usize,
    fresh_for: Duration,
    enabled: Box<dyn Fn() -> bool>,
}

impl Default for UsePrefetchOptions {
    fn default() -> Self {
        Self {
            start: Box::new(|_, element| by_link(link::href_of(element))),
            at_once: 2,
            fresh_for: Duration::from_secs(300),
            enabled: Box::new(|| true),
        }
    }
}

impl UsePrefetchOptions {
    /// Prefetches the URL that this gives for a key, in place of the element's link.
    pub fn url(self, url: impl Fn(&str) -> String + 'static) -> Self {
        Self { start: Box::new(move |key, _| by_link(Some(url(key)))), ..self }
    }

    /// Calls `warm` with the key instead, as to fill a cache of the app's own. An error means that it failed.
    pub fn warm<F, T, E>(self, warm: impl Fn(String) -> F + 'static) -> Self
    where
        F: Future<Output = Result<T, E>> + 'static,
    {
        let start = move |key: &str, _: &Element| {
            let warmed = warm(key.to_owned());
            Some(Box::pin(async { warmed.await.map_or(Outcome::Failed, |_| Outcome::Fetched) }) as Request)
        };
        Self { start: Box::new(start), ..self }
    }

    /// How many may run at a time: 2 by default.
    pub fn at_once(self, at_once: usize) -> Self {
        Self { at_once, ..self }
    }

    /// How long a result lasts, after which a dwell makes it again: 5 minutes by default.
    pub fn fresh_for(self, fresh_for: Duration) -> Self {
        Self { fresh_for, ..self }
    }

    /// None is made while this returns false.
    pub fn enabled(self, enabled: impl Fn() -> bool + 'static) -> Self {
        Self { enabled: Box::new(enabled), ..self }
    }
}

fn by_link(url: Option<String>) -> Option<Request> {
    url.filter(|_| link::is_supported()).map(|url| Box::pin(link::prefetch(&url)) as Request)
}

/// What [`use_prefetch`] returns.
#[derive(Clone, Copy)]
pub struct Prefetch(InBrowser<Prefetcher>);

impl Prefetch {
    /// Tells `listener` of each step, until the current owner is cleaned up.
    pub fn on_event(self, listener: impl Fn(&PrefetchEvent) + 'static) {
        self.0.get().inspect(|prefetcher| prefetcher.listeners.add(listener));
    }
}

/// Prefetches the link in each element that is dwelt on, as quicklink does.
///
/// One that has left the viewport before its turn is skipped. There is none under Save-Data or on a 2g
/// connection, and none of a URL in WebKit, which would download it again for the click.
///
/// ```
/// use idlewire_leptos::impressions::provide_impressions;
/// use idlewire_leptos::prefetch::{UsePrefetchOptions, use_prefetch, use_prefetch_with_options};
/// # let owner = leptos::prelude::Owner::new();
/// # owner.set();
/// # async fn load_product(_: String) -> Result<(), ()> { Ok(()) }
///
/// let impressions = provide_impressions();
/// use_prefetch(impressions);
/// // Under a client-side router a click loads data, not a page.
/// use_prefetch_with_options(impressions, UsePrefetchOptions::default().warm(load_product));
/// ```
///
/// # Server-side rendering
///
/// On the server it does nothing.
pub fn use_prefetch(impressions: Impressions) -> Prefetch {
    use_prefetch_with_options(impressions, UsePrefetchOptions::default())
}

/// [`use_prefetch`] with options.
pub fn use_prefetch_with_options(impressions: Impressions, options: UsePrefetchOptions) -> Prefetch {
    let prefetch = Prefetch(InBrowser::new(|| {
        let queue = RefCell::new(Queue::new(options.at_once, options.fresh_for.as_secs_f64() * 1000.0));
        Rc::new(Prefetcher {
            impressions,
            options,
            queue,
            listeners: Listeners::default(),
            scope: Scope::new(),
        })
    }));
    impressions.on_event(move |event| _ = prefetch.0.get().inspect(|prefetcher| prefetcher.hear(event)));
    prefetch
}

struct Prefetcher {
    impressions: Impressions,
    options: UsePrefetchOptions,
    queue: RefCell<Queue>,
    listeners: Listeners<PrefetchEvent>,
    scope: Scope,
}

impl Prefetcher {
    fn hear(self: &Rc<Self>, event: &ImpressionEvent) {
        match (event, self.impressions.is_naive()) {
            (ImpressionEvent::Seen { key, element }, true) if self.is_allowed() => {
                self.start(key.clone(), element)
            }
            (ImpressionEvent::Dwelt { key, .. }, false) => {
                self.queue.borrow_mut().want(key, now());
                self.book();
            }
            (ImpressionEvent::Hidden, _) => self.queue.borrow_mut().drop_waiting(),
            _ => {}
        }
    }

    fn book(self: &Rc<Self>) {
        if self.queue.borrow().can_start() {
            let this = Rc::downgrade(self);
            Idle::new("prefetch").run(move |_| _ = this.upgrade().inspect(Self::start_waiting));
        }
    }

    fn is_allowed(&self) -> bool {
        (self.options.enabled)() && !saves_data()
    }

    fn start_waiting(self: &Rc<Self>) {
        let in_view = if self.is_allowed() { self.impressions.in_view() } else { Vec::new() };
        let element = |key: &str| in_view.iter().find(|(_, other)| other == key).map(|(element, _)| element);
        let next = || self.queue.borrow_mut().start_next(|key| element(key).is_some());
        while let Some(key) = next()
            && let Some(element) = element(&key)
        {
            self.start(key, element);
        }
    }

    fn start(self: &Rc<Self>, key: String, element: &Element) {
        let Some(request) = (self.options.start)(&key, element) else {
            return self.queue.borrow_mut().finish(&key, None);
        };
        self.listeners.emit(&PrefetchEvent::Started(key.clone()));
        let this = Rc::downgrade(self);
        timer::task("await prefetch", Duration::ZERO).scope(&self.scope).spawn(async move {
            let outcome = request.await;
            if let Some(this) = this.upgrade() {
                this.queue.borrow_mut().finish(&key, (outcome != Outcome::Failed).then(now));
                this.listeners.emit(&PrefetchEvent::Ended(key, outcome));
                this.book();
            }
        });
    }
}
