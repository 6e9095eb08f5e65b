//! How far each headline has come, for the labels on the cards.

use std::collections::HashMap;

use idlewire_leptos::prefetch::Outcome;

/// Headlines seen after this many get no label.
const MOST_CARDS: usize = 10_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct CardState {
    /// The server has stored its impression. Until then it is queued.
    pub is_sent: bool,
    pub is_viewable: bool,
    pub prefetch: Option<Outcome>,
}

#[derive(Debug, Default)]
pub struct Cards {
    states: HashMap<String, CardState>,
    /// It changes whenever the labels on the page may be out of date.
    pub revision: usize,
}

impl Cards {
    /// In a new view of a restored page it is counted afresh, but stays prefetched.
    pub fn see(&mut self, id: &str) {
        if self.states.len() < MOST_CARDS {
            let state = self.states.entry(id.to_owned()).or_default();
            *state = CardState { prefetch: state.prefetch, ..CardState::default() };
            self.revision += 1;
        }
    }

    pub fn change(&mut self, id: &str, change: impl FnOnce(&mut CardState)) {
        if let Some(state) = self.states.get_mut(id) {
            change(state);
            self.revision += 1;
        }
    }

    pub fn prefetch(&self, id: &str) -> Option<Outcome> {
        self.states.get(id)?.prefetch
    }

    pub fn label(&self, id: &str) -> Option<String> {
        let state = self.states.get(id)?;
        let words = [
            Some("seen"),
            Some(if state.is_sent { "sent" } else { "queued" }),
            state.is_viewable.then_some("viewable"),
            state.prefetch.map(in_words),
        ];
        Some(words.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    }
}

pub fn in_words(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Fetched => "prefetched",
        Outcome::FromCache => "from cache",
        Outcome::Failed => "prefetch failed",
    }
}
