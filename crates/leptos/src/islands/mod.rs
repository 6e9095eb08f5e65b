//! Islands that hydrate when you say, as with Astro's client directives.
//!
//! [`IslandLoader`] takes the place of `<HydrationScripts islands=true />`, whose script waits for idle time, which
//! a busy page never has, and then visits every element in one task.

use std::time::Duration;

use leptos::prelude::*;
use serde::Serialize;

use crate::delivery::{CONTENT_TYPE, DEFAULT_ENDPOINT};
use crate::impressions::DEFAULT_ATTRIBUTE;

/// The loader's source, for an app that serves it as a file. See [`IslandLoader`].
pub const LOADER_JS: &str = include_str!("loader.js");

/// The events that [`When::interaction`] waits for.
const INTERACTIONS: &[&str] = &["pointerdown", "click", "focusin", "keydown", "input", "change"];

/// When an island hydrates: at the first of the moments that are named.
#[derive(Clone, Debug, Default, Serialize)]
pub struct When {
    idle: Option<u64>,
    visible: Option<&'static str>,
    interaction: Option<&'static str>,
    restored: bool,
    events: &'static [&'static str],
}

impl When {
    /// When the page is idle, or after `timeout`. With [`interaction`](Self::interaction) too, not under Save-Data.
    pub fn idle(self, timeout: Duration) -> Self {
        Self { idle: Some(timeout.as_millis() as u64), ..self }
    }

    /// When it comes within `margin`, such as `"200px"`, of the viewport.
    pub fn visible(self, margin: &'static str) -> Self {
        Self { visible: Some(margin), ..self }
    }

    /// When the reader presses, focuses or types in it.
    pub fn interaction(self) -> Self {
        self.interaction_with("*")
    }

    /// The same, but only in its elements that match `selector`.
    pub fn interaction_with(self, selector: &'static str) -> Self {
        Self { interaction: Some(selector), ..self }
    }

    /// At once, if the reader has come back to an entry of the history that holds state.
    pub fn restored(self) -> Self {
        Self { restored: true, ..self }
    }

    /// The events that wake it and are replayed: by default `pointerdown`, `click`, `focusin`, `keydown`, `input`
    /// and `change`.
    pub fn events(self, events: &'static [&'static str]) -> Self {
        Self { events, ..self }
    }
}

/// Defers the island inside it. An island with no such wrapper hydrates at once.
///
/// Events that reach the island while it waits are replayed once it has hydrated. A click that the browser acts
/// on itself, as on a link, a checkbox or a form's button, is left to the browser.
///
/// ```
/// use std::time::Duration;
///
/// use idlewire_leptos::islands::{Hydrate, When};
/// use leptos::prelude::*;
/// # #[component] fn Comments() -> impl IntoView {}
/// # #[component] fn Menu() -> impl IntoView {}
///
/// # let _ = || {
/// view! {
///     <Hydrate when=When::default().visible("200px")><Comments /></Hydrate>
///     <Hydrate when=When::default().interaction().idle(Duration::from_secs(2))><Menu /></Hydrate>
/// }
/// # };
/// ```
///
/// It renders a `<div data-hydrate>`. Style that with `display: contents` to keep it out of the layout.
#[component]
pub fn Hydrate(
    /// When it hydrates.
    when: When,
    /// The island.
    children: Children,
) -> impl IntoView {
    let when = if when.events.is_empty() { when.events(INTERACTIONS) } else { when };
    view! { <div data-hydrate=to_json(&when)>{children()}</div> }
}

/// What the loader watches until the WASM has arrived. It must agree with the
/// [tracker's options](crate::impressions::ImpressionOptions).
#[derive(Clone, Debug, Serialize)]
pub struct EarlyImpressions {
    /// The attribute that holds an element's key.
    pub attribute: &'static str,
    /// The share of an element that must be in view.
    pub threshold: f64,
    /// Where `{"ids": [...]}` is posted, if the reader leaves before the WASM has arrived.
    pub endpoint: &'static str,
    /// Whether clicks are counted too. They are posted as `clicks`.
    pub clicks: bool,
}

impl Default for EarlyImpressions {
    fn default() -> Self {
        Self { attribute: DEFAULT_ATTRIBUTE, threshold: 0.5, endpoint: DEFAULT_ENDPOINT, clicks: false }
    }
}

/// Loads the WASM module and hydrates the page's islands, each in a task of its own. It goes in the `<head>`.
///
/// ```
/// use idlewire_leptos::islands::IslandLoader;
/// use leptos::prelude::*;
///
/// # let _ = || {
/// view! { <IslandLoader module="/pkg/shop.js" wasm="/pkg/shop.wasm" /> }
/// # };
/// ```
///
/// The module exports `hydrate`, which calls `leptos::mount::hydrate_islands`. The mark `idlewire:hydrated` is set
/// once the islands that are not [deferred](Hydrate) have hydrated.
#[component]
pub fn IslandLoader(
    /// The URL of the module's JavaScript.
    #[prop(into)]
    module: String,
    /// The URL of its WASM.
    #[prop(into)]
    wasm: String,
    /// Where the app serves [`LOADER_JS`]. Without it the script is inline, with Leptos's nonce.
    #[prop(optional, into)]
    src: Option<String>,
    /// The JSON in `__wasm_split_manifest.json`, if the module is split. With it, a lazy island's files are
    /// fetched until they arrive; without, one failed download is the end of that island.
    #[prop(optional_no_strip)]
    split_manifest: Option<String>,
    /// Watches for impressions from the start, and sets the mark `idlewire:watching`.
    #[prop(optional_no_strip)]
    impressions: Option<EarlyImpressions>,
) -> impl IntoView {
    // Outside its islands, such a page has nothing to hydrate.
    Owner::current_shared_context().inspect(|context| context.set_is_hydrating(false));
    view! {
        <link rel="modulepreload" href=module.clone() />
        <link rel="preload" href=wasm.clone() r#as="fetch" crossorigin="anonymous" />
        <script
            type="module"
            r#async
            nonce=leptos::nonce::use_nonce()
            data-island-loader=module
            data-wasm=wasm
            data-parts=split_manifest
            data-impressions=impressions.as_ref().map(to_json)
            data-content-type=CONTENT_TYPE
            inner_html=src.is_none().then_some(LOADER_JS)
            src=src
        ></script>
    }
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain fields are valid JSON")
}
