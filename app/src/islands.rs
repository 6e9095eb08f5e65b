//! The lazy islands other than the search. Each serves several components, since the splitter writes a file
//! for every set of islands that shares code: each further island can double the number of the search's
//! files.

use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::bar::Bar;
use crate::compare::{Comparison, Replay, Setup};
use crate::experiments::{Conditions, Requested};
use crate::inspector::Inspector;
use crate::model::Model;
use crate::overlay::{FrontFigures, Overlay};
use crate::stats::Figures;
use crate::stats::report::Report;
use crate::widgets::{MostRead, Ticker};

fn no_children() -> Children {
    Box::new(|| ().into_any())
}

/// What a front page with a bar loads unasked.
#[derive(Serialize, Deserialize)]
pub enum WidgetKind {
    Bar { is_inspecting: bool, has_compare: bool, styles: Vec<String> },
    Ticker { titles: Vec<String> },
    MostRead,
}

#[cfg_attr(feature = "lazy", island(lazy))]
#[cfg_attr(not(feature = "lazy"), island)]
pub fn Widget(kind: WidgetKind, #[prop(default = no_children())] children: Children) -> impl IntoView {
    match kind {
        WidgetKind::Bar { is_inspecting, has_compare, styles } => {
            view! { <Bar is_inspecting has_compare styles children /> }.into_any()
        }
        WidgetKind::Ticker { titles } => view! { <Ticker titles /> }.into_any(),
        WidgetKind::MostRead => view! { <MostRead /> }.into_any(),
    }
}

/// What an engineer opens.
#[derive(Serialize, Deserialize)]
pub enum InstrumentKind {
    Inspector,
    Conditions(Requested),
    Replay(Setup),
    Comparison(Setup),
    Model { query: String },
}

#[cfg_attr(feature = "lazy", island(lazy))]
#[cfg_attr(not(feature = "lazy"), island)]
pub fn Instrument(
    kind: InstrumentKind,
    #[prop(default = no_children())] children: Children,
) -> impl IntoView {
    match kind {
        InstrumentKind::Inspector => view! { <Inspector /> }.into_any(),
        InstrumentKind::Conditions(requested) => view! { <Conditions requested children /> }.into_any(),
        InstrumentKind::Replay(setup) => view! { <Replay setup children /> }.into_any(),
        InstrumentKind::Comparison(setup) => view! { <Comparison setup /> }.into_any(),
        InstrumentKind::Model { query } => view! { <Model query /> }.into_any(),
    }
}

/// What an editor opens.
#[derive(Serialize, Deserialize)]
pub enum DashboardKind {
    Stats(Box<Report>),
    Overlay(FrontFigures),
}

#[cfg_attr(feature = "lazy", island(lazy))]
#[cfg_attr(not(feature = "lazy"), island)]
pub fn Dashboard(kind: DashboardKind) -> impl IntoView {
    match kind {
        DashboardKind::Stats(report) => view! { <Figures report=*report /> }.into_any(),
        DashboardKind::Overlay(figures) => view! { <Overlay figures /> }.into_any(),
    }
}
