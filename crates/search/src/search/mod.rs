//! A search, in steps that are short enough to run between a browser's frames.

mod filter;
mod matches;
mod scan;
mod suggest;

use self::filter::Filter;
pub use self::matches::Matches;
use self::suggest::Suggester;
use crate::archive::Contents;
use crate::{Archive, Request};

pub struct Search {
    request: Request,
    contents: Contents,
    filter: Filter,
    stage: Stage,
}

enum Stage {
    Filtering,
    Suggesting(Box<Suggester>),
    Done(Option<String>),
}

impl Search {
    /// Searches what `archive` holds now; it may change between steps.
    pub fn new(request: &Request, archive: &Archive) -> Self {
        let contents = archive.contents.clone();
        let filter = Filter::new(request, &contents);
        Self { request: request.clone(), contents, filter, stage: Stage::Filtering }
    }

    /// Does a fraction of a millisecond of work, and returns whether more is left.
    pub fn step(&mut self) -> bool {
        match &mut self.stage {
            Stage::Filtering if self.filter.step() => {}
            Stage::Filtering if self.filter.found.is_in_any_section => self.stage = Stage::Done(None),
            Stage::Filtering => {
                self.stage = Stage::Suggesting(Box::new(Suggester::new(&self.request, &self.contents)));
            }
            Stage::Suggesting(suggester) => {
                if let Some(suggestion) = suggester.step().break_value() {
                    self.stage = Stage::Done(suggestion);
                }
            }
            Stage::Done(_) => {}
        }
        !matches!(self.stage, Stage::Done(_))
    }

    /// Does all the work that is left, in one go.
    pub fn finish(mut self) -> Matches {
        loop {
            if let Stage::Done(suggestion) = self.stage {
                return Matches::new(self.filter.found, suggestion);
            }
            self.step();
        }
    }
}
