//! Gives each counted story a key, and keeps its title.

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};

use super::tally::Key;
use crate::catalogue::Catalogue;
use crate::story::Story;

/// A cache of the `stories` table. It must be dropped when a transaction is rolled back.
#[derive(Default)]
pub struct Keys(HashMap<Box<str>, Key>);

impl Keys {
    /// The key of a story that is in the catalogue, or that was counted before it left.
    pub fn find(
        &mut self,
        db: &Connection,
        id: &str,
        catalogue: &Catalogue,
    ) -> rusqlite::Result<Option<Key>> {
        if let Some(key) = self.0.get(id) {
            return Ok(Some(*key));
        }
        match catalogue.get(id) {
            Some(story) => self.of(db, story).map(Some),
            None => db
                .prepare_cached("SELECT key FROM stories WHERE id = ?")?
                .query_row([id], |row| row.get(0))
                .optional(),
        }
    }

    pub fn of(&mut self, db: &Connection, story: &Story) -> rusqlite::Result<Key> {
        if let Some(key) = self.0.get(story.id.as_str()) {
            return Ok(*key);
        }
        let key = db
            .prepare_cached(
                "INSERT INTO stories (id, title) VALUES (?, ?)
                 ON CONFLICT (id) DO UPDATE SET title = excluded.title RETURNING key",
            )?
            .query_one((&story.id, &story.title), |row| row.get(0))?;
        self.0.insert(story.id.as_str().into(), key);
        Ok(key)
    }
}

/// Brings stored titles into line with the catalogue's.
pub fn retitle(db: &Connection, catalogue: &Catalogue) -> anyhow::Result<()> {
    let mut edited = Vec::new();
    let mut select = db.prepare_cached("SELECT id, title FROM stories")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        let title = row.get_ref(1)?.as_str()?;
        edited.extend(catalogue.get(row.get_ref(0)?.as_str()?).filter(|story| story.title != title));
    }
    let mut update = db.prepare_cached("UPDATE stories SET title = ? WHERE id = ?")?;
    for story in edited {
        update.execute((&story.title, &story.id))?;
    }
    Ok(())
}
