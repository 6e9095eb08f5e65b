//! The front page's most read stories. Loading the list is user-visible work: the reader is about to see it.

use std::time::Duration;

use idlewire_scheduler::{Priority, Scope, Task};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::card::article_href;
use crate::search::fetch;

/// Answers with a list of [`StoryLink`]s as JSON.
pub const MOST_READ_PATH: &str = "/api/most-read";
/// How many it lists.
pub const MOST_READ: usize = 5;
const TIMEOUT: Duration = Duration::from_secs(10);

/// It has no count, since those are for the editors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoryLink {
    pub id: String,
    pub title: String,
    pub revision: u32,
}

#[component]
pub fn MostRead() -> impl IntoView {
    let (stories, note) = (RwSignal::new(Vec::<StoryLink>::new()), RwSignal::new(""));
    Effect::new(move |_| {
        let scope = Scope::new();
        Task::new("most read").priority(Priority::UserVisible).scope(&scope).spawn(async move {
            match fetch::json::<Vec<StoryLink>>(MOST_READ_PATH, TIMEOUT).await {
                Some(found) if found.is_empty() => {
                    note.set("No story on this page has been read in the last day.")
                }
                Some(found) => stories.set(found),
                None => note.set("The list could not be loaded."),
            }
        });
        scope
    });
    let link = |StoryLink { id, title, revision }| view! { <li><a href=article_href(&id, revision) dir="auto">{title}</a></li> };
    view! {
        <aside class="most-read" aria-label="Most read">
            <h2>"Most read"</h2>
            <p hidden=move || note.read().is_empty()>{note}</p>
            <ol>{move || stories.get().into_iter().map(link).collect_view()}</ol>
        </aside>
    }
}
