//! `GET /`: the front page, or a page of search results.

use std::sync::{Arc, PoisonError};

use axum::extract::{Request, State};
use axum::http::{HeaderMap, Uri};
use axum::response::{Html, IntoResponse, Response};
use bytes::Bytes;
use idlewire_app::compare::Setup;
use idlewire_app::experiments::Requested;
use idlewire_app::mode::Mode;
use idlewire_app::pages::{FrontPageData, Harness, Notice, Sections};
use idlewire_app::search::parameters::{self, Kept};
use idlewire_app::search::{Answer, PAGE};
use idlewire_app::settings::PageSettings;
use idlewire_app::shell::shell;
use leptos::prelude::*;

use super::edition::Edition;
use super::samples::Sample;
use super::{Site, saves_data};
use crate::http::{Cache, HTML, Resource};

/// All that a front page can differ by. The rest is worked out in the browser.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    mode: Mode,
    /// The address names the mode.
    is_picked: bool,
    save_data: bool,
    is_inspecting: bool,
}

impl Variant {
    fn of(query: &str, headers: &HeaderMap, naive_share: f64) -> Self {
        let (mut picked, mut is_inspecting) = (None, false);
        for (name, value) in url::form_urlencoded::parse(query.as_bytes()) {
            match &*name {
                "mode" => picked = Mode::from_name(&value),
                "inspect" => is_inspecting = value == "1",
                _ => {}
            }
        }
        let is_drawn_naive = !is_inspecting && fastrand::f64() * 100.0 < naive_share;
        Self {
            mode: picked.unwrap_or(if is_drawn_naive { Mode::Naive } else { Mode::Scheduled }),
            is_picked: picked.is_some(),
            save_data: saves_data(headers),
            is_inspecting,
        }
    }

    fn kept(self) -> Kept {
        let kept = [
            self.is_picked.then_some(("mode", self.mode.name())),
            self.is_inspecting.then_some(("inspect", "1")),
        ];
        Kept(kept.into_iter().flatten().map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
    }
}

pub async fn page(State(site): State<Arc<Site>>, request: Request) -> Response {
    let (head, _) = request.into_parts();
    let query = head.uri.query().unwrap_or_default();
    let variant = Variant::of(query, &head.headers, site.config.naive_share);
    let experiment = Requested::of(query).filter(|_| variant.is_inspecting);
    let (search, page) = parameters::parse(query);
    let sample =
        experiment.as_ref().and_then(Requested::stories).and_then(Sample::of).filter(|_| site.config.has_bar);
    let edition = match sample {
        Some(sample) => sample.edition(&site).await,
        None => site.edition.load_full(),
    };
    let ranks = |total: usize| {
        let page = page.min(total.div_ceil(PAGE).max(1));
        (page - 1) * PAGE..page * PAGE
    };
    match site.searches.run(&edition, search, ranks).await {
        Ok(answer) if answer.is_blank && experiment.is_none() => {
            let kept = Arc::clone(
                edition.fronts.lock().unwrap_or_else(PoisonError::into_inner).entry(variant).or_default(),
            );
            let make = async || {
                let front =
                    Box::pin(render(&site, &edition, variant, None, None, Answer::blank(Default::default())))
                        .await;
                Resource::new(front, HTML, Cache::Cards)
            };
            kept.get_or_init(make).await.respond(&head.headers)
        }
        Ok(answer) => (
            Cache::Cards.headers(),
            Html(
                Box::pin(render(
                    &site,
                    &edition,
                    variant,
                    experiment.map(Harness::Experiment),
                    sample,
                    answer,
                ))
                .await,
            ),
        )
            .into_response(),
        Err(refusal) => {
            let notice = Notice { heading: "That search cannot be run", text: refusal.text() };
            refusal.with_body(Box::pin(site.render(&head.uri, move || provide_context(notice.clone()))).await)
        }
    }
}

/// The front page on which `/compare` plays one mode.
pub async fn replay(site: &Arc<Site>, setup: Setup, mode: Mode) -> Response {
    let sample = Sample::of(setup.stories).expect("a comparison has one of the samples' sizes");
    let variant = Variant { mode, is_picked: true, save_data: false, is_inspecting: false };
    let (edition, answer) = (sample.edition(site).await, Answer::blank(Default::default()));
    let page =
        Box::pin(render(site, &edition, variant, Some(Harness::Replay(setup)), Some(sample), answer)).await;
    (Cache::Revalidate.headers(), Html(page)).into_response()
}

/// For a page that was loaded with a query, when its box is cleared.
pub async fn sections(State(site): State<Arc<Site>>, uri: Uri, headers: HeaderMap) -> Response {
    let edition = site.edition.load_full();
    let headlines = Arc::clone(&edition.headlines);
    let view = move || view! { <Sections headlines=Arc::clone(&headlines) /> };
    let make = async || {
        Resource::new(
            site.render_view(&uri, edition.paper.clone(), || (), view).await,
            HTML,
            Cache::Revalidate,
        )
    };
    edition.sections.get_or_init(make).await.respond(&headers)
}

async fn render(
    site: &Site,
    edition: &Edition,
    variant: Variant,
    harness: Option<Harness>,
    sample: Option<Sample>,
    answer: Answer,
) -> Bytes {
    let Variant { mode, is_picked, save_data, is_inspecting } = variant;
    let is_replay = matches!(harness, Some(Harness::Replay(_)));
    let data = FrontPageData {
        settings: PageSettings {
            mode,
            is_picked: is_picked || is_inspecting,
            save_data,
            eager_archive: site.config.is_sample || is_replay,
            has_bar: (site.config.has_bar || is_inspecting) && !is_replay,
            sample: sample.map(Sample::root),
            worker: (mode == Mode::Worker).then(|| site.assets.url("search-worker.js")),
            ..PageSettings::default()
        },
        is_inspecting,
        is_demo: site.config.has_bar && !is_replay,
        harness,
        kept: variant.kept(),
        edition: edition.summary.clone(),
        headlines: Arc::clone(&edition.headlines),
        answer,
    };
    site.render_view(&Uri::default(), edition.paper.clone(), move || provide_context(data.clone()), shell)
        .await
}
