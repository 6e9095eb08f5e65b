//! Which page each path shows. The router runs on the server only, so every link is a real navigation.

use leptos::either::Either;
use leptos::prelude::*;
use leptos_meta::provide_meta_context;
use leptos_router::components::{FlatRoutes, Route, Router};
use leptos_router::path;

use crate::compare::ComparePage;
use crate::model::ModelPage;
use crate::overlay::OverlayPage;
use crate::pages::{ArticlePage, FrontPage, Notice, NoticePage, SectionPage};
use crate::stats::StatsPage;

#[component]
pub fn App() -> impl IntoView {
    provide_meta_context();
    match use_context::<Notice>() {
        Some(notice) => Either::Left(view! { <NoticePage notice /> }),
        None => Either::Right(view! {
            <Router>
                <FlatRoutes fallback=|| view! { <NoticePage notice=Notice::not_found() /> }>
                    <Route path=path!("/") view=front_page />
                    <Route path=path!("/s/:section") view=SectionPage />
                    <Route path=path!("/a/:id") view=ArticlePage />
                    <Route path=path!("/compare") view=ComparePage />
                    <Route path=path!("/model") view=ModelPage />
                    <Route path=path!("/stats") view=StatsPage />
                </FlatRoutes>
            </Router>
        }),
    }
}

fn front_page() -> impl IntoView {
    match use_context() {
        Some(data) => Either::Left(view! { <OverlayPage data /> }),
        None => Either::Right(FrontPage()),
    }
}
