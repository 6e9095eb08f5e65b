//! Every story in one list that typing narrows: with plain `<For>`, or with `idlewire-leptos`.

use std::sync::Arc;

use idlewire_leptos::scheduler::for_each_sliced;
use idlewire_leptos::{SlicedFor, use_deferred};
use leptos::html::Div;
use leptos::prelude::*;
use leptos_peers::{Entry, body_data, card, load_archive, mark, words};

type Entries = Vec<Arc<Entry>>;

fn main() {
    _ = any_spawner::Executor::init_wasm_bindgen();
    leptos::task::spawn_local(async {
        let entries = load_archive().await;
        leptos::mount::mount_to_body(move || {
            let (query, entries) = (RwSignal::new(String::new()), StoredValue::new(entries));
            let list = match &*body_data("page") {
                "list-idlewire" => view! { <Sliced query entries /> }.into_any(),
                _ => view! { <Plain query entries /> }.into_any(),
            };
            let on_input = move |event| query.set(event_target_value(&event));
            view! { <header><input type="search" aria-label="Search" on:input=on_input /></header> {list} }
        });
        mark("idlewire:hydrated");
    });
}

#[component]
fn Plain(query: RwSignal<String>, entries: StoredValue<Entries>) -> impl IntoView {
    let find = move |_: Option<&Entries>| {
        let words = words(&query.read());
        entries.read_value().iter().filter(|entry| entry.matches(&words)).cloned().collect()
    };
    let hits = Memo::new_with_compare(find, |_, _| true);
    view! {
        <div class="list" data-results="" data-query=query data-total=move || hits.read().len()>
            <For each=move || hits.get() key=|entry| entry.row.0.clone() children=card />
        </div>
    }
}

#[component]
fn Sliced(query: RwSignal<String>, entries: StoredValue<Entries>) -> impl IntoView {
    let find = move |query: String| async move {
        let (words, entries, mut hits) = (words(&query), entries.read_value(), Entries::new());
        for_each_sliced(entries.chunks(256), |entries| {
            hits.extend(entries.iter().filter(|entry| entry.matches(&words)).cloned());
        })
        .await;
        (query, hits)
    };
    let (found, list) = (use_deferred(move || query.get(), find).value, NodeRef::<Div>::new());
    view! {
        <div node_ref=list class="list" data-results="" data-query=move || found.read().0.clone() data-total=move || found.read().1.len()>
            <SlicedFor container=list row_height=120.0 each=move || found.read().1.clone() key=|entry| entry.row.0.clone() children=card />
        </div>
    }
}
