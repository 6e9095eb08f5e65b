//! The page at `/stats`. It works as plain HTML, and its island keeps it up to date through a server
//! function.

mod activity;
mod counts;
mod engineering;
mod figures;
pub(crate) mod live;
mod plot;
pub mod report;
mod selection;
mod stories;
pub(crate) mod text;

use leptos::prelude::*;
use leptos::server_fn::codec::GetUrl;

pub use self::counts::{Counts, Rate, SMALL_SAMPLE};
pub use self::figures::Figures;
pub use self::live::Failure;
use self::report::Report;
pub use self::selection::{Column, Order, PAGE_STORIES, Range, Selection};

/// What the server's side of a server function gives.
#[cfg(feature = "ssr")]
pub type Answer<T> = futures::future::BoxFuture<'static, Result<T, Failure>>;

/// Where reports come from. The server puts it in context.
#[cfg(feature = "ssr")]
#[derive(Clone)]
pub struct Reports(pub std::sync::Arc<dyn Fn(Selection) -> Answer<Report> + Send + Sync>);

#[server(prefix = "/stats", endpoint = "live", input = GetUrl)]
pub async fn read_report(#[server(default)] selection: Selection) -> Result<Report, Failure> {
    expect_context::<Reports>().0(selection).await
}

#[cfg(feature = "ssr")]
mod page;
#[cfg(feature = "ssr")]
pub use self::page::{Content, StatsPage};
