//! A shoe shop: the document, the routes, and what all pages share.

mod catalogue;
mod product;
mod stock;

use idlewire_leptos::impressions::provide_impressions;
use idlewire_leptos::prefetch::{UsePrefetchOptions, use_prefetch_with_options};
use leptos::prelude::*;
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::hooks::use_location;
use leptos_router::path;

use crate::catalogue::{Catalogue, Filter};
pub use crate::product::Order;
use crate::product::{Descriptions, ProductPage};

pub fn shell(options: LeptosOptions) -> impl IntoView {
    view! {
        <!DOCTYPE html>
        <html lang="en">
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <title>"Stride"</title>
                <link rel="icon" href="data:," />
                <link rel="stylesheet" href="/pkg/shop.css" />
                <AutoReload options=options.clone() />
                <HydrationScripts options />
            </head>
            <body><App /></body>
        </html>
    }
}

#[component]
pub fn App() -> impl IntoView {
    view! { <Router><Pages /></Router> }
}

#[component]
fn Pages() -> impl IntoView {
    let impressions = provide_impressions();
    impressions.new_view_on(use_location().pathname);

    // A click under the router loads data and no page, so data is what a dwell fetches ahead.
    let descriptions = Descriptions::default();
    let warm = UsePrefetchOptions::default().warm(move |id| descriptions.load(id));
    use_prefetch_with_options(impressions, warm);

    provide_context(descriptions);
    provide_context(RwSignal::new(Filter::from_url()));
    view! {
        <header><a href="/">"Stride"</a></header>
        <main>
            <FlatRoutes fallback=|| "There is no such page.">
                <Route path=path!("/") view=Catalogue />
                <Route path=path!("/p/:id") view=ProductPage />
            </FlatRoutes>
        </main>
    }
}

#[cfg(feature = "hydrate")]
#[wasm_bindgen::prelude::wasm_bindgen]
pub fn hydrate() {
    console_error_panic_hook::set_once();
    leptos::mount::hydrate_body(App);
}
