//! Finds a near spelling of a query that has no match.
//!
//! It gathers the words that are an edit or two from each query word, and then tries the likeliest queries.
//! Only the stories of this edition are counted, so the answer does not depend on how the index was built.

use std::cmp::Reverse;
use std::ops::ControlFlow::{self, Break, Continue};

use super::filter::Filter;
use crate::archive::Contents;
use crate::index::{Builder, Index};
use crate::query::Pattern;
use crate::rank::any_match;
use crate::segment::Segment;
use crate::text::{Entry, Word, Words, is_double_quote};
use crate::{MAX_QUERY_CHARS, Query, Request, Story};

/// The words of a query's longest terms are the ones that may be changed.
const MAX_WORDS: usize = 8;
const MAX_TRIALS: usize = 16;

pub struct Suggester {
    request: Request,
    contents: Contents,
    /// In the order in which they were typed.
    words: Vec<Typed>,
    /// Each segment, once for each word. The next one last.
    to_read: Vec<(usize, usize)>,
    /// At work on the next segment, if that came with no index.
    builder: Option<Builder>,
    /// The next one last.
    trials: Vec<Trial>,
    filter: Option<Filter>,
}

struct Typed {
    pattern: Pattern,
    edits: usize,
    /// Whether some story holds it as it is.
    is_known: bool,
    near: Vec<Near>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Near {
    edits: usize,
    uses: Reverse<usize>,
    folded: String,
}

/// For each typed word, what replaces it.
type Trial = Vec<Option<String>>;

impl Suggester {
    pub fn new(request: &Request, contents: &Contents) -> Self {
        let query = Query::new(&request.text);
        let mut words: Vec<Typed> = Vec::new();
        for pattern in query.terms.iter().flatten().filter(|pattern| !pattern.is_spaceless) {
            let typed = Entry::new(pattern.folded()).text();
            let edits = match typed.chars().count() {
                // A number has no spelling.
                _ if !typed.contains(char::is_alphabetic) => continue,
                0..3 => continue,
                3..6 => 1,
                _ => 2,
            };
            // Words that one character folds to cannot be replaced one by one.
            let place = words.partition_point(|old| old.pattern.written.end <= pattern.written.start);
            let is_apart =
                words.get(place).is_none_or(|next| pattern.written.end <= next.pattern.written.start);
            if is_apart && words.len() < MAX_WORDS {
                words.insert(
                    place,
                    Typed { pattern: pattern.clone(), edits, is_known: false, near: Vec::new() },
                );
            }
        }
        let with_each_word = |segment| (0..words.len()).map(move |word| (segment, word));
        let to_read = (0..contents.segments.len()).flat_map(with_each_word).collect();
        let (request, contents) = (request.clone(), contents.clone());
        Self { request, contents, words, to_read, builder: None, trials: Vec::new(), filter: None }
    }

    pub fn step(&mut self) -> ControlFlow<Option<String>> {
        if let Some(&(segment, word)) = self.to_read.last() {
            self.read(segment, word);
            if self.to_read.is_empty() {
                self.trials = plan(&self.words);
            }
            return Continue(());
        }
        let Some(trial) = self.trials.last() else { return Break(None) };
        let Some(filter) = &mut self.filter else {
            let request = Request { text: self.rewrite(trial, str::to_owned), ..self.request.clone() };
            self.filter = Some(Filter::new(&request, &self.contents));
            return Continue(());
        };
        if filter.step() {
            return Continue(());
        }
        if let Some(story) = filter.found.stories(0..1).pop() {
            let text = self.rewrite(trial, |folded| spelling(&story, folded));
            if text.chars().count() <= MAX_QUERY_CHARS {
                return Break(Some(text));
            }
        }
        self.filter = None;
        self.trials.pop();
        Continue(())
    }

    /// Gathers the near words of one typed word in one segment, once that has an index.
    fn read(&mut self, segment: usize, word: usize) {
        let segment = &mut self.contents.segments[segment];
        if let Some(index) = &segment.index {
            self.words[word].gather(segment, index);
            self.to_read.pop();
        } else {
            segment.index_step(&mut self.builder);
        }
    }

    fn rewrite(&self, trial: &Trial, spell: impl Fn(&str) -> String) -> String {
        let mut text = self.request.text.clone();
        for (word, new) in self.words.iter().zip(trial).rev() {
            if let Some(new) = new {
                text.replace_range(word.pattern.written.clone(), &spell(new));
            }
        }
        text
    }
}

impl Typed {
    fn gather(&mut self, segment: &Segment, index: &Index) {
        let words = &segment.dictionary.words;
        let typed = Entry::new(self.pattern.folded()).text();
        let length = typed.chars().count();
        for (folded, uses) in index.words_like(words, typed, self.edits) {
            if folded.chars().count().abs_diff(length) > self.edits {
                continue;
            }
            let edits = strsim::osa_distance(typed, folded);
            if !(1..=self.edits).contains(&edits) {
                continue;
            }
            match self.near.iter_mut().find(|near| near.folded == folded) {
                Some(near) => near.uses.0 += uses,
                None if uses == 0 => {}
                None => self.near.push(Near { edits, uses: Reverse(uses), folded: folded.to_owned() }),
            }
        }
        if !self.is_known {
            let mut tiers = segment.all_tiers();
            index.narrow(words, &self.pattern, &mut tiers);
            self.is_known = any_match(&tiers);
        }
    }
}

/// Every unknown word takes its likeliest spelling, and then one word at a time takes another. The best is last.
fn plan(words: &[Typed]) -> Vec<Trial> {
    let likeliest = |word: &Typed| word.near.iter().min().map(|near| near.folded.clone());
    let first: Trial = words.iter().map(|word| likeliest(word).filter(|_| !word.is_known)).collect();
    if words.iter().any(|word| !word.is_known && word.near.is_empty()) {
        return Vec::new();
    }
    let mut changes = Vec::new();
    for (place, word) in words.iter().enumerate() {
        for near in word.near.iter().filter(|near| Some(&near.folded) != first[place].as_ref()) {
            let change = (word.is_known, near, place);
            changes.insert(changes.partition_point(|old| *old < change), change);
            changes.truncate(MAX_TRIALS);
        }
    }
    let change = |(_, near, place): (bool, &Near, usize)| {
        let mut trial = first.clone();
        trial[place] = Some(near.folded.clone());
        trial
    };
    let mut trials: Vec<Trial> = changes.into_iter().rev().map(change).collect();
    trials.extend(first.iter().any(Option::is_some).then_some(first));
    trials
}

/// How a story writes a folded word, in small letters.
fn spelling(story: &Story, folded: &str) -> String {
    let is_it = |words: &Words, word: &Word| Entry::new(words.entry(word)).text() == folded;
    for text in [&story.title, &story.summary] {
        let words = Words::new(text);
        let Some(word) = words.list.iter().find(|word| is_it(&words, word)) else { continue };
        let written: String = text[word.written.clone()].chars().flat_map(char::to_lowercase).collect();
        let again = Words::new(&written);
        if !written.contains(is_double_quote) && matches!(&again.list[..], [only] if is_it(&again, only)) {
            return written;
        }
    }
    folded.to_owned()
}
