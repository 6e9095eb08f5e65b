//! Impressions and dwell for any element, on one shared observer.
//!
//! ```text
//! element -> observer -> sightings -> batcher -> idle queue -> delivery
//! ```
//!
//! An element earns an impression when half of it is in the viewport of a visible tab, once for each key and
//! page view. What the root's `scroll-padding` says is covered, as by a fixed bar, is not in view.
//! Impressions leave in idle time, at most one batch a second, and at once when the page is hidden.

mod batch;
mod batcher;
mod observer;
mod options;
mod sightings;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
mod tracker;

use leptos::html::ElementType;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, UnwrapThrowExt};
use web_sys::Element;

pub use self::batch::{Batch, Kind, Payload, Reason, Record};
pub use self::options::{DEFAULT_ATTRIBUTE, ImpressionOptions};
use self::tracker::Tracker;
use crate::InBrowser;
use crate::delivery::DeliveryEvent;

/// Something that the tracker did or saw.
#[derive(Clone, Debug)]
pub enum ImpressionEvent {
    /// The page became visible.
    Shown {
        /// For the first time in this page view.
        is_new_view: bool,
    },
    /// The page was hidden, or its view ended.
    Hidden,
    /// The observer's callback has just run.
    Observed {
        /// When it began, on the scheduler's clock.
        start: f64,
    },
    /// A key earned its impression.
    Seen {
        /// The key.
        key: String,
        /// The element that showed it.
        element: Element,
    },
    /// A key has stayed in view for the dwell time.
    Dwelt {
        /// The key.
        key: String,
        /// For the first time in this page view, which makes it viewable.
        is_first: bool,
    },
}

/// The tracker that [`provide_impressions`] puts in context. On the server its methods do nothing.
#[derive(Clone, Copy)]
pub struct Impressions(InBrowser<Tracker>);

/// Starts to count impressions, for every [`use_impression`] below this component.
///
/// ```
/// use idlewire_leptos::impressions::{provide_impressions, use_impression};
/// use leptos::html::Li;
/// use leptos::prelude::*;
///
/// #[component]
/// fn App() -> impl IntoView {
///     provide_impressions();
///     view! { <ul><Product id="sandal" /></ul> }
/// }
///
/// #[component]
/// fn Product(id: &'static str) -> impl IntoView {
///     let element = NodeRef::<Li>::new();
///     use_impression(element, id);
///     view! { <li node_ref=element>{id}</li> }
/// }
/// ```
///
/// What is still to be reported is sent when the owner is cleaned up.
///
/// # Server-side rendering
///
/// On the server it counts nothing.
pub fn provide_impressions() -> Impressions {
    provide_impressions_with_options(ImpressionOptions::default())
}

/// [`provide_impressions`] with options.
pub fn provide_impressions_with_options(options: ImpressionOptions) -> Impressions {
    let impressions = Impressions(InBrowser::new(|| Tracker::new(options)));
    provide_context(impressions);
    on_cleanup(move || _ = impressions.0.get().inspect(Tracker::end_view));
    impressions
}

/// Counts `target` under `key`, from when it is mounted until its owner is cleaned up.
/// See [`provide_impressions`].
///
/// # Server-side rendering
///
/// On the server, and with no tracker in context, it does nothing.
pub fn use_impression<E>(target: NodeRef<E>, key: impl Into<Signal<String>>)
where
    E: ElementType + 'static,
    E::Output: JsCast + Clone + 'static,
{
    let Some(impressions) = use_context::<Impressions>().filter(|_| crate::browser::IS_BROWSER) else {
        return;
    };
    let key = key.into();
    Effect::new(move |last_run: Option<()>| {
        let Some((tracker, element)) = impressions.0.get().zip(target.get()) else { return };
        let element: Element = element.unchecked_into();
        // What was seen under the last key must not be credited to the new one.
        last_run.inspect(|()| tracker.read());
        _ = element.set_attribute(tracker.options.attribute, &key.read());
        tracker.observer.watch(&element);
        let element = StoredValue::new_local(element);
        on_cleanup(move || {
            if let Some((tracker, element)) = impressions.0.get().zip(element.try_get_value()) {
                tracker.unwatch(element);
            }
        });
    });
}

impl Impressions {
    /// Counts every element below `root` that has the key's attribute. It is for markup that no component
    /// hydrates, as outside islands, and that stays for as long as the tracker does.
    pub fn watch_within(self, root: &Element) {
        let Some(tracker) = self.0.get() else { return };
        let found = root.query_selector_all(&format!("[{}]", tracker.options.attribute)).unwrap_throw();
        (0..found.length())
            .filter_map(|n| found.item(n))
            .for_each(|node| tracker.observer.watch(node.unchecked_ref()));
    }

    /// Ends this page view and starts another, in which every key can earn an impression again.
    pub fn new_view(self) {
        self.0.get().inspect(Tracker::begin_new_view);
    }

    /// Starts a new view whenever `route` changes, as in `new_view_on(use_location().pathname)`.
    pub fn new_view_on(self, route: impl Get<Value: PartialEq + Send + Sync> + Send + Sync + 'static) {
        let route = Memo::new(move |_| route.get());
        Effect::watch(move || route.with(|_| ()), move |(), _, _| self.new_view(), false);
    }

    /// Adds a record of your own to the next batch. A [payload](ImpressionOptions::payload) must write it.
    pub fn record(self, record: Record) {
        self.0.get().inspect(|tracker| tracker.record(record));
    }

    /// The elements that are in view now, with their keys.
    pub fn in_view(self) -> Vec<(Element, String)> {
        self.0.get().inspect(Tracker::read).map(|tracker| tracker.observer.in_view()).unwrap_or_default()
    }

    /// Tells `listener` of each event, until the current owner is cleaned up. It should only take notes: it
    /// is called in the middle of the work that it hears about.
    pub fn on_event(self, listener: impl Fn(&ImpressionEvent) + 'static) {
        self.0.get().inspect(|tracker| tracker.listeners.add(listener));
    }

    /// The same for each step on a batch's way.
    pub fn on_delivery(self, listener: impl Fn(&DeliveryEvent) + 'static) {
        self.0.get().inspect(|tracker| tracker.sender.listeners.add(listener));
    }

    pub(crate) fn is_naive(self) -> bool {
        self.0.get().is_some_and(|tracker| tracker.options.is_naive)
    }
}
