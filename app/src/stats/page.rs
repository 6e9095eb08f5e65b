//! The page around the figures, and what stands in their place.

use leptos::prelude::*;

use super::figures::Problems;
use super::report::Report;
use crate::islands::{Dashboard, DashboardKind};
use crate::pages::InstrumentPage;

/// What the page shows. The server puts it in context.
#[derive(Clone)]
pub enum Content {
    Report(Box<Report>),
    /// The request lacked the token. `fields` are the rest of its query, which the form sends again.
    Locked {
        gave_wrong_token: bool,
        fields: Vec<(String, String)>,
    },
    Failed(Vec<String>),
}

#[component]
pub fn StatsPage() -> impl IntoView {
    let (standfirst, content) = match expect_context() {
        Content::Report(report) => (
            "What readers saw, what they clicked, and what they went on to read.",
            view! { <Dashboard kind=DashboardKind::Stats(report) /> }.into_any(),
        ),
        Content::Locked { gave_wrong_token, fields } => (
            "These figures need the stats token. “idlewire token” prints it, unless the server was given one with --stats-token.",
            view! { <Unlock gave_wrong_token fields /> }.into_any(),
        ),
        Content::Failed(problems) => (
            "The figures cannot be shown.",
            view! { <Problems problems /> <p><a href="/stats">"Try the figures for all time"</a></p> }
                .into_any(),
        ),
    };
    view! {
        <InstrumentPage title="The figures" styles=&["stats"]>
            <main class="stats" id="main">
                <header class="stats-head">
                    <h1>"The figures"</h1>
                    <p>{standfirst}</p>
                </header>
                {content}
            </main>
        </InstrumentPage>
    }
}

#[component]
fn Unlock(gave_wrong_token: bool, fields: Vec<(String, String)>) -> impl IntoView {
    let hidden =
        fields.into_iter().map(|(name, value)| view! { <input type="hidden" name=name value=value /> });
    view! {
        <form class="stats-unlock">
            {hidden.collect_view()}
            <label for="token">"Token"</label>
            <input id="token" name="token" type="password" required />
            <button>"Show the figures"</button>
        </form>
        {gave_wrong_token.then(|| view! { <p class="stats-error" role="alert">"That is not the token."</p> })}
    }
}
