//! This run beside the last one in the other mode.

use idlewire_app::mode::Mode;
use idlewire_app::numbers::grouped;
use idlewire_app::settings;
use leptos::prelude::*;

use super::{duration, reading};
use crate::experiments;
use crate::inspector::live::scores;
use crate::inspector::score::Score;
use crate::timeline::LONG_TASK;

/// A figure in words, and whether a reader would feel it.
type Figure = fn(&Score) -> (String, bool);

const ROWS: [(&str, Figure); 4] = [
    ("Worst key delay", |score| score.worst_key_delay_ms.map_or(("no key yet".into(), false), wait)),
    ("Longest script task", |score| wait(score.longest_ms)),
    ("Observer time", |score| (duration(score.observer_ms), false)),
    ("Beacons", |score| (format!("{} for {} seen", grouped(score.beacons), grouped(score.seen)), false)),
];

fn wait(time: f64) -> (String, bool) {
    (duration(time), time > LONG_TASK)
}

pub fn scoreboard() -> AnyView {
    let columns = [Mode::Naive, Mode::Scheduled].map(|mode| {
        let is_running = mode == settings::get().mode;
        (mode, reading(move |notes| if is_running { Some(notes.score.clone()) } else { scores::last(mode) }))
    });
    let row = move |(name, figure): (&'static str, Figure)| {
        let cells = columns.map(|(_, score)| {
            let cell = Memo::new(move |_| score.read().as_ref().map_or(("–".into(), false), figure));
            view! { <td class:bad=move || cell.read().1>{move || cell.get().0}</td> }
        });
        view! { <tr><th scope="row">{name}</th>{cells}</tr> }
    };
    view! {
        <table class="inspector-scores" aria-label="Scoreboard">
            <thead>
                <tr><th scope="col"><h3>"Scoreboard"</h3></th>{columns.map(|(mode, score)| heading(mode, score))}</tr>
            </thead>
            <tbody>{ROWS.map(row)}</tbody>
        </table>
    }
    .into_any()
}

fn heading(mode: Mode, score: Memo<Option<Score>>) -> AnyView {
    let name = if mode == Mode::Naive { "Naive" } else { "Scheduled" };
    let action = match mode == settings::get().mode {
        true => view! { <span>"this run"</span> }.into_any(),
        false => {
            let address = reading(move |_| experiments::live::address_in(mode));
            view! { <a href=address aria-label=format!("Run it in {} mode", mode.name())>"run it"</a> }
                .into_any()
        }
    };
    let load = Memo::new(move |_| score.get().map_or("not run yet".into(), |score| score.load));
    view! { <th scope="col"><b>{name}</b> {action} <small title=load>{load}</small></th> }.into_any()
}
