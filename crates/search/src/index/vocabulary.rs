//! The distinct words of a segment, in one run of bytes that can be searched with SIMD.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use crate::query::Pattern;
use crate::rank::Fit;
use crate::text::{Entry, SEPARATOR};

#[derive(Clone)]
pub struct Vocabulary {
    entries: Vec<u8>,
    /// Where each entry starts, and then where the next one will.
    starts: Vec<u32>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            starts: vec![0],
            numbers: HashTable::new(),
            hasher: RandomState::default(),
        }
    }
}

impl Vocabulary {
    #[inline]
    pub fn get(&self, number: usize) -> &[u8] {
        &self.entries[self.starts[number] as usize..self.starts[number + 1] as usize - 1]
    }

    #[inline]
    pub fn number(&self, entry: &[u8]) -> Option<usize> {
        let is_it = |number: &u32| self.get(*number as usize) == entry;
        self.numbers.find(self.hash(entry), is_it).map(|number| *number as usize)
    }

    pub fn push(&mut self, entry: &[u8]) -> usize {
        let number = self.numbers.len();
        self.entries.extend_from_slice(entry);
        self.entries.push(SEPARATOR);
        self.starts.push(self.entries.len() as u32);
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers
            .insert_unique(self.hash(entry), number as u32, |number| self.hash(self.get(*number as usize)));
        self.numbers = numbers;
        number
    }

    /// The numbers of the entries that hold `pattern`, and how well it fits each.
    pub fn holding(&self, pattern: &Pattern) -> Vec<(usize, Fit)> {
        let (mut found, mut next) = (Vec::new(), 0);
        while let Some(offset) = pattern.find(&self.entries[self.starts[next] as usize..]) {
            let at = self.starts[next] + offset as u32;
            // The next entry to hold a common pair of letters is near, so the search for it starts near.
            let (starts, mut reach) = (&self.starts[next + 1..], 16);
            while starts.get(reach).is_some_and(|start| *start <= at) {
                reach *= 4;
            }
            let number = next + starts[..reach.min(starts.len())].partition_point(|start| *start <= at);
            let fit = pattern.fit(Entry::new(self.get(number)), (at - self.starts[number]) as usize);
            found.extend(fit.map(|fit| (number, fit)));
            next = number + 1;
        }
        found
    }

    #[inline]
    fn hash(&self, entry: &[u8]) -> u64 {
        self.hasher.hash_one(entry)
    }
}
