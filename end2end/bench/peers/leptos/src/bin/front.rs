//! The front page in stock Leptos: hydrated whole, with signals, `<For>` and leptos-use.

use std::sync::Arc;

use leptos::html::Article;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos_peers::{Entry, Headline, Row, card, load_archive, mark, words};
use leptos_use_intersection_observer::{
    UseIntersectionObserverOptions, use_intersection_observer_with_options,
};
use leptos_use_timeout_fn::use_timeout_fn;

const BLOCK: usize = 16;
const IN_VIEW: usize = 7;
const SHOWN: usize = 50;

/// Reads the rows from standard input, and prints the page.
#[cfg(feature = "ssr")]
fn main() {
    let rows: Vec<Row> = serde_json::from_reader(std::io::stdin()).expect("rows");
    print!("{}", Owner::new().with(|| view! { <App rows /> }.to_html()));
}

#[cfg(not(feature = "ssr"))]
fn main() {
    use leptos::wasm_bindgen::JsCast;

    let element = |id| document().get_element_by_id(id).expect("the server's element");
    let rows: Vec<Row> =
        serde_json::from_str(&element("rows").text_content().unwrap_or_default()).expect("rows");
    leptos::mount::hydrate_from(element("root").unchecked_into(), move || view! { <App rows /> }).forget();
}

#[component]
fn App(rows: Vec<Row>) -> impl IntoView {
    let unsent = StoredValue::new(Vec::new());
    let send = move |()| {
        let ids: Vec<String> = std::mem::take(&mut unsent.write_value());
        let body = serde_json::json!({ "ids": ids }).to_string();
        _ = window().navigator().send_beacon_with_opt_str("/i", Some(&body));
    };
    let send_later = use_timeout_fn(send, 1000.0).start;
    let on_seen = Callback::new(move |id: String| {
        unsent.write_value().push(id);
        if unsent.read_value().len() == 1 {
            send_later(());
        }
    });
    let block = move |rows: &[Row]| {
        let cards = rows.iter().map(|row| view! { <CountedCard row=row.clone() on_seen /> }).collect_view();
        view! { <div class="block">{cards}</div> }
    };
    let page = view! {
        <header><h1>"Idlewire"</h1><Search /></header>
        <main>
            <section class="hero"><Headline row=rows[0].clone() /></section>
            {rows.chunks(BLOCK).map(block).collect_view()}
        </main>
    };
    Effect::new(|| mark("idlewire:hydrated"));
    page
}

#[component]
fn CountedCard(row: Row, on_seen: Callback<String>) -> impl IntoView {
    let (element, unseen) = (NodeRef::<Article>::new(), StoredValue::new(Some(row.0.clone())));
    use_intersection_observer_with_options(
        element,
        move |entries, _| {
            if entries.iter().any(|entry| entry.intersection_ratio() >= 0.5) {
                unseen.write_value().take().map(|id| on_seen.run(id)).unwrap_or_default();
            }
        },
        UseIntersectionObserverOptions::default().thresholds(vec![0.5]),
    );
    view! { <article node_ref=element data-article-id=row.0.clone()><Headline row=row.clone() /></article> }
}

#[component]
fn Search() -> impl IntoView {
    let (query, shown) = (RwSignal::new(String::new()), RwSignal::new(IN_VIEW));
    let (archive, is_asked_for) = (RwSignal::new(None::<Vec<Arc<Entry>>>), StoredValue::new(false));
    let load = move |_| {
        if !std::mem::replace(&mut *is_asked_for.write_value(), true) {
            spawn_local(async move {
                archive.set(Some(load_archive().await));
                mark("idlewire:index-ready");
            });
        }
    };
    let find = move |_: Option<&Vec<Arc<Entry>>>| {
        let (words, archive) = (words(&query.read()), archive.read());
        let entries = archive.iter().flatten().filter(|_| !words.is_empty());
        entries.filter(|entry| entry.matches(&words)).cloned().collect()
    };
    // The server has no JavaScript to fold with, but an empty query needs none.
    let hits = Memo::new_with_compare(find, |_, _| true);
    let show_rest = use_timeout_fn(move |()| shown.set(SHOWN), 200.0);
    let on_input = move |event| {
        query.set(event_target_value(&event));
        shown.set(IN_VIEW);
        (show_rest.stop)();
        (show_rest.start)(());
    };
    let rows = move || hits.read().iter().take(shown.get()).cloned().collect::<Vec<_>>();
    let is_busy = move || archive.read().is_none() && !query.read().is_empty();
    view! {
        <input type="search" aria-label="Search" on:focus=load on:input=on_input />
        <div data-results="" data-query=query data-total=move || hits.read().len() aria-busy=move || is_busy().to_string()>
            <For each=rows key=|entry| entry.row.0.clone() children=card />
        </div>
    }
}
