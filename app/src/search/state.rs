//! What the parts of the search share.

use std::ops::Range;

use idlewire_search::{Query, Request};
use leptos::html;
use leptos::prelude::*;

use super::answer::{Answer, PAGE};
use super::archive::{LocalArchive, use_archive};
use super::edition::{Edition, EditionSummary, use_edition};
use super::engine::use_answer;
use super::parameters::Kept;
use crate::activity::Source;

#[derive(Clone, Copy)]
pub struct SearchState {
    /// What the box and the filters hold.
    pub request: RwSignal<Request>,
    /// The results that the list should hold.
    pub ranks: RwSignal<Range<usize>>,
    /// It lags behind the request while a search runs.
    pub answer: Signal<Answer>,
    /// The answer may still change.
    pub is_busy: Memo<bool>,
    /// Rows, or the front page, have yet to be rendered.
    pub has_rows_to_come: RwSignal<bool>,
    pub has_front_to_come: RwSignal<bool>,
    pub archive: LocalArchive,
    pub edition: Edition,
    pub kept: StoredValue<Kept>,
    pub input: NodeRef<html::Input>,
    pub heading: NodeRef<html::H2>,
    pub main: NodeRef<html::Main>,
}

impl SearchState {
    pub fn new(first: Answer, edition: EditionSummary, kept: Kept) -> Self {
        let (request, ranks) =
            (RwSignal::new(first.request.clone()), RwSignal::new(first.first..first.first + PAGE));
        let edition = use_edition(edition);
        let archive = use_archive(edition);
        let answer = use_answer(request.into(), ranks.into(), first, archive, edition);
        let is_busy = Memo::new(move |_| {
            let answer = answer.read();
            let is_outdated = !answer.is_blank && answer.edition != *edition.name.read();
            is_outdated || answer.source == Source::Partial || answer.request != *request.read()
        });
        Self {
            request,
            ranks,
            answer,
            is_busy,
            has_rows_to_come: RwSignal::new(false),
            has_front_to_come: RwSignal::new(false),
            archive,
            edition,
            kept: StoredValue::new(kept),
            input: NodeRef::new(),
            heading: NodeRef::new(),
            main: NodeRef::new(),
        }
    }

    /// A changed request starts at the top of its results.
    pub fn edit(self, change: impl FnOnce(&mut Request)) {
        let mut request = self.request.get_untracked();
        change(&mut request);
        if request.text.is_empty() {
            request = Request::default();
        }
        if request != *self.request.read_untracked() {
            self.request.set(request);
            self.ranks.set(0..PAGE);
            self.archive.want_whole();
        }
    }

    pub fn is_blank(self) -> bool {
        Query::new(&self.request.read_untracked().text).is_blank()
    }

    /// Calls `work` in a frame in which the page shows all that was asked for, each time that `is_due` holds.
    pub fn when_settled(self, is_due: impl Fn() -> bool + 'static, work: impl Fn() + Copy + 'static) {
        let is_settled = move || {
            !self.is_busy.get()
                && !self.has_rows_to_come.get()
                && !self.has_front_to_come.get()
                && self.answer.read().covers(&self.ranks.read())
        };
        Effect::new(move || {
            if is_due() && is_settled() {
                // By then the list has heard of the answer too.
                request_animation_frame(move || {
                    if untrack(is_settled) {
                        work();
                    }
                });
            }
        });
    }
}
