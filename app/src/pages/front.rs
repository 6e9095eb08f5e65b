//! The front page, or the same page with results in place of its sections.

use std::sync::Arc;
use std::time::Duration;

use idlewire_leptos::islands::{Hydrate, When};
use leptos::prelude::*;
use leptos_meta::Html;

use super::masthead::{Colophon, Dateline, ExtraStyles, PageTitle, Paper};
use super::preview::Preview;
use super::sections::{Headline, Sections};
use crate::compare;
use crate::counting::Counting;
use crate::experiments::Requested;
use crate::islands::{Instrument, InstrumentKind, Widget, WidgetKind};
use crate::search::parameters::Kept;
use crate::search::{self, Answer, EditionSummary, Search};
use crate::settings::{PageContext, PageSettings};
use crate::shell::Assets;
use crate::widgets::TICKER_HEADLINES;

/// The longest that the lazy islands wait for idle time.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);
/// How near the viewport a widget hydrates.
const WAKING_MARGIN: &str = "400px";
const INSPECTOR_STYLES: &[&str] = &["timeline", "inspector-dock", "inspector"];

#[derive(Clone)]
pub struct FrontPageData {
    pub settings: PageSettings,
    pub is_inspecting: bool,
    /// The site has a bar, and so `/compare` and the widgets.
    pub is_demo: bool,
    pub harness: Option<Harness>,
    pub kept: Kept,
    pub edition: EditionSummary,
    pub headlines: Arc<[Headline]>,
    pub answer: Answer,
}

/// The experiment or the comparison that runs on the page.
#[derive(Clone)]
pub enum Harness {
    Experiment(Requested),
    Replay(compare::Setup),
}

#[component]
pub fn FrontPage() -> impl IntoView {
    let FrontPageData { settings, is_inspecting, is_demo, harness, kept, edition, headlines, answer } =
        expect_context();
    let paper = expect_context::<Paper>().title;
    let (has_bar, has_front) = (settings.has_bar, answer.is_blank);
    let (description, picture) = Headline::preview(&headlines);
    let preview = has_front.then(|| view! { <Preview title=paper.clone() description picture path="/" /> });
    let on_focus = When::default().interaction_with("form, select").events(&["focusin", "change"]).restored();
    let search_when = if settings.save_data { on_focus } else { on_focus.idle(IDLE_TIMEOUT) };
    let title = search::title(&answer.request, &paper);
    let ticker = (is_demo && !headlines.is_empty()).then(|| {
        let titles =
            headlines.iter().take(TICKER_HEADLINES).map(|headline| headline.story.title.clone()).collect();
        let when = When::default().interaction();
        (if settings.save_data { when } else { when.idle(IDLE_TIMEOUT) }, titles)
    });
    let aside = move || {
        is_demo.then(|| {
            view! { <Hydrate when=When::default().visible(WAKING_MARGIN)><Widget kind=WidgetKind::MostRead /></Hydrate> }.into_any()
        })
    };
    let page = move || {
        view! {
            <Counting>
                <Dateline />
                {ticker.map(|(when, titles)| view! { <Hydrate when><Widget kind={WidgetKind::Ticker { titles }} /></Hydrate> })}
                <Hydrate when=search_when>
                    <Search paper answer edition kept>{has_front.then(|| view! { <Sections headlines aside=aside() /> })}</Search>
                </Hydrate>
                <Colophon />
                {has_bar.then(|| view! { <Instruments is_inspecting is_demo /> })}
            </Counting>
        }
        .into_any()
    };
    view! {
        <PageTitle text=title />
        {preview}
        <Html {..} data-bar=has_bar data-inspecting=is_inspecting />
        <PageContext page=settings>
            {match harness {
                Some(Harness::Experiment(requested)) => view! { <Instrument kind=InstrumentKind::Conditions(requested)>{page()}</Instrument> }.into_any(),
                Some(Harness::Replay(setup)) => view! { <ExtraStyles names=&["compare"] /> <Instrument kind=InstrumentKind::Replay(setup)>{page()}</Instrument> }.into_any(),
                None => page(),
            }}
        </PageContext>
    }
}

/// The bar loads as soon as the page counts, since it records for the inspector.
/// The inspector loads when it is first shown.
#[component]
fn Instruments(is_inspecting: bool, is_demo: bool) -> impl IntoView {
    let assets: Assets = expect_context();
    let styles = INSPECTOR_STYLES.iter().filter(|_| !is_inspecting).map(|name| assets.style(name)).collect();
    let bar = WidgetKind::Bar { is_inspecting, has_compare: is_demo, styles };
    view! {
        {is_inspecting.then(|| view! { <ExtraStyles names=INSPECTOR_STYLES /> })}
        <Hydrate when=When::default().interaction().idle(Duration::ZERO)>
            <Widget kind=bar>
                <Hydrate when=When::default().visible("0px")><Instrument kind=InstrumentKind::Inspector /></Hydrate>
            </Widget>
        </Hydrate>
    }
}
