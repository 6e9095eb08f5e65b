//! Answers a request: from the archive if the browser holds the latest edition, and otherwise from the server.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::time::Duration;

use idlewire_leptos::{InBrowser, Pace, Timer, UseDeferredOptions, use_deferred_with_options};
use idlewire_scheduler::now;
use idlewire_search::{Query, Request};
use leptos::prelude::*;

use super::answer::{Answer, MOST_RESULTS, SEARCH_PATH};
use super::archive::{LocalArchive, Lookup, spend};
use super::edition::Edition;
use super::{fetch, parameters};
use crate::activity::{Activity, Event, Source, use_activity};
use crate::mode::{DEBOUNCE, Mode};
use crate::settings::{Settings, use_settings};

/// Past this the browser searches what it has. Each retry waits longer, for a link that is merely very slow.
const SERVER_TIMEOUT: Duration = Duration::from_secs(4);
/// After an answer the download waits this many times as long as that took, since on a slow link the next key
/// would cancel it.
const PAUSE_FACTOR: f64 = 3.0;
const LONGEST_PAUSE_MS: f64 = 2000.0;

/// All that an answer depends on.
#[derive(Clone, PartialEq)]
struct Question {
    request: Request,
    ranks: Range<usize>,
    edition: String,
    is_local: bool,
    attempt: u32,
}

#[derive(Default)]
struct Memory {
    answer: Answer,
    failures: u32,
    retry: Timer,
}

#[derive(Clone, Copy)]
struct Engine {
    memory: InBrowser<RefCell<Memory>>,
    attempt: RwSignal<u32>,
    archive: LocalArchive,
    edition: Edition,
    settings: RwSignal<Settings>,
    activity: Activity,
}

/// The latest answer to `request`, starting with the server's `first`.
pub fn use_answer(
    request: Signal<Request>,
    ranks: Signal<Range<usize>>,
    first: Answer,
    archive: LocalArchive,
    edition: Edition,
) -> Signal<Answer> {
    let settings = use_settings();
    let memory =
        InBrowser::new(|| Rc::new(RefCell::new(Memory { answer: first.clone(), ..Memory::default() })));
    let engine =
        Engine { memory, attempt: RwSignal::new(0), archive, edition, settings, activity: use_activity() };
    let question = move || Question {
        request: request.get(),
        ranks: ranks.get(),
        edition: edition.name.get(),
        is_local: archive.is_current(),
        attempt: engine.attempt.get(),
    };
    let pace = Signal::derive(move || match settings.read().page.mode {
        Mode::Naive => Pace::Blocking,
        Mode::Debounce => Pace::Debounced(DEBOUNCE),
        Mode::Scheduled | Mode::Worker => Pace::Sliced(settings.read().search_slice),
    });
    let options = UseDeferredOptions::default().name("search").pace(pace).initial_value(first);
    use_deferred_with_options(question, move |question| engine.answer(question), options).value
}

impl Engine {
    async fn answer(self, question: Question) -> Answer {
        let Some(memory) = self.memory.get() else { return Answer::default() };
        let last = memory.borrow().answer.clone();
        let still_holds = last.request == question.request
            && last.edition == question.edition
            && last.source != Source::Partial;
        let answer = if Query::new(&question.request.text).is_blank() {
            Answer::blank(question.request)
        } else if still_holds && last.covers(&question.ranks) {
            last
        } else {
            let begun = Some(last).filter(|last| still_holds && last.first == question.ranks.start);
            let answer = self.find(&memory, question, begun).await;
            self.activity.report(Event::Searched(answer.source));
            answer
        };
        memory.borrow_mut().answer = answer.clone();
        answer
    }

    async fn find(self, memory: &RefCell<Memory>, question: Question, begun: Option<Answer>) -> Answer {
        let start = now();
        let (cost_ms, is_naive) =
            self.settings.with_untracked(|settings| (settings.synthetic_cost_ms, settings.is_naive()));
        let report_if_unscheduled = || {
            if is_naive {
                self.activity.report(Event::Unscheduled { name: "search", start });
            }
        };
        if question.is_local {
            let answer = self.search_archive(question, cost_ms).await;
            report_if_unscheduled();
            return answer;
        }
        spend(cost_ms.into()).await;
        report_if_unscheduled();
        let failures = memory.borrow().failures;
        let timeout = SERVER_TIMEOUT * (1 + failures.min(4));
        // While the server is failing a key does not wait for it. It is asked once typing pauses.
        let skips_server = failures > 0 && memory.borrow().answer.request != question.request;
        if !skips_server && let Some(answer) = self.ask_server(&question, begun.clone(), timeout).await {
            memory.borrow_mut().failures = 0;
            self.edition.hear_of(&answer.edition);
            return answer;
        }
        {
            let mut memory = memory.borrow_mut();
            memory.failures += u32::from(!skips_server);
            let wait = if skips_server { DEBOUNCE } else { fetch::backoff(memory.failures) };
            memory.retry.start("wait to retry", wait, move || *self.attempt.write() += 1);
        }
        // A list that could not grow keeps the rows that it has.
        let shown = Some(memory.borrow().answer.clone()).filter(|shown| shown.request == question.request);
        let local = self.search_archive(question, 0).await;
        let fullest = shown.filter(|shown| shown.total > local.total).unwrap_or(local);
        Answer { source: Source::Partial, ..fullest }
    }

    async fn search_archive(
        self,
        Question { request, ranks, edition, .. }: Question,
        synthetic_cost_ms: u32,
    ) -> Answer {
        self.archive.search(Lookup { request, ranks, edition, synthetic_cost_ms }).await
    }

    /// Asks only for the ranks that `begun` lacks.
    async fn ask_server(
        self,
        question: &Question,
        mut begun: Option<Answer>,
        timeout: Duration,
    ) -> Option<Answer> {
        let path = self.settings.read_untracked().url(SEARCH_PATH);
        let mut link = LinkInUse::new(self.archive);
        while !begun.as_ref().is_some_and(|begun| begun.covers(&question.ranks)) {
            let first = begun.as_ref().map_or(question.ranks.start, Answer::end);
            let [first_text, count] =
                [first, (question.ranks.end - first).min(MOST_RESULTS)].map(|n| n.to_string());
            let ranks = [("first", first_text.as_str()), ("count", count.as_str())];
            let url = parameters::url(&path, parameters::of(&question.request).into_iter().chain(ranks));
            let Some(more) = fetch::json::<Answer>(&url, timeout).await else {
                link.start = now();
                return None;
            };
            begun = match begun {
                None => Some(Answer { request: question.request.clone(), ..more }),
                Some(mut begun) if begun.edition == more.edition => {
                    begun.stories.extend(more.stories);
                    Some(begun)
                }
                // Ranks have moved, so it starts again.
                Some(_) => None,
            };
        }
        begun
    }
}

/// Keeps the archive's download off the link for as long as it lives, and a while longer.
struct LinkInUse {
    archive: LocalArchive,
    start: f64,
}

impl LinkInUse {
    fn new(archive: LocalArchive) -> Self {
        archive.pause();
        Self { archive, start: now() }
    }
}

impl Drop for LinkInUse {
    fn drop(&mut self) {
        let pause = (PAUSE_FACTOR * (now() - self.start)).min(LONGEST_PAUSE_MS);
        self.archive.resume_after(Duration::from_millis(pause as u64));
    }
}
