//! The editor's decisions about stories. They have a database of their own, which a command may write to
//! beside a running server.

mod decisions;
mod editions;
#[cfg(test)]
mod tests;

use std::path::Path;

use anyhow::{Context, bail, ensure};
use chrono::{DateTime, Utc};
use rusqlite::{Connection, params};

pub use self::decisions::{Decision, Decisions};
pub use self::editions::Editions;
use crate::store::Kind;
use crate::{database, feeds, sample};

const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE decisions (
        story TEXT NOT NULL,
        kind TEXT NOT NULL,
        -- In milliseconds.
        made INTEGER NOT NULL,
        PRIMARY KEY (story, kind)
    ) STRICT, WITHOUT ROWID;
"];
const PAGE_BYTES: u32 = 4_096;

/// Records a decision about the story with this id in a data folder, be it a feed's or the sample edition's.
pub fn decide(folder: &Path, id: &str, decision: Decision) -> anyhow::Result<()> {
    let shown = folder.display();
    ensure!(folder.is_dir(), "there is no data folder {shown} (choose the server's with --data)");
    let kind = if feeds::has_story(folder, id)? {
        Kind::Publisher
    } else if sample::has_story(id) {
        Kind::Sample
    } else {
        bail!(
            "no story in {shown} has the id {id:?}; an id is the 12 characters after /a/ in the story's address"
        )
    };
    Editorial::open(folder, kind)?.record(id, decision, Utc::now())
}

pub struct Editorial(Connection);

impl Editorial {
    /// Damage is an error here: going on without the decisions would publish what was withdrawn.
    pub fn open(folder: &Path, kind: Kind) -> anyhow::Result<Self> {
        let name = match kind {
            Kind::Publisher => "editorial.sqlite",
            Kind::Sample => "sample-editorial.sqlite",
        };
        match database::open(&folder.join(name), &MIGRATIONS, PAGE_BYTES) {
            Err(error) if database::is_damage(&error) => Err(error)
                .context("copy the editor's decisions from a backup, or delete their file to undo them all"),
            opened => opened.map(Self),
        }
    }

    /// It takes the place of the opposite decision about the same story.
    pub fn record(&self, id: &str, decision: Decision, now: DateTime<Utc>) -> anyhow::Result<()> {
        let transaction = self.0.unchecked_transaction()?;
        self.undo(id, decision.opposite())?;
        if decision == Decision::Lead {
            transaction.execute("DELETE FROM decisions WHERE kind = ?", [decision.name()])?;
        }
        transaction.execute(
            "REPLACE INTO decisions VALUES (?, ?, ?)",
            params![id, decision.name(), now.timestamp_millis()],
        )?;
        Ok(transaction.commit()?)
    }

    pub fn undo(&self, id: &str, decision: Decision) -> anyhow::Result<()> {
        self.0.execute("DELETE FROM decisions WHERE story = ? AND kind = ?", [id, decision.name()])?;
        Ok(())
    }

    pub fn decisions(&self) -> anyhow::Result<Decisions> {
        let mut statement = self.0.prepare_cached("SELECT story, kind, made FROM decisions ORDER BY made")?;
        let decisions = statement.query_and_then([], |row| {
            let decision =
                Decision::named(row.get_ref(1)?.as_str()?).context("a decision is of an unknown kind")?;
            Ok((row.get(0)?, decision, DateTime::from_timestamp_millis(row.get(2)?).unwrap_or_default()))
        })?;
        decisions.collect::<anyhow::Result<_>>().map(Decisions)
    }
}
