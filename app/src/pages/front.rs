//! The front page, or the same page with results in place of its sections.

use std::sync::Arc;
use std::time::Duration;

use idlewire_leptos::islands::{Hydrate, When};
use leptos::prelude::*;
use leptos_meta::Html;

use super::masthead::{Colophon, Dateline, PageTitle, Paper};
use super::sections::{Headline, Sections};
use crate::bar::Bar;
use crate::counting::Counting;
use crate::search::parameters::Kept;
use crate::search::{self, Answer, EditionSummary, Search};
use crate::settings::{PageContext, PageSettings};

/// The longest that the lazy islands wait for idle time.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct FrontPageData {
    pub settings: PageSettings,
    pub is_inspecting: bool,
    pub kept: Kept,
    pub edition: EditionSummary,
    pub headlines: Arc<[Headline]>,
    pub answer: Answer,
}

#[component]
pub fn FrontPage() -> impl IntoView {
    let FrontPageData { settings, is_inspecting, kept, edition, headlines, answer } = expect_context();
    let paper = expect_context::<Paper>().title;
    let (has_bar, has_front) = (settings.has_bar, answer.is_blank);
    let on_focus = When::default().interaction_with("form, select").events(&["focusin", "change"]).restored();
    let search_when = if settings.save_data { on_focus } else { on_focus.idle(IDLE_TIMEOUT) };
    let bar_when = When::default().interaction().idle(IDLE_TIMEOUT);
    view! {
        <PageTitle text=search::title(&answer.request, &paper) />
        <Html {..} data-bar=has_bar />
        <PageContext page=settings>
            <Counting>
                <Dateline />
                <Hydrate when=search_when>
                    <Search paper answer edition kept>{has_front.then(|| view! { <Sections headlines /> })}</Search>
                </Hydrate>
                <Colophon />
                {has_bar.then(|| view! { <Hydrate when=bar_when><Bar is_inspecting /></Hydrate> })}
            </Counting>
        </PageContext>
    }
}
