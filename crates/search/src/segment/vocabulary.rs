//! Up to 65,536 distinct strings, by number, in one run of bytes that can be searched with SIMD.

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
    numbers: HashTable<u16>,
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
    pub fn len(&self) -> usize {
        self.numbers.len()
    }

    #[inline]
    pub fn get(&self, number: usize) -> &[u8] {
        &self.entries[self.starts[number] as usize..self.starts[number + 1] as usize - 1]
    }

    #[inline]
    pub fn number(&self, entry: &[u8]) -> Option<u16> {
        self.numbers.find(self.hash(entry), |number| self.get((*number).into()) == entry).copied()
    }

    /// The number of `entry`, which is added if it is new.
    #[inline]
    pub fn intern(&mut self, entry: &[u8]) -> u16 {
        self.number(entry).unwrap_or_else(|| self.push(entry))
    }

    fn push(&mut self, entry: &[u8]) -> u16 {
        let number = self.len() as u16;
        self.entries.extend_from_slice(entry);
        self.entries.push(SEPARATOR);
        self.starts.push(self.entries.len() as u32);
        let mut numbers = std::mem::take(&mut self.numbers);
        numbers.insert_unique(self.hash(entry), number, |number| self.hash(self.get((*number).into())));
        self.numbers = numbers;
        number
    }

    /// The numbers of the entries that hold `pattern`, and how well it fits each.
    pub fn holding(&self, pattern: &Pattern) -> Vec<(usize, Fit)> {
        let (mut found, mut next) = (Vec::new(), 0);
        while let Some(offset) = pattern.find(&self.entries[self.starts[next] as usize..]) {
            let at = self.starts[next] + offset as u32;
            // The next entry to hold a common pair of letters is too near for a binary search to pay.
            let number = next + self.starts[next + 1..].iter().take_while(|start| **start <= at).count();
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
