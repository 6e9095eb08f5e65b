//! Looks for a term in the text of a segment's stories, with no index.

use crate::query::Term;
use crate::rank::{Field, Fit, any_match};
use crate::segment::{Dictionary, Rows, Segment};

/// A fraction of a millisecond's worth of words to read.
const WORDS_PER_STEP: usize = 64 * 1024;

#[derive(Default)]
pub struct Scan {
    /// For each of the term's patterns, how it fits each word.
    fits: Vec<Vec<Option<Fit>>>,
    chunks_done: usize,
    stories_done: usize,
}

impl Scan {
    /// Narrows the tiers of some more stories to those that `term` allows. Returns whether more is left.
    pub fn step(&mut self, segment: &Segment, term: &Term, tiers: &mut [u8]) -> bool {
        let words = &segment.dictionary.words;
        if let Some(pattern) = term.get(self.fits.len()) {
            let mut fits = vec![None; words.len()];
            words.holding(pattern).into_iter().for_each(|(word, fit)| fits[word] = Some(fit));
            if fits.iter().all(Option::is_none) {
                tiers.fill(0);
                return false;
            }
            self.fits.push(fits);
            return true;
        }
        let mut words_read = 0;
        while words_read < WORDS_PER_STEP {
            let Some(rows) = segment.chunks.get(self.chunks_done) else { return false };
            let tiers = &mut tiers[self.stories_done..][..rows.stories()];
            if any_match(tiers) {
                words_read += self.narrow(rows, &segment.dictionary, term, tiers);
            }
            self.chunks_done += 1;
            self.stories_done += rows.stories();
        }
        true
    }

    /// Returns about how many words it read.
    fn narrow(&self, rows: &Rows, dictionary: &Dictionary, term: &Term, tiers: &mut [u8]) -> usize {
        let (first, mut words_read) = (&self.fits[0][..], rows.stories());
        for (fields, tiers) in rows.fields().zip(tiers).filter(|(_, tiers)| **tiers != 0) {
            let mut allowed = 0;
            for (field, text) in Field::ALL.into_iter().zip(fields) {
                words_read += text.len();
                let mut words = dictionary.words_in(text);
                // Nothing betters a whole word.
                let best = Fit::Whole.tiers(field);
                while allowed & best != best
                    && let Some(fit) = words.find_map(|form| first[usize::from(form.word)])
                {
                    let mut after = words.clone();
                    let worst =
                        term.iter().zip(&self.fits).skip(1).try_fold(fit, |worst, (pattern, fits)| {
                            let form = after.next().filter(|form| form.is_joined == pattern.is_joined)?;
                            Some(worst.min(fits[usize::from(form.word)]?))
                        });
                    allowed |= worst.map_or(0, |fit| fit.tiers(field));
                }
            }
            *tiers &= allowed;
        }
        words_read
    }
}
