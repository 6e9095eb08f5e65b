//! Gives each counted story a key, and keeps its title and what it was merged into.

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
        match catalogue.get(id) {
            Some(story) => self.of(db, story).map(Some),
            None => stored_key(db, id),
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

    /// Brings stored titles and merges into line with the catalogue's.
    pub fn follow(&mut self, db: &Connection, catalogue: &Catalogue) -> anyhow::Result<()> {
        let (mut edited, mut merged) = (Vec::new(), Vec::new());
        let mut select = db.prepare_cached("SELECT key, id, title, merged_into FROM stories")?;
        let mut rows = select.query([])?;
        while let Some(row) = rows.next()? {
            let (key, merged_into): (Key, Option<Key>) = (row.get(0)?, row.get(3)?);
            let (id, title) = (row.get_ref(1)?.as_str()?, row.get_ref(2)?.as_str()?);
            match catalogue.get(id) {
                Some(story) if story.id != id => merged.push((key, merged_into, story)),
                Some(story) if story.title != title || merged_into.is_some() => edited.push((key, story)),
                _ => {}
            }
        }
        for (key, story) in edited {
            db.prepare_cached("UPDATE stories SET title = ?, merged_into = NULL WHERE key = ?")?
                .execute((&story.title, key))?;
        }
        for (key, merged_into, story) in merged {
            let into = self.of(db, story)?;
            if merged_into != Some(into) {
                db.prepare_cached("UPDATE stories SET merged_into = ? WHERE key = ?")?
                    .execute((into, key))?;
                db.prepare_cached("UPDATE stories SET merged_into = ? WHERE merged_into = ?")?
                    .execute((into, key))?;
            }
        }
        Ok(())
    }
}

/// The key under which the counts of `id` are read.
pub fn stored_key(db: &Connection, id: &str) -> rusqlite::Result<Option<Key>> {
    let mut select = db.prepare_cached("SELECT coalesce(merged_into, key) FROM stories WHERE id = ?")?;
    select.query_row([id], |row| row.get(0)).optional()
}

/// The key of each story that was merged, and of the story that it became.
pub fn merges(db: &Connection) -> rusqlite::Result<HashMap<Key, Key>> {
    let mut select = db.prepare("SELECT key, merged_into FROM stories WHERE merged_into IS NOT NULL")?;
    select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect()
}
