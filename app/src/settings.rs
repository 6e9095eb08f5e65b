//! How this page view runs: what the server chose, and what the bar and the experiments change.

use std::time::Duration;

use idlewire_scheduler::DEFAULT_SLICE;
use leptos::prelude::*;
use wasm_bindgen::UnwrapThrowExt;
use web_sys::UrlSearchParams;

use crate::activity::Activity;
use crate::address;
use crate::mode::{Group, Mode};

/// The synthetic cost that the bar's switch adds to each search.
pub const SYNTHETIC_COST_MS: u32 = 240;
pub const INDEX_DEADLINE: Duration = Duration::from_secs(2);

/// What the server chose.
#[derive(Clone, Debug, Default)]
pub struct PageSettings {
    pub mode: Mode,
    /// The reader chose the mode or opened the inspector.
    pub is_picked: bool,
    /// The request had the `Save-Data` header.
    pub save_data: bool,
    /// The whole archive is fetched at once, and not when the search box is first focused.
    pub eager_archive: bool,
    pub has_bar: bool,
    pub is_section: bool,
    /// The story, on an article's page.
    pub article: Option<String>,
    /// That page was made in answer to a prefetch.
    pub is_prefetched: bool,
    /// Where a sample edition of another size is served, if the page shows one. Nothing there is counted.
    pub sample: Option<String>,
    /// The worker's script, in worker mode.
    pub worker: Option<String>,
}

/// The settings reach the browser in an attribute of `<html>`. As an island's props they would bring a JSON
/// parser, of 16 KB, into the first download.
impl PageSettings {
    fn flags(&mut self) -> impl Iterator<Item = (&'static str, &mut bool)> {
        [
            ("picked", &mut self.is_picked),
            ("save-data", &mut self.save_data),
            ("eager-archive", &mut self.eager_archive),
            ("bar", &mut self.has_bar),
            ("section", &mut self.is_section),
            ("prefetched", &mut self.is_prefetched),
        ]
        .into_iter()
    }

    #[cfg(feature = "ssr")]
    fn into_attribute(mut self) -> String {
        let mut pairs = form_urlencoded::Serializer::new(String::new());
        pairs.append_pair("mode", self.mode.name());
        for (name, value) in [("article", &self.article), ("sample", &self.sample), ("worker", &self.worker)]
        {
            pairs.extend_pairs(value.iter().map(|value| (name, value)));
        }
        pairs.extend_pairs(self.flags().filter(|(_, is_on)| **is_on).map(|(name, _)| (name, ""))).finish()
    }

    fn from_attribute() -> Self {
        let attribute = document().document_element().and_then(|root| root.get_attribute("data-settings"));
        let pairs = UrlSearchParams::new_with_str(&attribute.unwrap_or_default()).unwrap_throw();
        let mode = pairs.get("mode").and_then(|name| Mode::from_name(&name)).unwrap_or_default();
        let [article, sample, worker] = ["article", "sample", "worker"].map(|name| pairs.get(name));
        let mut page = Self { mode, article, sample, worker, ..Self::default() };
        page.flags().for_each(|(name, is_on)| *is_on = pairs.get(name).is_some());
        page
    }
}

#[derive(Clone, Debug)]
pub struct Settings {
    pub page: PageSettings,
    pub group: Group,
    /// Synthetic load: milliseconds of busy work in each search.
    pub synthetic_cost_ms: u32,
    pub search_slice: Duration,
    pub index_deadline: Option<Duration>,
    /// The archive is not indexed until this is unset.
    pub holds_index: bool,
}

impl Settings {
    fn new(page: PageSettings) -> Self {
        // A page is rendered once for all its addresses, so only the browser knows this.
        let is_slow = cfg!(feature = "hydrate")
            && page.has_bar
            && address::current().search_params().get("slow").as_deref() == Some("1");
        Self {
            group: match (is_slow, page.is_picked) {
                (true, _) => Group::Synthetic,
                (_, true) => Group::Picked,
                _ => Group::Assigned,
            },
            page,
            synthetic_cost_ms: if is_slow { SYNTHETIC_COST_MS } else { 0 },
            search_slice: DEFAULT_SLICE,
            index_deadline: Some(INDEX_DEADLINE),
            holds_index: false,
        }
    }

    pub fn is_naive(&self) -> bool {
        self.page.mode == Mode::Naive
    }

    /// A path of the server's, for the edition that the page shows.
    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.page.sample.as_deref().unwrap_or_default())
    }

    /// Whether to fetch only what the reader asks for. The connection can change, so ask each time.
    pub fn saves_data(&self) -> bool {
        self.page.save_data || idlewire_leptos::saves_data()
    }
}

pub fn use_settings() -> RwSignal<Settings> {
    // `expect_context` prints a type's name, which takes Unicode tables into the first download.
    use_context().expect("the page has a PageContext")
}

/// A view whose settings were changed is no longer evidence about real readers.
pub fn experiment(settings: RwSignal<Settings>, change: impl FnOnce(&mut Settings)) {
    settings.update(|settings| {
        settings.group = Group::Synthetic;
        change(settings);
    });
}

/// Gives the islands inside it their [`Settings`] and their [`Activity`].
#[cfg(feature = "ssr")]
#[component]
pub fn PageContext(page: PageSettings, children: Children) -> impl IntoView {
    provide_context(page.clone());
    view! {
        <leptos_meta::Html {..} data-settings=page.into_attribute() />
        <SettingsProvider>{children()}</SettingsProvider>
    }
}

#[island]
fn SettingsProvider(children: Children) -> impl IntoView {
    let page = if cfg!(feature = "hydrate") { PageSettings::from_attribute() } else { expect_context() };
    provide_context(Activity::new(page.has_bar));
    provide_context(RwSignal::new(Settings::new(page)));
    children()
}
