//! `/?overlay=1`: the front page with each card's figures on it, and the editor's actions. It counts nothing.

mod card;
mod labels;
#[cfg(feature = "ssr")]
mod page;

use leptos::prelude::*;
use leptos::server_fn::codec::{GetUrl, Json};
use serde::{Deserialize, Serialize};

pub use self::labels::Overlay;
#[cfg(feature = "ssr")]
pub use self::page::{OverlayData, OverlayPage};
#[cfg(feature = "ssr")]
use crate::stats::Answer;
use crate::stats::Failure;

/// The figures of one edition's front page, for all time.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrontFigures {
    /// It changes with the front page's stories, and with the editor's changes.
    pub edition: String,
    pub cards: Vec<CardFigures>,
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CardFigures {
    pub id: String,
    pub impressions: u64,
    pub clicks: u64,
    /// Those of `impressions` that could have had a click counted.
    pub clickable: u64,
    pub comparison: Option<Comparison>,
}

/// A story's clicks against those of other stories in the same places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comparison {
    /// 100 is what they usually get.
    pub percent: u32,
    pub standing: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    Over,
    Under,
    /// The difference is small, or could be chance.
    Usual,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Edit {
    Lead,
    /// Takes it off the front page only.
    Hide,
    Withdraw,
}

/// An edit that is in force.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Change {
    pub id: String,
    pub title: String,
    pub edit: Edit,
}

/// What the server functions call. The server puts it in context.
#[cfg(feature = "ssr")]
pub trait Editor: Send + Sync {
    fn figures(&self) -> Answer<FrontFigures>;
    fn edit(&self, id: String, edit: Edit, undo: bool) -> Answer<()>;
}

#[server(prefix = "/stats", endpoint = "overlay", input = GetUrl)]
pub async fn read_front_figures() -> Result<FrontFigures, Failure> {
    expect_context::<std::sync::Arc<dyn Editor>>().figures().await
}

#[server(prefix = "/stats", endpoint = "edit", input = Json)]
pub async fn edit_story(id: String, edit: Edit, undo: bool) -> Result<(), Failure> {
    expect_context::<std::sync::Arc<dyn Editor>>().edit(id, edit, undo).await
}
