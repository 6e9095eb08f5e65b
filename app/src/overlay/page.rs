//! The real front page's stories, with the overlay's island in place of the reader's.

use std::sync::Arc;

use leptos::prelude::*;

use super::FrontFigures;
use crate::islands::{Dashboard, DashboardKind};
use crate::pages::{Headline, InstrumentPage, Sections};

#[derive(Clone)]
pub struct OverlayData {
    pub headlines: Arc<[Headline]>,
    pub figures: FrontFigures,
}

#[component]
pub fn OverlayPage(data: OverlayData) -> impl IntoView {
    let OverlayData { headlines, figures } = data;
    view! {
        <InstrumentPage title="The front page, with its figures" styles=&["stats", "overlay"]>
            <main id="main">
                <Dashboard kind=DashboardKind::Overlay(figures) />
                <div class="front"><Sections headlines /></div>
            </main>
        </InstrumentPage>
    }
}
