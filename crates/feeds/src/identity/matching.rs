//! Finds the known story that each item of a new reading is. The rules run from the surest to the least sure.

use foldhash::{HashMap, HashMapExt};

use super::prints::{Prints, hash};
use super::record::Record;
use crate::formats::Entry;

/// What a new item and one that vanished in the same reading must alone share, to be one story.
const REPLACEMENTS: [fn(&Prints) -> Option<u64>; 7] = [
    |item| Some(hash((item.date?, item.title))),
    |item| Some(hash((item.date?, item.summary?))),
    |item| Some(hash((item.date?, item.title, item.link?))),
    |item| Some(hash((item.date?, item.summary?, item.link?))),
    // Items that share a key, or have none, are told apart by two of their title, summary and date.
    |item| Some(hash((item.key, item.link, item.date, item.title))),
    |item| Some(hash((item.key, item.link, item.date, item.summary?))),
    |item| Some(hash((item.key, item.link, item.title, item.summary?))),
];

/// For each of `fresh`, its position in `known`.
pub fn recognise(known: &[Record], fresh: &[Entry]) -> Vec<Option<usize>> {
    let mut matcher = Matcher {
        known,
        fresh,
        matches: vec![None; fresh.len()],
        is_taken: vec![false; known.len()],
        unmatched: (0..fresh.len()).collect(),
    };
    matcher.pair_equal(|item| item.whole);
    matcher.pair_equal(|item| item.content);
    matcher.pair_by_key(false);
    for print in REPLACEMENTS {
        matcher.pair_lone(print, Record::is_listed, |_, _| true);
    }
    matcher.pair_by_key(true);
    matcher.matches
}

struct Matcher<'a> {
    known: &'a [Record],
    fresh: &'a [Entry],
    matches: Vec<Option<usize>>,
    is_taken: Vec<bool>,
    unmatched: Vec<usize>,
}

impl Matcher<'_> {
    fn pair_equal(&mut self, print: fn(&Prints) -> u64) {
        let mut free = HashMap::with_capacity(self.is_taken.iter().filter(|is_taken| !**is_taken).count());
        // Of several, the first is wanted: it was in the feed most lately.
        for (position, record) in self.known.iter().enumerate().rev().filter(|(at, _)| !self.is_taken[*at]) {
            free.insert(print(&record.prints), position);
        }
        self.pair(|_, entry| free.remove(&print(&entry.prints)));
    }

    fn pair_by_key(&mut self, positional: bool) {
        let agree = |old: &Record, new: &Entry| {
            new.has_positional_key == positional && !are_unrelated(&old.prints, &new.prints, positional)
        };
        self.pair_lone(|item| item.key, Record::is_listed, agree);
        self.pair_lone(|item| item.key, |_| true, agree);
    }

    /// Pairs an entry with a record in `scope` if no other story on either side has their `print`.
    fn pair_lone(
        &mut self,
        print: fn(&Prints) -> Option<u64>,
        scope: fn(&Record) -> bool,
        agree: impl Fn(&Record, &Entry) -> bool,
    ) {
        let Self { known, fresh, .. } = *self;
        let in_scope = || known.iter().enumerate().filter(|(_, record)| scope(record));
        let free = in_scope().filter(|(position, _)| !self.is_taken[*position]);
        let candidates: HashMap<_, _> =
            free.filter_map(|(at, record)| Some((print(&record.prints)?, at))).collect();
        let pair = |&position: &usize| {
            let print = print(&fresh[position].prints)?;
            Some((print, (position, *candidates.get(&print)?)))
        };
        let mut pairs: HashMap<_, _> = self.unmatched.iter().rev().filter_map(pair).collect();
        if pairs.is_empty() {
            return;
        }
        let mut refuse = |other: &Prints, paired: &dyn Fn((usize, usize)) -> u64| {
            if let Some(print) = print(other)
                && pairs.get(&print).is_some_and(|pair| paired(*pair) != other.copy())
            {
                pairs.remove(&print);
            }
        };
        fresh.iter().for_each(|entry| refuse(&entry.prints, &|(at, _)| fresh[at].prints.copy()));
        in_scope().for_each(|(_, record)| refuse(&record.prints, &|(_, at)| known[at].prints.copy()));
        let pairs: HashMap<_, _> = pairs.into_values().collect();
        self.pair(|position, entry| pairs.get(&position).copied().filter(|&at| agree(&known[at], entry)));
    }

    fn pair(&mut self, mut find: impl FnMut(usize, &Entry) -> Option<usize>) {
        self.unmatched.retain(|&position| {
            self.matches[position] =
                find(position, &self.fresh[position]).inspect(|&at| self.is_taken[at] = true);
            self.matches[position].is_none()
        });
    }
}

/// Whether nothing but a key joins them.
/// Where the key may be a position, a shared date or summary is no evidence.
fn are_unrelated(old: &Prints, new: &Prints, is_positional: bool) -> bool {
    let differ = |old: Option<u64>, new: Option<u64>| old.zip(new).map(|(old, new)| old != new);
    let (links, summaries) = (differ(old.link, new.link), differ(old.summary, new.summary));
    let share_a_date = old.date.is_some() && old.date == new.date;
    let is_elsewhere = if is_positional {
        links.or(summaries)
    } else {
        links.filter(|_| !share_a_date && summaries != Some(false))
    };
    old.title != new.title && is_elsewhere == Some(true)
}
