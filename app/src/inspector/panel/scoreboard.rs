//! This run beside the last one in each other mode, under the same load.

use idlewire_leptos::timeline::{LONG_TASK, duration};
use leptos::prelude::*;

use super::experiment::address_in;
use crate::activity::Source;
use crate::format::grouped;
use crate::inspector::Instruments;
use crate::inspector::score::{Click, Score};
use crate::mode::Mode;
use crate::settings::use_settings;

/// A name, and its figure in words with whether a reader would feel it.
type Row = (&'static str, fn(&Score) -> (String, bool));

const ROWS: [Row; 7] = [
    ("Observer time", |score| {
        let (all, slowest) = (score.scrolling.observer_ms, score.scrolling.slowest_callback_ms);
        (format!("{}, worst {}", duration(all), duration(slowest)), slowest > FRAME_MS)
    }),
    ("Beacons", |Score { scrolling, .. }| {
        (format!("{} for {} seen", grouped(scrolling.beacons), grouped(scrolling.seen)), false)
    }),
    ("Worst tap delay", |score| score.worst_tap_delay_ms.map_or(("no tap yet".into(), false), wait)),
    ("Worst key delay", |score| score.worst_key_delay_ms.map_or(("no key yet".into(), false), wait)),
    ("Longest script task", |score| wait(score.longest_ms)),
    ("Click to article", |score| (score.click.map_or("no click yet".into(), click_in_words), false)),
    ("Prefetches at once", |Score { scrolling, .. }| {
        let wait = scrolling.picture_wait_ms.map(|wait| format!(", a picture waited {}", duration(wait)));
        (grouped(scrolling.most_prefetches) + &wait.unwrap_or_default(), false)
    }),
];
const FRAME_MS: f64 = 16.0;

fn wait(time: f64) -> (String, bool) {
    (duration(time), time > LONG_TASK)
}

fn click_in_words(Click { ms, prefetch_ms }: Click) -> String {
    let saved =
        prefetch_ms.map_or("not prefetched".into(), |saved| format!("prefetch saved {}", duration(saved)));
    format!("{}, {saved}", duration(ms))
}

#[derive(Clone, Copy)]
struct Column {
    mode: Mode,
    score: Memo<Option<Score>>,
}

#[component]
pub fn Scoreboard() -> impl IntoView {
    let (instruments, running) = (expect_context::<Instruments>(), use_settings().read_untracked().page.mode);
    let load = instruments.text(|notes| notes.score.load.clone());
    let column = |mode| {
        let score = instruments.memo(move |notes| {
            let kept = Score::kept(mode, &notes.score.load);
            if mode == running { Some(notes.score.clone().over(kept)) } else { kept }
        });
        Column { mode, score }
    };
    let is_shown = |column: &Column| {
        matches!(column.mode, Mode::Naive | Mode::Scheduled) || column.score.read_untracked().is_some()
    };
    let columns: Vec<_> = Mode::ALL.into_iter().map(column).filter(is_shown).collect();
    let row = |(name, figure): Row| {
        let cell = |&Column { score, .. }: &Column| {
            let cell = Memo::new(move |_| score.read().as_ref().map_or(("–".into(), false), figure));
            view! { <td class:bad=move || cell.read().1 title=move || cell.get().0>{move || cell.get().0}</td> }
        };
        view! { <tr><th scope="row">{name}</th>{columns.iter().map(cell).collect_view()}</tr> }
    };
    let price = instruments.text(|notes| {
        notes
            .worker
            .map_or("The worker has not started.".into(), |price| format!("Worker: {}.", price.in_words()))
    });
    let headings = columns.iter().map(|column| heading(*column, running)).collect_view();
    view! {
        <table class="inspector-scores" aria-label="Scoreboard">
            <thead><tr><th scope="col"><h3>"Scoreboard"</h3> <small title=load>{load}</small></th>{headings}</tr></thead>
            <tbody>{ROWS.map(row)}</tbody>
        </table>
        <p class="inspector-answer" data-answered-by="">{instruments.text(move |notes| who_answered(notes.answered_by, running).into())}</p>
        {(running == Mode::Worker).then(|| view! { <p class="inspector-answer" data-worker="">{price}</p> })}
    }
    .into_any()
}

fn heading(Column { mode, score }: Column, running: Mode) -> AnyView {
    let instruments: Instruments = expect_context();
    let action = (mode != running).then(|| {
        view! { <a href=address_in(mode) aria-label=format!("Run it in {} mode", mode.name())>"run it"</a> }
    });
    let status = instruments.text(move |notes| {
        let Some(score) = score.get() else { return "not run yet".into() };
        let visit = match (mode == running, score == notes.score) {
            (true, true) => "this run",
            (true, false) => "this run and the last",
            (false, _) => "last run",
        };
        score.slices.map_or(visit.into(), |slices| format!("{slices} · {visit}"))
    });
    view! { <th scope="col"><b>{mode.label()}</b> {action} <small>{status}</small></th> }.into_any()
}

fn who_answered(source: Option<Source>, mode: Mode) -> &'static str {
    match source {
        None => "No search yet.",
        Some(Source::Server) => "The server answered the last search.",
        Some(Source::Index) if mode == Mode::Worker => "The worker's index answered the last search.",
        Some(Source::Index) => "The browser's index answered the last search.",
        Some(Source::Scan) => "A scan of the archive answered the last search.",
        Some(Source::Partial) => "Part of the archive answered: the server failed.",
    }
}
