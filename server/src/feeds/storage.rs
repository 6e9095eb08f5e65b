//! Keeps every feed's history in SQLite.
//!
//! A feed's stories are committed together with its stamp: if a write is lost, the feed looks changed at the
//! next start and is read again.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use chrono::{DateTime, Utc};
use foldhash::{HashMap, HashSet};
use idlewire_feeds::{Body, Corpus, Head, History, Id, Life, Presence, Record, Story};
use rusqlite::{Connection, OptionalExtension, Row, Transaction, params};

use crate::database;

const MIGRATIONS: [&str; 2] = [include_str!("schema_1.sql"), include_str!("schema_2.sql")];
const PAGE_BYTES: u32 = 8_192;

const STORY_COLUMNS: &str = "id, key, given_date, presence, first_seen, was_imported, changed, revision, title, \
    summary, section, categories, published, published_nanos, author, language, link, picture, body_is_html, body";

const PRESENCES: [(Presence, &str); 5] = [
    (Presence::Listed, "listed"),
    (Presence::Expired, "expired"),
    (Presence::Pulled, "pulled"),
    (Presence::Deleted, "deleted"),
    (Presence::Unknown, "unknown"),
];

/// A feed's last good reading.
#[derive(Clone)]
pub struct Success {
    pub time: DateTime<Utc>,
    /// Tells whether the document has changed since.
    pub stamp: String,
}

/// What is saved together.
pub struct Batch<'a> {
    pub corpus: &'a Corpus,
    /// The feeds that have new keys: from which, to which.
    pub moved: &'a [(String, String)],
    /// The feeds that have been read or changed.
    pub feeds: Vec<(&'a str, &'a Success)>,
    /// The keys of all configured feeds.
    pub configured: &'a [&'a str],
}

pub struct Storage(Connection);

pub fn path_in(data_dir: &Path) -> PathBuf {
    data_dir.join("stories.sqlite")
}

/// Whether a feed's story has ever had this id. It is safe beside a running server.
pub fn has_story(data_dir: &Path, id: &str) -> anyhow::Result<bool> {
    let sql = "SELECT EXISTS (SELECT 1 FROM stories WHERE feed IN (SELECT number FROM feeds) AND id = ?1)
        OR EXISTS (SELECT 1 FROM aliases WHERE id = ?1)";
    let path = path_in(data_dir);
    Ok(path.exists() && database::open_to_read(&path, &MIGRATIONS)?.query_one(sql, [id], |row| row.get(0))?)
}

impl Storage {
    pub fn open(data_dir: &Path) -> anyhow::Result<Self> {
        database::open(&path_in(data_dir), &MIGRATIONS, PAGE_BYTES).map(Self)
    }

    /// The key of each feed, and whether it was configured at the last save.
    pub fn keys(&self) -> anyhow::Result<Vec<(String, bool)>> {
        let mut statement = self.0.prepare("SELECT key, is_configured FROM feeds ORDER BY key")?;
        Ok(statement.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
    }

    /// A corpus with no feeds yet, which knows the ids of them all.
    pub fn corpus(&self) -> anyhow::Result<Corpus> {
        let (mut stories, mut aliases) = (
            self.0.prepare("SELECT id FROM stories")?,
            self.0.prepare("SELECT id, merged_into FROM aliases")?,
        );
        let taken: anyhow::Result<HashSet<_>> = stories.query_and_then([], |row| id(row, 0))?.collect();
        let aliases: anyhow::Result<HashMap<_, _>> =
            aliases.query_and_then([], |row| Ok((id(row, 0)?, id(row, 1)?)))?.collect();
        Ok(Corpus::new(taken?, aliases?))
    }

    /// Nothing, for a feed that was never read.
    pub fn load(&self, key: &str) -> anyhow::Result<Option<(History, Success)>> {
        let sql = "SELECT number, own_id, title, language, stamp, last_success, story_order FROM feeds WHERE key = ?";
        type Feed = (i64, Option<i64>, String, Option<String>, String, i64, String);
        let feed = self.0.prepare_cached(sql)?.query_one([key], |row| Feed::try_from(row)).optional()?;
        let Some((number, own_id, title, language, stamp, time, order)) = feed else { return Ok(None) };

        // By rowid, the table is read in the order that it lies on disk.
        let sql = format!(
            "SELECT {STORY_COLUMNS} FROM stories WHERE rowid IN (SELECT rowid FROM stories WHERE feed = ?)"
        );
        let mut stories = self.0.prepare_cached(&sql)?;
        let mut records = stories.query_and_then([number], record)?.collect::<anyhow::Result<Vec<_>>>()?;
        let positions: HashMap<&str, usize> = order.split(' ').zip(0..).collect();
        records.sort_by_cached_key(|record| positions.get(record.story().id.as_str()).copied());
        let head = Head { id: own_id.map(i64::cast_unsigned), title, language };
        let time = DateTime::from_timestamp(time, 0).unwrap_or_default();
        Ok(Some((History::new(head, records), Success { time, stamp })))
    }

    pub fn save(&mut self, batch: &Batch) -> anyhow::Result<()> {
        let transaction = self.0.transaction()?;
        for (from, to) in batch.moved {
            transaction.execute("UPDATE feeds SET key = ? WHERE key = ?", [to, from])?;
        }
        for (key, success) in &batch.feeds {
            write_feed(
                &transaction,
                key,
                success,
                batch.corpus.history(key).context("a feed has no history")?,
            )?;
        }
        for (old, new) in batch.corpus.unsaved_aliases() {
            transaction
                .prepare_cached("INSERT INTO aliases VALUES (?, ?)")?
                .execute([old, new].map(Id::to_string))?;
        }
        transaction.execute(
            "UPDATE feeds SET is_configured = NOT is_configured
            WHERE is_configured != (key IN (SELECT value FROM json_each(?)))",
            [serde_json::to_string(batch.configured)?],
        )?;
        Ok(transaction.commit()?)
    }
}

fn write_feed(
    transaction: &Transaction,
    key: &str,
    success: &Success,
    history: &History,
) -> anyhow::Result<()> {
    let feed: i64 = transaction.query_one(
        "INSERT INTO feeds (key, stamp, last_success) VALUES (?1, ?2, ?3)
        ON CONFLICT (key) DO UPDATE SET stamp = ?2, last_success = ?3 RETURNING number",
        params![key, success.stamp, success.time.timestamp()],
        |row| row.get(0),
    )?;
    let Some(head) = history.head().filter(|_| history.unsaved().any) else { return Ok(()) };
    let (mut order, mut unsaved) = (String::new(), history.unsaved().stories.clone());
    let sql = format!("REPLACE INTO stories (feed, {STORY_COLUMNS}) VALUES (?{})", ",?".repeat(20));
    let mut insert = transaction.prepare_cached(&sql)?;
    for record in history.records() {
        write!(order, "{} ", record.id())?;
        if !unsaved.remove(&record.id()) {
            continue;
        }
        let (story, life) = (record.story(), record.life());
        let (Body::Html(body) | Body::Text(body)) = &story.body;
        insert.execute(params![
            feed,
            story.id,
            record.key().map(u64::cast_signed),
            record.date(),
            PRESENCES.iter().find(|(presence, _)| *presence == life.presence).map(|(_, name)| name),
            life.first_seen.timestamp_millis(),
            life.was_imported,
            life.changed.map(|time| time.timestamp_millis()),
            story.revision,
            story.title,
            story.summary,
            story.section,
            serde_json::to_string(&story.categories)?,
            story.published.map(|date| date.timestamp()),
            story.published.map(|date| date.timestamp_subsec_nanos()),
            story.author,
            story.language,
            story.link,
            story.picture,
            matches!(story.body, Body::Html(_)),
            body,
        ])?;
    }
    let mut delete = transaction.prepare_cached("DELETE FROM stories WHERE feed = ? AND id = ?")?;
    for gone in unsaved {
        delete.execute(params![feed, gone.to_string()])?;
    }
    transaction.execute(
        "UPDATE feeds SET own_id = ?, title = ?, language = ?, story_order = ? WHERE number = ?",
        params![head.id.map(u64::cast_signed), head.title, head.language, order.trim_end(), feed],
    )?;
    Ok(())
}

/// From a row of [`STORY_COLUMNS`].
fn record(row: &Row) -> anyhow::Result<Record> {
    let presence = row.get_ref(3)?.as_str()?;
    let life = Life {
        presence: PRESENCES
            .iter()
            .find(|(_, name)| *name == presence)
            .context("a story's state is unknown")?
            .0,
        first_seen: DateTime::from_timestamp_millis(row.get(4)?).unwrap_or_default(),
        was_imported: row.get(5)?,
        changed: row.get::<_, Option<i64>>(6)?.and_then(DateTime::from_timestamp_millis),
    };
    let published = row.get::<_, Option<i64>>(12)?.zip(row.get(13)?);
    let story = Story {
        revision: row.get(7)?,
        title: row.get(8)?,
        summary: row.get(9)?,
        section: row.get(10)?,
        categories: serde_json::from_str(row.get_ref(11)?.as_str()?)?,
        published: published.and_then(|(seconds, nanos)| DateTime::from_timestamp(seconds, nanos)),
        author: row.get(14)?,
        language: row.get(15)?,
        link: row.get(16)?,
        picture: row.get(17)?,
        body: if row.get(18)? { Body::Html(row.get(19)?) } else { Body::Text(row.get(19)?) },
        ..Story::default()
    };
    let key = row.get::<_, Option<i64>>(1)?.map(i64::cast_unsigned);
    Ok(Record::new(id(row, 0)?, story, key, row.get(2)?, life))
}

fn id(row: &Row, column: usize) -> anyhow::Result<Id> {
    row.get_ref(column)?.as_str()?.parse()
}
