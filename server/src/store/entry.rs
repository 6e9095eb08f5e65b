//! What the store is asked to count, and how each thing reads in the log.

use std::fmt;
use std::sync::Arc;

use foldhash::HashMap;
use idlewire_app::counting::wire::{Reason, Vitals};
use idlewire_app::place::Place;
pub use idlewire_leptos::delivery::Receipt;

use crate::catalogue::Catalogue;
use crate::story::Story;

/// A batch that has passed the parser. Storing it drops the ids that name no story, or one named before.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    pub receipt: Option<Receipt>,
    pub reason: Option<Reason>,
    pub impressions: Vec<String>,
    pub viewable: Vec<String>,
    pub clicks: Vec<String>,
    pub reads: Vec<String>,
    /// Reads of an article that a prefetch had brought.
    pub prefetches_used: Vec<String>,
    /// Where stories earned their impressions, and where they were clicked, by id.
    pub places: HashMap<String, Place>,
    pub click_places: HashMap<String, Place>,
    pub vitals: Option<Vitals>,
}

#[expect(clippy::large_enum_variant, reason = "nearly every one holds a batch")]
pub enum Entry {
    /// A batch, with the catalogue that was current when it came.
    Batch(Batch, Arc<Catalogue>),
    Prefetch(Arc<Story>),
    /// A new edition, whose headlines replace the stored ones.
    Titles(Arc<Catalogue>),
}

impl Entry {
    /// Only for an entry that has been stored: until then its ids are unchecked input.
    pub fn log(&self) {
        match self {
            Self::Batch(batch, catalogue) => {
                let first = batch.impressions.first().and_then(|id| catalogue.get(id));
                let headline = first.map(|story| format!(" headline={}", quoted(&story.title)));
                tracing::info!("impression batch {}{}", LogFields(batch), headline.unwrap_or_default());
                batch.reads.iter().for_each(|id| tracing::info!("read id={id}"));
            }
            Self::Prefetch(story) => tracing::info!("prefetch id={}", story.id),
            Self::Titles(_) => {}
        }
    }
}

/// A JSON string with no `=` in it, so that a feed's text can pass for neither a line nor a field.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('=', "\\u003d")
}

struct LogFields<'a>(&'a Batch);

impl fmt::Display for LogFields<'_> {
    fn fmt(&self, line: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Batch { receipt, reason, impressions, viewable, clicks, reads, .. } = self.0;
        if let Some(Receipt { view, seq }) = receipt {
            write!(line, "view={view} seq={seq} ")?;
        }
        write!(line, "size={}", impressions.len())?;
        if let Some(reason) = reason {
            write!(line, " reason={}", reason.name())?;
        }
        write!(line, " ids={}", impressions.join(","))?;
        for (name, ids) in [("viewable", viewable), ("clicks", clicks), ("reads", reads)] {
            if !ids.is_empty() {
                write!(line, " {name}={}", ids.join(","))?;
            }
        }
        Ok(())
    }
}
