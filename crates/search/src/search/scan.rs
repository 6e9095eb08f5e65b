//! Looks for a term in one chunk, with no index.

use crate::archive::chunk::Chunk;
use crate::query::Term;
use crate::rank::{Field, Fit};

/// Narrows each story's tiers to those that `term` allows.
pub fn scan(chunk: &Chunk, term: &Term, tiers: &mut [u8]) {
    // For each pattern, how it fits each entry of the vocabulary.
    let mut fits: Vec<Vec<Option<Fit>>> = Vec::new();
    for pattern in term {
        let (mut own, mut is_found) = (vec![None; chunk.entries()], false);
        pattern.find_entries(chunk.vocabulary(), |entry, fit| (own[entry], is_found) = (Some(fit), true));
        if !is_found {
            return tiers.fill(0);
        }
        fits.push(own);
    }
    let first = &fits[0][..];
    for (story, tiers) in tiers.iter_mut().enumerate().filter(|(_, tiers)| **tiers != 0) {
        let mut allowed = 0;
        for field in Field::ALL {
            let mut words = chunk.words(story, field);
            while let Some(fit) = words.find_map(|token| first[token.entry()]) {
                let mut after = words.clone();
                let worst = term.iter().zip(&fits).skip(1).try_fold(fit, |worst, (pattern, fits)| {
                    let token = after.next().filter(|token| token.is_joined() == pattern.is_joined)?;
                    Some(worst.min(fits[token.entry()]?))
                });
                allowed |= worst.map_or(0, |fit| fit.tiers(field));
            }
        }
        *tiers &= allowed;
    }
}
