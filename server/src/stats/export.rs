//! The figures of each story as CSV.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use chrono::Utc;
use idlewire_app::stats::{Rate, Selection};
use jiff::tz::TimeZone;

use super::ranking;
use crate::store::{Article, Kind, Snapshot};

/// Writes a data folder's figures for all time. It only reads, so it can run beside a live server.
/// It takes the publisher's store if there is one, and else the sample edition's.
pub fn export(data: &Path, out: impl Write) -> anyhow::Result<()> {
    let path = [Kind::Publisher, Kind::Sample]
        .into_iter()
        .map(|kind| kind.path_in(data))
        .find(|path| path.exists())
        .with_context(|| {
            format!("there are no figures in {}; give --data the server's data folder", data.display())
        })?;
    // The snapshot ends here, so that a slow reader of `out` cannot hold up the server's checkpoints.
    let (_, articles) = ranking::read_all(
        Selection::default(),
        &Snapshot::open(&path, Utc::now().timestamp(), TimeZone::UTC)?,
    )?;
    Ok(write_csv(&articles, out)?)
}

pub fn write_csv(articles: &[Article], mut out: impl Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record([
        "id",
        "title",
        "impressions",
        "viewable",
        "prefetches",
        "reads",
        "viewable_share",
        "click_through_rate",
        "clicks",
    ])?;
    for Article { id, title, counts } in articles {
        let decimal = |rate: Rate| rate.fraction().map(|fraction| format!("{fraction:.4}"));
        csv.serialize((
            id,
            as_text(title),
            [counts.impressions, counts.viewable, counts.prefetches, counts.reads],
            [counts.viewable_share(), counts.click_through()].map(decimal),
            counts.clicks,
        ))?;
    }
    // Written whole, so that the caller sees a closed pipe as the I/O error that it is.
    out.write_all(&csv.into_inner().map_err(csv::IntoInnerError::into_error)?)?;
    out.flush()
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
fn as_text(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}
