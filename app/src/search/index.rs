//! For each word of the vocabulary, the stories that hold it. It is built in small steps, newest story first.

use super::archive::Archive;
use super::story_set::{self, StorySet};

const STORIES_PER_STEP: usize = 128;
/// Fresh memory is slow to touch, so it is claimed in pieces of this many entries.
const ENTRIES_PER_STEP: usize = 32 * 1024;

/// A word's part of `entries`: a list of stories, or a bit for every story where that is smaller.
#[derive(Clone, Copy, Debug)]
struct Slot {
    start: u32,
    /// Where the list's next story goes, or `BITS`.
    next: u32,
    end: u32,
}

const BITS: u32 = u32::MAX;

#[derive(Debug, Default)]
pub struct Index {
    slots: Vec<Slot>,
    entries: Vec<u32>,
    stories: usize,
}

/// The entries that a word needs if `holders` of all `stories` hold it.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn room(holders: usize, stories: usize) -> usize {
    holders.min(story_set::blocks(stories))
}

impl Index {
    /// How many stories it holds.
    pub fn stories(&self) -> usize {
        self.stories
    }

    /// Does a fraction of a millisecond of work. Returns false once it holds every story that has been loaded.
    pub fn step(&mut self, archive: &Archive) -> bool {
        let Some(chunk) = archive.chunk_with_story(self.stories) else { return false };
        if self.slots.len() < chunk.words.end {
            self.lay_out(archive);
        } else if self.entries.len() < self.end() {
            self.entries.resize(self.end().min(self.entries.len() + ENTRIES_PER_STEP), 0);
        } else {
            let last = chunk.stories.end.min(self.stories + STORIES_PER_STEP);
            for story in self.stories..last {
                for word in chunk.text(story) {
                    self.add(word, story);
                }
            }
            self.stories = last;
        }
        true
    }

    /// Adds the stories known to hold `word` to `set`, and returns how many entries that took.
    pub(super) fn add_holders(&self, word: usize, set: &mut StorySet) -> usize {
        let Some(&Slot { start, next, end }) = self.slots.get(word) else { return 0 };
        let entries = self.entries.get(start as usize..next.min(end) as usize).unwrap_or_default();
        if next == BITS {
            set.add_blocks(entries);
        } else {
            entries.iter().for_each(|story| set.insert(*story as usize));
        }
        entries.len()
    }

    fn end(&self) -> usize {
        self.slots.last().map_or(0, |slot| slot.end as usize)
    }

    /// Makes slots for the next chunk's words. The archive says what each needs, so nothing ever moves.
    fn lay_out(&mut self, archive: &Archive) {
        let totals = archive.totals();
        self.slots.reserve_exact(totals.words - self.slots.len());
        self.entries.reserve_exact(totals.entries - self.entries.len());
        let Some(chunk) = archive.chunk_with_word(self.slots.len()) else { return };
        let mut start = self.end() as u32;
        for room in chunk.rooms() {
            let next = if room == story_set::blocks(totals.stories) { BITS } else { start };
            self.slots.push(Slot { start, next, end: start + room as u32 });
            start += room as u32;
        }
    }

    #[inline(always)]
    fn add(&mut self, word: usize, story: usize) {
        let Some(slot) = self.slots.get_mut(word) else { return };
        let (start, next) = (slot.start as usize, slot.next as usize);
        if slot.next == BITS {
            story_set::insert(&mut self.entries[start..slot.end as usize], story);
        } else if slot.next < slot.end && (next == start || self.entries[next - 1] != story as u32) {
            self.entries[next] = story as u32;
            slot.next += 1;
        }
    }
}
