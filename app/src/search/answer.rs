//! Part of the answer to a search: one type for the server, its JSON and the browser's own search.

use std::ops::Range;
use std::sync::Arc;

use idlewire_search::{Matches, Request, Story};
use serde::{Deserialize, Serialize};

use crate::activity::Source;

/// Answers with an [`Answer`] as JSON. It takes a page's parameters, and `first` and `count`.
pub const SEARCH_PATH: &str = "/api/search";
/// How many results show at first, and how many each further page adds.
pub const PAGE: usize = 50;
/// The most results that the server gives at once.
pub const MOST_RESULTS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub request: Request,
    /// The request has nothing to look for, so the front page shows.
    pub is_blank: bool,
    pub edition: String,
    pub total: usize,
    /// The rank of the first of `stories`, from 0.
    pub first: usize,
    pub stories: Vec<Arc<Story>>,
    pub sections: Vec<String>,
    pub suggestion: Option<String>,
    #[serde(skip)]
    pub source: Source,
}

impl Answer {
    pub fn blank(request: Request) -> Self {
        Self { request, is_blank: true, ..Self::default() }
    }

    pub fn new(request: Request, edition: String, matches: &Matches, ranks: Range<usize>) -> Self {
        Self {
            request,
            is_blank: false,
            edition,
            total: matches.total(),
            first: ranks.start,
            stories: matches.stories(ranks).into_iter().map(Arc::new).collect(),
            sections: matches.sections(),
            suggestion: matches.suggestion().map(str::to_owned),
            source: Source::Server,
        }
    }

    /// The rank after its last story.
    pub fn end(&self) -> usize {
        self.first + self.stories.len()
    }

    /// Whether it holds every match in `ranks`.
    pub fn covers(&self, ranks: &Range<usize>) -> bool {
        self.is_blank || (self.first == ranks.start && self.end() >= ranks.end.min(self.total))
    }
}
