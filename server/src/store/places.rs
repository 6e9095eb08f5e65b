//! Impressions and clicks by place: for the whole site, and for each story on the front page.

use foldhash::HashMap;
use idlewire_app::place::{Place, Surface};
use idlewire_app::stats::Counts;
use rusqlite::Connection;

use super::tally::{self, Key, Tally};

/// Places further down than this are counted as this one.
const LAST_PLACE: Key = 1_023;
const SURFACE_KEYS: Key = LAST_PLACE + 1;
const STORY_KEYS: Key = 16 * SURFACE_KEYS;

/// Stands for all stories together.
pub const SITE: Key = 0;

/// Adds to a journal row's tally, whose keys name a story and a place.
pub fn count(journal: &mut Tally, story: Key, place: Place, counts: Counts) {
    let key = place.surface as Key * SURFACE_KEYS + place.number.min(LAST_PLACE as usize) as Key;
    *journal.entry(SITE * STORY_KEYS + key) += counts;
    if place.surface == Surface::Front {
        *journal.entry(story * STORY_KEYS + key) += counts;
    }
}

pub fn is_on(surface: Surface, place: Key) -> bool {
    place / SURFACE_KEYS == surface as Key
}

/// The journal's counts, as a tally by place for each story.
pub fn in_journal(db: &Connection) -> anyhow::Result<HashMap<Key, Tally>> {
    let mut stories = HashMap::<Key, Tally>::default();
    let mut select = db.prepare_cached("SELECT places FROM journal")?;
    let mut rows = select.query([])?;
    while let Some(row) = rows.next()? {
        tally::unpack(row.get_ref(0)?.as_blob()?, |key, counts| {
            *stories.entry(key / STORY_KEYS).or_default().entry(key % STORY_KEYS) += counts;
        })?;
    }
    Ok(stories)
}

/// Calls `each` with a story's counts in every place, but for those still in the journal.
pub fn each_stored(db: &Connection, story: Key, each: impl FnMut(Key, Counts)) -> anyhow::Result<()> {
    let mut select = db.prepare_cached("SELECT tally FROM places WHERE story = ?")?;
    match select.query([story])?.next()? {
        Some(row) => tally::unpack(row.get_ref(0)?.as_blob()?, each),
        None => Ok(()),
    }
}

/// Adds the journal's counts to the stored ones.
pub fn roll_up(db: &Connection) -> anyhow::Result<()> {
    for (story, mut tally) in in_journal(db)? {
        each_stored(db, story, |place, counts| *tally.entry(place) += counts)?;
        db.prepare_cached("INSERT OR REPLACE INTO places VALUES (?, ?)")?.execute((story, tally.pack()))?;
    }
    Ok(())
}
