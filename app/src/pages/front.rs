//! The front page, or the same page with results in place of its sections.

use std::sync::Arc;
use std::time::Duration;

use idlewire_leptos::islands::{Hydrate, When};
use leptos::either::Either;
use leptos::prelude::*;
use leptos_meta::Html;

use super::masthead::{Colophon, Dateline, ExtraStyles, PageTitle, Paper};
use super::sections::{Headline, Sections};
use crate::bar::Bar;
use crate::counting::Counting;
use crate::experiments::{Conditions, Requested};
use crate::inspector::Inspector;
use crate::search::parameters::Kept;
use crate::search::{self, Answer, EditionSummary, Search};
use crate::settings::{PageContext, PageSettings};
use crate::shell::Assets;

/// The longest that the lazy islands wait for idle time.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);
const INSPECTOR_STYLES: &[&str] = &["timeline", "inspector-dock", "inspector"];

#[derive(Clone)]
pub struct FrontPageData {
    pub settings: PageSettings,
    pub is_inspecting: bool,
    pub experiment: Option<Requested>,
    pub kept: Kept,
    pub edition: EditionSummary,
    pub headlines: Arc<[Headline]>,
    pub answer: Answer,
}

#[component]
pub fn FrontPage() -> impl IntoView {
    let FrontPageData { settings, is_inspecting, experiment, kept, edition, headlines, answer } =
        expect_context();
    let paper = expect_context::<Paper>().title;
    let (has_bar, has_front) = (settings.has_bar, answer.is_blank);
    let on_focus = When::default().interaction_with("form, select").events(&["focusin", "change"]).restored();
    let search_when = if settings.save_data { on_focus } else { on_focus.idle(IDLE_TIMEOUT) };
    let title = search::title(&answer.request, &paper);
    let page = move || {
        view! {
            <Counting>
                <Dateline />
                <Hydrate when=search_when>
                    <Search paper answer edition kept>{has_front.then(|| view! { <Sections headlines /> })}</Search>
                </Hydrate>
                <Colophon />
                {has_bar.then(|| view! { <Instruments is_inspecting /> })}
            </Counting>
        }
        .into_any()
    };
    view! {
        <PageTitle text=title />
        <Html {..} data-bar=has_bar data-inspecting=is_inspecting />
        <PageContext page=settings>
            {match experiment {
                Some(requested) => Either::Left(view! { <Conditions requested>{page()}</Conditions> }),
                None => Either::Right(page()),
            }}
        </PageContext>
    }
}

/// The bar loads as soon as the page counts, since it records for the inspector. That loads when it is first shown.
#[component]
fn Instruments(is_inspecting: bool) -> impl IntoView {
    let assets: Assets = expect_context();
    let styles = INSPECTOR_STYLES.iter().filter(|_| !is_inspecting).map(|name| assets.style(name)).collect();
    view! {
        {is_inspecting.then(|| view! { <ExtraStyles names=INSPECTOR_STYLES /> })}
        <Hydrate when=When::default().interaction().idle(Duration::ZERO)>
            <Bar is_inspecting styles><Hydrate when=When::default().visible("0px")><Inspector /></Hydrate></Bar>
        </Hydrate>
    }
}
