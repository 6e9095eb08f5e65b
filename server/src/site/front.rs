//! `GET /`: the front page, or a page of search results.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::Response;
use idlewire_app::mode::Mode;
use idlewire_app::pages::{FrontPage, Results};
use idlewire_app::search::MAX_QUERY_CHARS;
use idlewire_lab::inspector::{Inspector, Probes};
use leptos::prelude::*;

use super::Site;
use super::edition::Edition;
use super::shell::{Module, Shell};
use crate::http::{Cache, Effort, HTML, Resource};

/// Stories times words. A larger search may take milliseconds, which would hold up other requests.
const QUICK_SEARCH: usize = 50_000;

/// All that a front page can differ by. The rest is worked out in the browser.
#[derive(Clone, Copy, Default)]
pub struct Variant {
    mode: Mode,
    save_data: bool,
    is_inspecting: bool,
}

impl Variant {
    pub const COUNT: usize = 8;

    fn number(self) -> usize {
        usize::from(self.mode == Mode::Naive)
            + 2 * usize::from(self.save_data)
            + 4 * usize::from(self.is_inspecting)
    }
}

pub async fn page(State(site): State<Arc<Site>>, request: Request) -> Response {
    let headers = request.headers();
    let (mut text, mut page, mut mode, mut is_inspecting) = (String::new(), 1, None, false);
    for (name, value) in url::form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()) {
        match &*name {
            // The search box could not hold a control character.
            "q" => text = value.replace(char::is_control, " "),
            "page" => page = value.parse().unwrap_or(1),
            "mode" => mode = Mode::from_name(&value),
            "inspect" => is_inspecting = value == "1",
            _ => {}
        }
    }
    if text.chars().count() > MAX_QUERY_CHARS {
        let limit = format!("A search may be at most {MAX_QUERY_CHARS} characters long.");
        return site.notice(StatusCode::BAD_REQUEST, "That search is too long", limit);
    }
    let is_drawn_naive = !is_inspecting && fastrand::f64() * 100.0 < site.config.naive_share;
    let variant = Variant {
        mode: mode.unwrap_or(if is_drawn_naive { Mode::Naive } else { Mode::Scheduled }),
        save_data: headers.get("save-data").is_some_and(|value| value.as_bytes().eq_ignore_ascii_case(b"on")),
        is_inspecting,
    };

    let edition = site.edition.load();
    let is_quick = edition.archive.stories() * text.split_whitespace().count() <= QUICK_SEARCH;
    let results = (!text.is_empty()).then(|| {
        let find = || Results::find(text, page, &edition.archive, &edition.index);
        if is_quick { find() } else { tokio::task::block_in_place(find) }
    });
    match results.filter(|results| results.total.is_some()) {
        Some(results) => edition.render(variant, results, Effort::OneRequest).respond(headers),
        None => edition.front(variant).respond(headers),
    }
}

/// For a page that was loaded with a query, when its box is cleared.
pub async fn sections(State(site): State<Arc<Site>>, headers: HeaderMap) -> Response {
    site.edition.load().sections_alone.respond(&headers)
}

impl Edition {
    pub fn front(&self, variant: Variant) -> &Resource {
        // Only the usual one is compressed before it is asked for.
        let effort = if variant.number() == 0 { Effort::Ahead } else { Effort::Edition };
        self.fronts[variant.number()].get_or_init(|| self.render(variant, Results::default(), effort))
    }

    fn render(
        &self,
        Variant { mode, save_data, is_inspecting }: Variant,
        results: Results,
        effort: Effort,
    ) -> Resource {
        let chunks = self.archive.chunks().to_string();
        let has_bar = self.has_bar || is_inspecting;
        let mut shell =
            Shell::new(self.paper.title.clone(), if is_inspecting { Module::Lab } else { Module::Reader });
        shell.settings = vec![("mode", mode.name()), ("edition", &self.files.edition), ("chunks", &chunks)];
        for (flag, is_on) in [
            ("bar", has_bar),
            ("save-data", save_data),
            ("eager-archive", self.paper.is_sample),
            ("inspecting", is_inspecting),
        ] {
            shell.settings.extend(is_on.then_some((flag, "")));
        }
        let sections = if results.total.is_none() { self.sections.clone() } else { String::new() };
        let body = view! {
            {is_inspecting.then(|| view! { <Probes /> })}
            <FrontPage paper=self.paper.clone() sections results mode has_bar is_inspecting />
            {is_inspecting.then(|| view! { <Inspector /> })}
        };
        Resource::new(shell.wrap(body.to_html()), HTML, Cache::Front, effort)
    }
}
