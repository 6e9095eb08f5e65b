//! Where the counts come from: the parts of the site, the feeds and the latest batches.

use leptos::prelude::*;

use super::Counts;
use super::report::Activity;
use super::text::percent;
use crate::format::grouped;
use crate::place::Surface;

#[component]
pub fn Surfaces(surfaces: Signal<Vec<(Surface, Counts)>>) -> impl IntoView {
    let row = |(surface, counts): (Surface, Counts)| {
        let name = match surface {
            Surface::Front => "Front page",
            Surface::Section => "Section pages",
            Surface::Search => "Search results",
            Surface::Article => "Under articles",
        };
        view! {
            <tr data-surface=surface.name()>
                <th scope="row">{name}</th>
                <td>{grouped(counts.impressions)}</td>
                <td>{grouped(counts.clicks)}</td>
                <td>{percent(counts.click_through())}</td>
            </tr>
        }
    };
    view! {
        <section data-live="surfaces">
            <header><h2 id="surfaces-title">"Where readers click"</h2></header>
            <table aria-labelledby="surfaces-title">
                <thead>
                    <tr>
                        <th scope="col">"For all time"</th>
                        <th scope="col">"Impressions"</th>
                        <th scope="col">"Clicks"</th>
                        <th scope="col">"Click-through"</th>
                    </tr>
                </thead>
                <tbody>{move || surfaces.get().into_iter().map(row).collect_view()}</tbody>
            </table>
        </section>
    }
    .into_any()
}

#[component]
pub fn ActivityList(name: &'static str, title: &'static str, items: Signal<Vec<Activity>>) -> impl IntoView {
    let item = |Activity { name, when, detail }| view! { <li><b>{name}</b><span>{when}</span><code>{detail}</code></li> };
    view! {
        <section data-live=name>
            <header><h2>{title}</h2></header>
            <Show when=move || !items.read().is_empty() fallback=|| view! { <p class="stats-empty">"None since the server started."</p> }>
                <ul class="stats-list">{move || items.get().into_iter().map(item).collect_view()}</ul>
            </Show>
        </section>
    }
    .into_any()
}
