//! The runs side by side: a table, and their timelines on one axis.

use idlewire_leptos::timeline::{Kind, LONG_TASK, Scene, duration, use_canvas};
use leptos::prelude::*;

use super::Setup;
use super::run::Run;
use crate::activity::Source;
use crate::mode::Mode;

const LANES: [Kind; 8] = [
    Kind::Input,
    Kind::Render,
    Kind::Observer,
    Kind::UserVisible,
    Kind::Background,
    Kind::Idle,
    Kind::Worker,
    Kind::Network,
];
/// Shown before the first key, when the timelines are zoomed to the typing.
const LEAD_MS: f64 = 100.0;

/// A name, and its figure in words with whether a reader would feel it.
type Row = (&'static str, fn(&Run) -> (String, bool));

const ROWS: [Row; 9] = [
    ("Worst input delay, keys", |run| wait(run.worst_delay(false), LONG_TASK)),
    ("Worst input delay, taps", |run| wait(run.worst_delay(true), LONG_TASK)),
    ("Time to results", |run| wait(run.time_to_results(), 100.0)),
    ("Lists shown", |run| (format!("{} for {} keys", run.lists_shown(), run.typed().count()), false)),
    ("Work thrown away", |run| (duration(run.thrown_away_ms()), false)),
    ("Long tasks", |run| (run.long_tasks().to_string(), run.long_tasks() > 0)),
    ("Observer time", |run| (duration(run.observer_ms()), false)),
    ("Beacons", |run| (format!("{} for {} seen", run.beacons, run.seen), false)),
    ("Answered by", |run| (run.lists.last().map_or("–", |list| source_in_words(list.source)).into(), false)),
];

fn wait(time: Option<f64>, limit: f64) -> (String, bool) {
    time.map_or(("–".into(), false), |time| (duration(time), time > limit))
}

fn source_in_words(source: Source) -> &'static str {
    match source {
        Source::Server => "the server",
        Source::Index => "the index",
        Source::Scan | Source::Partial => "a scan",
    }
}

#[component]
pub fn Comparison(setup: Setup) -> impl IntoView {
    let runs = RwSignal::new(Vec::new());
    Effect::new(move || {
        runs.set(Mode::ALL.into_iter().filter_map(|mode| Some((mode, Run::kept(setup, mode)?))).collect())
    });
    move || {
        let runs = runs.get();
        let price = runs.iter().find_map(|(_, run): &(Mode, Run)| run.worker);
        (cfg!(feature = "hydrate") && !runs.is_empty()).then(|| {
            view! {
                <h2>"Results"</h2>
                <p class="compare-note">
                    {format!("Replayed input, on {}. ", setup.in_words())}
                    "Time to results runs from the last key until its list is ready to paint."
                </p>
                {table(&runs)}
                {price.map(|price| view! { <p data-worker="">"The worker's price: " {price.in_words()} "."</p> })}
                {timelines(runs)}
            }
            .into_any()
        })
    }
}

fn table(runs: &[(Mode, Run)]) -> AnyView {
    let row = |(name, figure): Row| {
        let cells = runs
            .iter()
            .map(|(_, run)| figure(run))
            .map(|(text, is_felt)| view! { <td class:bad=is_felt>{text}</td> });
        view! { <tr><th scope="row">{name}</th>{cells.collect_view()}</tr> }
    };
    let modes = runs.iter().map(|(mode, _)| view! { <th scope="col">{mode.label()}</th> }).collect_view();
    view! { <table aria-label="Results"><thead><tr><td></td>{modes}</tr></thead><tbody>{ROWS.map(row)}</tbody></table> }.into_any()
}

fn timelines(runs: Vec<(Mode, Run)>) -> AnyView {
    let to = runs.iter().map(|(_, run)| run.end).fold(0.0, f64::max);
    let typing = runs[0].1.typed().next().map_or(0.0, |key| key.at - LEAD_MS);
    let is_zoomed = RwSignal::new(false);
    let chart = |(mode, run): (Mode, Run)| {
        let element = NodeRef::new();
        let canvas = use_canvas(element);
        Effect::new(move || {
            let from = if is_zoomed.get() { typing } else { 0.0 };
            canvas.draw(Scene {
                lanes: &LANES,
                spans: &run.spans,
                keys: Some(&run.keys),
                from,
                to,
                playhead: None,
            });
        });
        let label = format!("Timeline of {} mode. The table above has its figures.", mode.name());
        view! { <h3>{mode.label()}</h3> <canvas node_ref=element class="timeline" role="img" aria-label=label></canvas> }
    };
    view! {
        <h2>"Timelines"</h2>
        <label class="compare-zoom">
            <input type="checkbox" on:change=move |event| is_zoomed.set(event_target_checked(&event)) />
            "Only the typing"
        </label>
        {runs.into_iter().map(chart).collect_view()}
    }
    .into_any()
}
