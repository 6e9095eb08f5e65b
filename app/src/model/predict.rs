//! The model's forecast for real typing.

use idlewire_scheduler::Priority;

use super::scenario::{Class, OnKey, Refusal, Scenario, Work};
use idlewire_leptos::timeline::Key;

/// The delay and latency of each key, in the order given, where every key aborts the filter and starts
/// another, as the search box does.
///
/// The filter costs `search_cost`, and yields after each `slice`, or never with `None`. `presses` may be on
/// any clock, such as `performance.now()`. Past the model's limits (200 keys within an hour) it is refused.
pub fn predict_typing(search_cost: f64, slice: Option<f64>, presses: &[f64]) -> Result<Vec<Key>, Refusal> {
    let filter = Work::new("filter", Class::Task(Priority::UserVisible), search_cost);
    let work = vec![Work { on_key: OnKey::Restart, ..filter }];
    // The search box's handler only notes the text.
    predict(Scenario { work, slice, handler: 0.0, ..Scenario::default() }, presses)
}

/// The same for naive mode, where each key's handler does the filtering itself.
pub fn predict_naive_typing(search_cost: f64, presses: &[f64]) -> Result<Vec<Key>, Refusal> {
    // A scenario needs a task, so it gets the briefest.
    let work = vec![Work::new("nothing", Class::Task(Priority::Background), 0.01)];
    predict(Scenario { work, handler: search_cost, ..Scenario::default() }, presses)
}

fn predict(scenario: Scenario, presses: &[f64]) -> Result<Vec<Key>, Refusal> {
    let first = presses.iter().copied().fold(f64::INFINITY, f64::min);
    let scenario = Scenario { keys: presses.iter().map(|at| at - first).collect(), ..scenario };
    Ok(scenario.run()?.keys.into_iter().zip(presses).map(|(key, &at)| Key { at, ..key }).collect())
}
