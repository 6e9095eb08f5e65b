//! The document around every page.

use idlewire_leptos::islands::{EarlyImpressions, IslandLoader};
use leptos::prelude::*;
use leptos_meta::MetaTags;

use crate::card::ID_ATTRIBUTE;
use crate::overlay::OverlayData;
use crate::pages::{Article, FrontPageData};
use crate::routes::App;

/// Where the site's files are served.
#[derive(Clone, Debug, Default)]
pub struct Assets {
    /// What comes before the path that a file has in cargo-leptos's site root.
    pub prefix: String,
    /// The splitter's manifest, if the module is split.
    pub split_manifest: Option<String>,
    /// cargo-leptos's settings, if it built the site.
    pub options: Option<LeptosOptions>,
}

/// The island loader's path. cargo-leptos does not write that file, so the server has its own copy.
pub const LOADER: &str = "loader.js";
/// The module imports it. cargo-leptos leaves room in the name for a hash.
const SPLIT_SCRIPT: &str = "pkg/__wasm_split.______________________.js";

impl Assets {
    pub fn url(&self, path: &str) -> String {
        format!("{}/{path}", self.prefix)
    }

    /// The address of a style sheet in `public/css`.
    pub fn style(&self, name: &str) -> String {
        self.url(&format!("css/{name}.css"))
    }
}

/// It needs [`Assets`] and a [`Paper`](crate::pages::Paper) in context, and whatever the route's page does.
pub fn shell() -> AnyView {
    let assets: Assets = expect_context();
    let split_script = assets.split_manifest.is_some().then(|| assets.url(SPLIT_SCRIPT));
    let impressions =
        EarlyImpressions { attribute: ID_ATTRIBUTE, clicks: true, ..EarlyImpressions::default() };
    let shows_sample = with_context(|front: &FrontPageData| front.settings.sample.is_some())
        .or_else(|| with_context(|article: &Article| article.settings.sample.is_some()))
        .unwrap_or_default();
    let impressions = (use_context::<OverlayData>().is_none() && !shows_sample).then_some(impressions);
    view! {
        <!DOCTYPE html>
        <html>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <link rel="icon" href=assets.url("icon.svg") />
                <link rel="stylesheet" href=assets.url("pkg/idlewire.css") />
                <MetaTags />
                <IslandLoader
                    src=assets.url(LOADER)
                    module=assets.url("pkg/idlewire.js")
                    wasm=assets.url("pkg/idlewire.wasm")
                    split_manifest=assets.split_manifest.clone()
                    impressions
                />
                {split_script.map(|href| view! { <link rel="modulepreload" href=href /> })}
                {assets.options.map(|options| view! { <AutoReload options /> })}
            </head>
            <body>
                <App />
            </body>
        </html>
    }
    .into_any()
}
