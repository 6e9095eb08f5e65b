//! The list of results, with its count, its filters and its links to other pages.

use std::sync::Arc;

use gloo_events::EventListener;
use idlewire_leptos::SlicedFor;
use idlewire_search::{Query, Request, Sort, Story};
use leptos::ev::MouseEvent;
use leptos::html;
use leptos::prelude::*;

use super::answer::PAGE;
use super::form::FORM_ID;
use super::history::History;
use super::parameters;
use super::state::SearchState;
use crate::activity::Source;
use crate::address::is_plain;
use crate::card::Card;
use crate::format::counted;
use crate::place::Surface;

/// The least height of a row, as in the style sheet.
const ROW_PIXELS: f64 = 120.0;
const INCOMPLETE: &str = "This list is incomplete: the server cannot be reached. Trying again…";

#[derive(Clone)]
struct Row {
    story: Arc<Story>,
    rank: usize,
    text: Arc<str>,
    query: Arc<Query>,
}

#[component]
pub fn Results(history: History) -> impl IntoView {
    let search: SearchState = expect_context();
    let answer = search.answer;
    let list = NodeRef::<html::Div>::new();
    let rows = move || {
        let answer = answer.read();
        let (text, query) =
            (Arc::<str>::from(&*answer.request.text), Arc::new(Query::new(&answer.request.text)));
        let row = |(story, rank): (&Arc<Story>, _)| Row {
            story: story.clone(),
            rank,
            text: text.clone(),
            query: query.clone(),
        };
        answer.stories.iter().zip(answer.first..).map(row).collect()
    };
    let is_partial = move || answer.read().source == Source::Partial;
    let status = move || match &*answer.read() {
        answer if answer.is_blank => String::new(),
        answer if answer.source == Source::Partial => INCOMPLETE.to_owned(),
        answer if answer.total == 0 => "No story matches".to_owned(),
        answer => counted(answer.total, "story matches", "stories match"),
    };
    let percent_loaded = move || {
        is_partial()
            .then(|| search.archive.progress.with(|progress| 100 * progress.loaded / progress.total.max(1)))
    };
    view! {
        <div class="results" data-blank=move || answer.read().is_blank>
            <h2 class="unseen" tabindex="-1" node_ref=search.heading>"Search results"</h2>
            <div class="results-head" lang="en">
                <p role="status">{status}</p>
                <Filters history />
            </div>
            <progress max="100" aria-label="Archive loaded" value=percent_loaded hidden=move || !is_partial()></progress>
            <Suggestion history />
            <div
                node_ref=list
                data-results=""
                data-query=move || answer.read().request.text.clone()
                data-total=move || answer.read().total
                aria-busy=move || if search.is_busy.get() { "true" } else { "false" }
            >
                <SlicedFor
                    container=list
                    row_height=ROW_PIXELS
                    is_hydrating=true
                    pending=search.has_rows_to_come
                    each=rows
                    key=|row: &Row| (row.text.clone(), row.story.id.clone(), row.story.revision, row.rank)
                    children=|Row { story, query, rank, .. }| view! { <Card story query place=Surface::Search.place(rank) /> }
                />
            </div>
            <Paging />
        </div>
    }
}

#[component]
fn Filters(history: History) -> impl IntoView {
    let search: SearchState = expect_context();
    // Until the first search they are disabled, so that the plain form does not send them.
    let is_unused = Memo::new(move |was: Option<&bool>| was != Some(&false) && search.answer.read().is_blank);
    let is_newest = Memo::new(move |_| search.request.read().sort == Sort::Newest);
    let chosen = Memo::new(move |_| search.request.read().section.clone());
    let sections = Memo::new(move |last: Option<&Vec<String>>| {
        let answer = search.answer.read();
        // Hidden options are kept, since the next search mostly needs the same.
        let mut sections = last.filter(|_| answer.is_blank).unwrap_or(&answer.sections).clone();
        sections.extend(chosen.get());
        sections.sort();
        sections.dedup();
        sections
    });
    let choose = move |change: &dyn Fn(&mut Request)| {
        search.edit(change);
        history.commit();
    };
    let choose_section = move |event| {
        let section = Some(event_target_value(&event)).filter(|section| !section.is_empty());
        choose(&|request| request.section = section.clone());
    };
    let choose_sort = move |event| {
        let sort = parameters::sort(&event_target_value(&event));
        choose(&|request| request.sort = sort);
    };
    // `prop:selected` would undo a choice that was made before hydration.
    let (section_box, sort_box) = (NodeRef::<html::Select>::new(), NodeRef::<html::Select>::new());
    Effect::watch(
        move || (chosen.get().unwrap_or_default(), if is_newest.get() { "newest" } else { "best" }),
        move |(section, sort), _, _| {
            section_box.get_untracked().inspect(|select| select.set_value(section));
            sort_box.get_untracked().inspect(|select| select.set_value(sort));
        },
        false,
    );
    let option = |value: String, label: String, is_chosen: Signal<bool>| {
        view! { <option value=value selected=is_chosen>{label}</option> }
    };
    let section_option = move |name: String| {
        let wanted = Some(name.clone());
        option(name.clone(), name, Signal::derive(move || *chosen.read() == wanted))
    };
    view! {
        <div class="filters">
            <select
                node_ref=section_box
                name="section"
                form=FORM_ID
                aria-label="Section"
                disabled=is_unused
                hidden=move || sections.read().is_empty()
                on:change=choose_section
            >
                {option(String::new(), "All sections".into(), Signal::derive(move || chosen.read().is_none()))}
                <For each=move || sections.get() key=String::clone children=section_option />
            </select>
            <select node_ref=sort_box name="sort" form=FORM_ID aria-label="Order" disabled=is_unused on:change=choose_sort>
                {option("best".into(), "Best match".into(), Signal::derive(move || !is_newest.get()))}
                {option("newest".into(), "Newest".into(), is_newest.into())}
            </select>
        </div>
    }
}

#[component]
fn Suggestion(history: History) -> impl IntoView {
    let search: SearchState = expect_context();
    let suggestion =
        Memo::new(move |_| search.answer.read().suggestion.clone().filter(|_| !search.is_busy.get()));
    move || {
        let text = suggestion.get()?;
        let request = Request { text: text.clone(), ..search.request.get_untracked() };
        let href = search.kept.read_value().link(&request, 1);
        let follow = move |event: MouseEvent| {
            if is_plain(&event) {
                event.prevent_default();
                search.input.get_untracked().inspect(|input| input.set_value(&request.text));
                search.edit(|current| current.text = request.text.clone());
                history.commit();
                _ = search.heading.get_untracked().map(|heading| heading.focus());
            }
        };
        Some(
            view! { <p class="suggestion">"Did you mean " <a data-suggestion="" href=href dir="auto" on:click=follow>{text}</a> "?"</p> },
        )
    }
}

/// The link to the next page. When it nears the viewport, the list grows instead.
#[component]
fn Paging() -> impl IntoView {
    let search: SearchState = expect_context();
    let (answer, more, scrolls) = (search.answer, NodeRef::<html::A>::new(), Trigger::new());
    let has_more = Memo::new(move |_| answer.with(|answer| answer.end() < answer.total));
    let link = move |page| search.kept.read_value().link(&answer.read().request, page);
    let grow = move || {
        search.ranks.update(|ranks| ranks.end += PAGE);
        search.archive.want_whole();
    };
    Effect::new(move |_| EventListener::new(&window(), "scroll", move |_| scrolls.notify()));
    let is_due = move || {
        scrolls.track();
        has_more.get()
    };
    search.when_settled(is_due, move || {
        let reach = 2.0 * window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
        let is_near = more.get_untracked().is_some_and(|link| link.get_bounding_client_rect().top() < reach);
        if is_near && has_more.get_untracked() {
            grow();
        }
    });
    let grow_on_click = move |event: MouseEvent| {
        if is_plain(&event) && !search.is_busy.get_untracked() {
            event.prevent_default();
            grow();
        }
    };
    let earlier_page = Memo::new(move |_| Some(answer.read().first / PAGE).filter(|page| *page > 0));
    view! {
        <a
            node_ref=more
            rel="next"
            href=move || link(answer.with(|answer| answer.end().div_ceil(PAGE)) + 1)
            hidden=move || !has_more.get()
            on:click=grow_on_click
        >
            "More results"
        </a>
        {move || earlier_page.get().map(|page| view! { <a rel="prev" href=move || link(page)>"Previous results"</a> })}
    }
}
