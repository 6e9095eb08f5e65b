//! Keeps every feed's shelf in SQLite.
//!
//! Writing happens on a thread of its own, so the site never waits for it. A feed's stories are committed
//! together with its stamp: if a write is lost, the feed looks changed at the next start and is read again.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Context;
use chrono::{DateTime, Utc};
use foldhash::HashMap;
use rusqlite::{Connection, Row, params};

use super::formats::Entry;
use super::ids::{self, Ids};
use super::shelf::{Changes, Shelf};
use crate::database;
use crate::story::{Body, Story};

const FILE_NAME: &str = "stories.sqlite";
const RETRY_INTERVAL: Duration = Duration::from_secs(10);

const PAGE_BYTES: u32 = 8_192;

const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE feeds (
        number INTEGER PRIMARY KEY,
        key TEXT NOT NULL UNIQUE,
        title TEXT NOT NULL DEFAULT '',
        stamp TEXT NOT NULL,
        last_success INTEGER NOT NULL,
        -- The ids of its stories in order, with spaces between. A new story would shift every row's position.
        story_order TEXT NOT NULL DEFAULT ''
    ) STRICT;
    CREATE TABLE stories (
        feed INTEGER NOT NULL REFERENCES feeds,
        id TEXT NOT NULL,
        likeness INTEGER NOT NULL,
        key INTEGER,
        title TEXT NOT NULL,
        summary TEXT NOT NULL,
        section TEXT NOT NULL,
        published INTEGER,
        published_nanos INTEGER,
        author TEXT,
        language TEXT,
        link TEXT,
        picture TEXT,
        body_is_html INTEGER NOT NULL,
        body TEXT NOT NULL,
        UNIQUE (feed, id)
    ) STRICT;
"];

/// What is kept of one feed.
#[derive(Default)]
pub struct Record {
    pub shelf: Shelf,
    /// Tells whether the document has changed since it was last read.
    pub stamp: String,
    pub last_success: Option<DateTime<Utc>>,
}

/// Dropping it waits for what is still to be written.
pub struct Archive {
    connection: Connection,
    writer: Option<(Sender<Write>, JoinHandle<()>)>,
}

struct Write {
    key: String,
    stamp: String,
    last_success: i64,
    /// The title and the order of stories, if anything on the shelf changed.
    shelf: Option<(String, String)>,
    changes: Changes,
}

impl Archive {
    pub fn open(data_dir: &Path) -> anyhow::Result<Self> {
        let path = data_dir.join(FILE_NAME);
        let connection = database::open(&path, &MIGRATIONS, PAGE_BYTES)?;
        let for_writing = database::open(&path, &MIGRATIONS, PAGE_BYTES)?;
        let (sender, receiver) = mpsc::channel();
        let thread = std::thread::Builder::new().name("archive".into());
        let thread = thread.spawn(move || write_all(for_writing, &receiver))?;
        Ok(Self { connection, writer: Some((sender, thread)) })
    }

    pub fn keys(&self) -> anyhow::Result<Vec<String>> {
        let mut statement = self.connection.prepare("SELECT key FROM feeds ORDER BY key")?;
        Ok(statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    /// Feeds that are no longer configured count too: their stories still have figures, and may come back.
    pub fn ids(&self) -> anyhow::Result<Ids> {
        let mut statement = self.connection.prepare("SELECT id, likeness FROM stories")?;
        let (mut rows, mut ids) = (statement.query([])?, Ids::default());
        while let Some(row) = rows.next()? {
            ids.insert(row.get_ref(0)?.as_str()?, row.get::<_, i64>(1)?.cast_unsigned());
        }
        Ok(ids)
    }

    /// An empty record for a feed that was never read.
    pub fn load(&self, key: &str) -> anyhow::Result<Record> {
        self.read_record(key).with_context(|| format!("cannot read {FILE_NAME}"))
    }

    fn read_record(&self, key: &str) -> anyhow::Result<Record> {
        let mut feeds = self.connection.prepare_cached(
            "SELECT number, title, stamp, last_success, story_order FROM feeds WHERE key = ?",
        )?;
        let mut feeds = feeds.query([key])?;
        let Some(feed) = feeds.next()? else { return Ok(Record::default()) };
        let mut stories = self.connection.prepare_cached(
            "SELECT id, key, title, summary, section, published, published_nanos, author, language, link, picture,
                body_is_html, body
            FROM stories WHERE rowid IN (SELECT rowid FROM stories WHERE feed = ?)",
        )?;
        let mut entries: Vec<_> =
            stories.query_map([feed.get::<_, i64>(0)?], entry)?.collect::<Result<_, _>>()?;
        let positions: HashMap<&str, usize> = feed.get_ref(4)?.as_str()?.split(' ').zip(0..).collect();
        entries.sort_by_cached_key(|entry| positions.get(entry.story.id.as_str()).copied());
        Ok(Record {
            shelf: Shelf { title: feed.get(1)?, entries },
            stamp: feed.get(2)?,
            last_success: DateTime::from_timestamp(feed.get(3)?, 0),
        })
    }

    pub fn save(&self, key: &str, record: &Record, changes: Changes) {
        let Record { shelf, stamp, last_success } = record;
        let order =
            || shelf.entries.iter().map(|entry| entry.story.id.as_str()).collect::<Vec<_>>().join(" ");
        let write = Write {
            key: key.into(),
            stamp: stamp.clone(),
            last_success: last_success.unwrap_or_default().timestamp(),
            shelf: changes.any.then(|| (shelf.title.clone(), order())),
            changes,
        };
        if self.writer.as_ref().is_none_or(|(sender, _)| sender.send(write).is_err()) {
            tracing::error!("cannot write {FILE_NAME}: its thread has stopped");
        }
    }
}

impl Drop for Archive {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            // A panic on that thread has already been reported.
            let _ = thread.join();
        }
    }
}

/// Each write builds on the one before, so one that fails holds back the rest until it succeeds.
fn write_all(mut connection: Connection, receiver: &Receiver<Write>) {
    let mut waiting = VecDeque::new();
    loop {
        let received = receiver.recv_timeout(RETRY_INTERVAL);
        let is_closing = matches!(received, Err(RecvTimeoutError::Disconnected));
        waiting.extend(received);
        while let Some(next) = waiting.front() {
            if let Err(error) = write(&mut connection, next) {
                tracing::error!("cannot write {FILE_NAME}, so new stories are only in memory: {error}");
                break;
            }
            waiting.pop_front();
        }
        if is_closing {
            return;
        }
    }
}

fn write(connection: &mut Connection, write: &Write) -> rusqlite::Result<()> {
    let transaction = connection.transaction()?;
    let feed: i64 = transaction.query_row(
        "INSERT INTO feeds (key, stamp, last_success) VALUES (?1, ?2, ?3)
        ON CONFLICT (key) DO UPDATE SET stamp = ?2, last_success = ?3 RETURNING number",
        params![write.key, write.stamp, write.last_success],
        |row| row.get(0),
    )?;
    if let Some((title, order)) = &write.shelf {
        let sql = "UPDATE feeds SET title = ?, story_order = ? WHERE number = ?";
        transaction.execute(sql, params![title, order, feed])?;
    }
    let mut insert = transaction.prepare("REPLACE INTO stories VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)")?;
    for Entry { key, story } in &write.changes.written {
        let (Body::Html(body) | Body::Text(body)) = &story.body;
        insert.execute(params![
            feed,
            story.id,
            ids::likeness(story).cast_signed(),
            key.map(u64::cast_signed),
            story.title,
            story.summary,
            story.section,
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
    let mut delete = transaction.prepare("DELETE FROM stories WHERE feed = ? AND id = ?")?;
    for id in &write.changes.removed {
        delete.execute(params![feed, id])?;
    }
    drop((insert, delete));
    transaction.commit()
}

fn entry(row: &Row) -> rusqlite::Result<Entry> {
    let published = row.get::<_, Option<i64>>(5)?.zip(row.get(6)?);
    let story = Story {
        id: row.get(0)?,
        title: row.get(2)?,
        summary: row.get(3)?,
        section: row.get(4)?,
        published: published.and_then(|(seconds, nanos)| DateTime::from_timestamp(seconds, nanos)),
        author: row.get(7)?,
        language: row.get(8)?,
        link: row.get(9)?,
        picture: row.get(10)?,
        body: if row.get(11)? { Body::Html(row.get(12)?) } else { Body::Text(row.get(12)?) },
    };
    Ok(Entry { key: row.get::<_, Option<i64>>(1)?.map(i64::cast_unsigned), story: story.into() })
}
