//! A product's card, and its page.

use std::collections::HashMap;

use idlewire_leptos::delivery::use_delivery;
use idlewire_leptos::impressions::use_impression;
use leptos::html::Li;
use leptos::prelude::*;
use leptos_router::hooks::use_params_map;
use serde::{Deserialize, Serialize};

use crate::stock::{self, COUNT};

#[component]
pub fn Card(id: usize) -> impl IntoView {
    let card = NodeRef::<Li>::new();
    use_impression(card, id.to_string());
    view! {
        <li node_ref=card>
            <a href=format!("/p/{id}")>
                <div class="shoe" style=("--hue", stock::hue(id))></div>
                {stock::name(id)} <b>{format!("€{}", 59 + id * 7 % 9 * 10)}</b>
            </a>
        </li>
    }
}

#[server]
async fn describe(id: String) -> Result<String, ServerFnError> {
    println!("{}", serde_json::json!({ "described": id }));
    Ok(format!("Model {id} is stitched in small runs, on a sole that can be replaced."))
}

/// What the server has said of each product.
#[derive(Clone, Copy, Default)]
pub struct Descriptions(StoredValue<HashMap<String, String>>);

impl Descriptions {
    pub async fn load(self, id: String) -> Result<String, ServerFnError> {
        if let Some(known) = self.0.with_value(|known| known.get(&id).cloned()) {
            return Ok(known);
        }
        let text = describe(id.clone()).await?;
        self.0.write_value().insert(id, text.clone());
        Ok(text)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Order {
    product: usize,
}

#[component]
pub fn ProductPage() -> impl IntoView {
    let (params, descriptions) = (use_params_map(), expect_context::<Descriptions>());
    let orders = use_delivery("/orders");
    let page = move |id: usize| {
        let description = OnceResource::new(descriptions.load(id.to_string()));
        view! {
            <section class="hero">
                <div>
                    <h1>{stock::name(id)}</h1>
                    <p><Suspense fallback=|| "…">{Suspend::new(async move { description.await.ok() })}</Suspense></p>
                    <button on:click=move |_| orders.send(&Order { product: id })>"Order"</button>
                </div>
                <div class="shoe" style=("--hue", stock::hue(id))></div>
            </section>
            <ul class="cards">{[1, 2, 3, 4].map(|step| view! { <Card id=(id + step) % COUNT /> })}</ul>
        }
    };
    move || params.read().get("id")?.parse().ok().filter(|id| *id < COUNT).map(page)
}
