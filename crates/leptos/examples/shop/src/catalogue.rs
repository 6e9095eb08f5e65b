//! The front page. Its index, filter and cards all run in slices, so a tap never waits for them.

use std::sync::Arc;

use idlewire_leptos::scheduler::{Priority, Scope, Task, for_each_sliced};
use idlewire_leptos::{SlicedFor, UseDeferredReturn, use_deferred};
use leptos::html::{Form, Ul};
use leptos::prelude::*;
use leptos::web_sys::FormData;
use leptos_router::hooks::use_query_map;

use crate::product::Card;
use crate::stock::{self, COUNT, Index, SIZES};

#[derive(Clone, PartialEq)]
pub struct Filter {
    text: String,
    size: Option<usize>,
}

impl Filter {
    fn read(field: impl Fn(&str) -> Option<String>) -> Self {
        Self { text: field("q").unwrap_or_default(), size: field("size").and_then(|size| size.parse().ok()) }
    }

    pub fn from_url() -> Self {
        Self::read(|name| use_query_map().read_untracked().get(name))
    }

    async fn apply(self, index: Option<Arc<Index>>) -> Vec<usize> {
        let mut found = Vec::new();
        let in_size = (0..COUNT).filter(|id| self.size.is_none_or(|size| stock::has_size(*id, size)));
        let matches = |id| stock::matches(id, &self.text, index.as_deref());
        for_each_sliced(in_size, |id| found.extend(matches(id).then_some(id))).await;
        found
    }
}

#[component]
pub fn Catalogue() -> impl IntoView {
    let index = RwSignal::new(None);
    // An effect runs in the browser only, and drops the scope with its owner, which stops the task.
    Effect::new(move |_| {
        let (scope, task) = (Scope::new(), Task::new("index").priority(Priority::Background));
        task.scope(&scope).spawn(async move { index.set(Some(Arc::new(stock::build_index().await))) });
        scope
    });

    let (filter, form) = (expect_context::<RwSignal<Filter>>(), NodeRef::<Form>::new());
    let read_form = move || {
        let fields = form.get().and_then(|form| FormData::new_with_form(&form).ok());
        fields.inspect(|fields| filter.set(Filter::read(|name| fields.get(name).as_string())));
    };
    // The browser's own controls answer before the WASM has arrived, so they may hold a choice already.
    Effect::new(read_form);
    let Filter { text, size: chosen } = filter.get_untracked();
    let choice = |size: Option<usize>| {
        let name = size.map_or("Any".into(), |size| size.to_string());
        let radio = view! { <input type="radio" name="size" value=name.clone() checked=size == chosen /> };
        view! { <label>{radio} {name}</label> }
    };

    let UseDeferredReturn { value: found, pending } =
        use_deferred(move || filter.get(), move |filter| filter.apply(index.get()));
    let (list, is_filling) = (NodeRef::<Ul>::new(), RwSignal::new(false));
    view! {
        <section class="hero">
            <div><h1>"Walk further."</h1><p>"Five hundred shoes, and no waiting for any of them."</p></div>
            <div class="shoe" style=("--hue", "18")></div>
        </section>
        <form node_ref=form on:input=move |_| read_form()>
            <input type="search" name="q" value=text aria-label="Filter" placeholder="Try teal suede" />
            <fieldset aria-label="Size">{choice(None)} {SIZES.map(Some).map(choice)}</fieldset>
            <output aria-busy=move || pending.get().to_string() data-indexed=move || index.read().is_some()>
                {move || found.read().len()} " found"
                {move || filter.read().size.map(|size| format!(" in size {size}"))}
            </output>
        </form>
        <ul class="cards" node_ref=list aria-busy=move || is_filling.get().to_string()>
            <SlicedFor container=list row_height=260.0 server_rows=24 pending=is_filling
                each=move || found.get() key=|id| *id children=|id| view! { <Card id /> } />
        </ul>
    }
}
