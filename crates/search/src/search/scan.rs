//! Looks for a term in one chunk, with no index.

use memchr::memchr_iter;

use crate::archive::chunk::Chunk;
use crate::query::{Pattern, Term};
use crate::rank::{Field, Fit};
use crate::text::{Entry, SEPARATOR};

/// Narrows each story's tiers to those that `term` allows.
pub fn scan(chunk: &Chunk, term: &Term, tiers: &mut [u8]) {
    let Some(fits) = term.iter().map(|pattern| fits(chunk, pattern)).collect::<Option<Vec<_>>>() else {
        return tiers.fill(0);
    };
    let first = &fits[0][..];
    for (story, tiers) in tiers.iter_mut().enumerate().filter(|(_, tiers)| **tiers != 0) {
        let mut allowed = 0;
        for field in Field::ALL {
            let mut words = chunk.words(story, field);
            // Nothing betters a whole word.
            let best = Fit::Whole.tiers(field);
            while allowed & best != best
                && let Some(fit) = words.find_map(|token| first[token.entry()])
            {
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

/// How `pattern` fits each entry of the vocabulary, unless it fits none.
fn fits(chunk: &Chunk, pattern: &Pattern) -> Option<Vec<Option<Fit>>> {
    let is_separator = |byte: &u8| *byte == SEPARATOR;
    let (mut fits, mut is_found) = (vec![None; chunk.entries()], false);
    let (mut rest, mut number) = (chunk.vocabulary(), 0);
    while let Some(at) = pattern.find(rest) {
        let start = rest[..at].iter().rposition(is_separator).map_or(0, |before| before + 1);
        let Some(length) = rest[at..].iter().position(is_separator) else { break };
        number += memchr_iter(SEPARATOR, &rest[..start]).count();
        fits[number] = pattern.fit(Entry::new(&rest[start..at + length]), at - start);
        is_found |= fits[number].is_some();
        (rest, number) = (&rest[at + length + 1..], number + 1);
    }
    is_found.then_some(fits)
}
