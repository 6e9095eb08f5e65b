//! The slow search's keys, and the model's forecast for the same presses.

use idlewire_leptos::timeline::Key;

use crate::mode::Mode;
use crate::model::{predict_naive_typing, predict_typing};

const MOST_KEYS: usize = 30;
/// After a pause this long, typing is a fresh try.
const FRESH_AFTER_MS: f64 = 10_000.0;

/// The latest keys typed with one slice length.
#[derive(Clone, Debug, Default)]
pub struct Typing(Vec<Key>);

impl Typing {
    pub fn add(&mut self, key: Key) {
        match self.0.last() {
            // Pasting with the mouse changes the text without a new key.
            Some(last) if last.at == key.at => return,
            Some(last) if key.at - last.at > FRESH_AFTER_MS => self.0.clear(),
            _ if self.0.len() == MOST_KEYS => _ = self.0.remove(0),
            _ => {}
        }
        self.0.push(key);
    }

    pub fn keys(&self) -> &[Key] {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delays {
    pub mean: f64,
    pub worst: f64,
}

impl Delays {
    fn of(keys: &[Key]) -> Option<Self> {
        let delays = keys.iter().map(|key| key.delay);
        Some(Self { worst: delays.clone().reduce(f64::max)?, mean: delays.sum::<f64>() / keys.len() as f64 })
    }
}

/// The measured delays, then the model's. `None` without keys, and for the modes that it lacks.
pub fn compare(keys: &[Key], search_cost: f64, mode: Mode, slice: Option<f64>) -> Option<[Delays; 2]> {
    let presses: Vec<_> = keys.iter().map(|key| key.at).collect();
    let forecast = match mode {
        Mode::Scheduled => predict_typing(search_cost, slice, &presses),
        Mode::Naive => predict_naive_typing(search_cost, &presses),
        Mode::Debounce | Mode::Worker => return None,
    };
    Some([Delays::of(keys)?, Delays::of(&forecast.ok()?)?])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn typed(presses: impl IntoIterator<Item = f64>) -> Typing {
        let mut typing = Typing::default();
        presses.into_iter().for_each(|at| typing.add(Key::new(at, 7.0)));
        typing
    }

    #[test]
    fn the_model_is_given_the_presses_and_not_the_measured_delays() {
        let typing = typed([1000.0, 1103.0]);
        let [measured, unsliced] = compare(typing.keys(), 240.0, Mode::Scheduled, None).unwrap();
        let [_, sliced] = compare(typing.keys(), 240.0, Mode::Scheduled, Some(5.0)).unwrap();
        assert_eq!(measured, Delays { mean: 7.0, worst: 7.0 });
        assert!(unsliced.worst >= 137.0 && sliced.worst <= 5.0, "{unsliced:?} {sliced:?}");
        assert_eq!(compare(&[], 240.0, Mode::Scheduled, None), None);
    }

    #[test]
    fn in_naive_mode_each_key_waits_for_every_search_before_it() {
        let typing = typed([0.0, 10.0, 20.0, 30.0]);
        let worst = |mode| compare(typing.keys(), 240.0, mode, None).unwrap()[1].worst;
        assert!(worst(Mode::Naive) >= 3.0 * 240.0 - 30.0 && worst(Mode::Scheduled) < 240.0);
    }

    #[test]
    fn the_longest_try_stays_within_the_models_limits() {
        let typing = typed((0..1000).map(|n| f64::from(n) * FRESH_AFTER_MS));
        assert_eq!(typing.keys().len(), MOST_KEYS);
        assert!(compare(typing.keys(), 240.0, Mode::Scheduled, Some(5.0)).is_some());
    }

    #[test]
    fn a_key_counts_once_and_a_long_pause_starts_afresh() {
        assert_eq!(typed([0.0, 0.0, 50.0]).keys().len(), 2);
        assert_eq!(typed([0.0, 50.0, 60_000.0]).keys().len(), 1);
    }
}
