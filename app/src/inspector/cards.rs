//! How far each headline has come, for the labels on the cards.

use std::collections::HashMap;

/// Headlines seen after this many get no label.
const MOST_CARDS: usize = 10_000;

#[derive(Clone, Copy, Debug, Default)]
pub struct CardState {
    /// The server has stored its impression. Until then it is queued.
    pub is_sent: bool,
    pub is_viewable: bool,
    pub is_prefetched: bool,
}

#[derive(Debug, Default)]
pub struct Cards {
    states: HashMap<String, CardState>,
    /// The labels on the page may be out of date.
    pub are_stale: bool,
}

impl Cards {
    pub fn see(&mut self, id: &str) {
        if self.states.len() < MOST_CARDS {
            self.states.insert(id.to_owned(), CardState::default());
            self.are_stale = true;
        }
    }

    pub fn change(&mut self, id: &str, change: fn(&mut CardState)) {
        if let Some(state) = self.states.get_mut(id) {
            change(state);
            self.are_stale = true;
        }
    }

    pub fn label(&self, id: &str) -> Option<String> {
        let state = self.states.get(id)?;
        let words = [
            Some("seen"),
            Some(if state.is_sent { "sent" } else { "queued" }),
            state.is_viewable.then_some("viewable"),
            state.is_prefetched.then_some("prefetched"),
        ];
        Some(words.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    }
}
