//! The counts over time. The bars are SVG that stretches; the labels are HTML, so they never do.

use leptos::prelude::*;

use super::text::{clock, counted, date, number};
use crate::store::{Counts, Series, Span, Time};

/// A bar's slot and the plot's height, in the SVG's own units.
const SLOT: usize = 10;
const HEIGHT: f64 = 1000.0;

/// A set of bars: its class, its name, and the count that it shows.
type Layer = (&'static str, &'static str, fn(&Counts) -> u64);

const SEEN: &[Layer] = &[
    ("stats-impressions", "Impressions", |counts| counts.impressions),
    ("stats-viewable", "Viewable", |counts| counts.viewable),
];
const READ: &[Layer] = &[("stats-reads", "Reads", |counts| counts.reads)];

pub fn section(series: &Series) -> AnyView {
    let period = match series.span {
        Span::Minute => "1 minute".to_owned(),
        Span::Hour => "1 hour".to_owned(),
        span => counted((series.step / span.seconds()) as u64, "day", "days"),
    };
    let last = series.periods.len().saturating_sub(1);
    let ticks = [0, last / 2, last].map(|index| view! { <span>{label(series, index)}</span> });
    let key = |(class, name, _): &Layer| view! { <li class=*class>{*name}</li> };
    view! {
        <section class="stats-time" data-live="plot">
            <header>
                <h2>"Over time"</h2>
                <ul class="stats-key">{SEEN.iter().chain(READ).map(key).collect_view()}</ul>
            </header>
            {plot(series, SEEN, "stats-plot")}
            {plot(series, READ, "stats-plot stats-plot-low")}
            <div class="stats-ticks" aria-hidden="true">{ticks.into_iter().collect_view()}</div>
            <p class="stats-note">{format!("Each bar is {period}, in UTC. The last is still running.")}</p>
        </section>
    }
    .into_any()
}

fn plot(series: &Series, layers: &'static [Layer], class: &'static str) -> AnyView {
    let highest = |counts: &Counts| layers.iter().map(|(_, _, count)| count(counts)).max().unwrap_or(0);
    let peak = series.periods.iter().enumerate().max_by_key(|(_, counts)| highest(counts));
    let top = round_up(peak.map_or(0, |(_, counts)| highest(counts)));
    let describe = |index: usize, counts: &Counts| {
        let figures: Vec<_> =
            layers.iter().map(|(_, name, count)| format!("{name} {}", number(count(counts)))).collect();
        format!("{}: {}", label(series, index), figures.join(", "))
    };
    let summary = match peak.filter(|(_, counts)| highest(counts) > 0) {
        Some((index, counts)) => {
            format!("{} over time. The peak was at {}", layers[0].1, describe(index, counts))
        }
        None => format!("{} over time. None yet", layers[0].1),
    };
    let bars = |(index, counts): (usize, &Counts)| {
        let bar = |(class, _, count): &Layer| {
            let height = (count(counts) as f64 / top as f64 * HEIGHT).ceil();
            view! { <rect class=*class x=index * SLOT + 1 y=HEIGHT - height width=SLOT - 2 height=height /> }
        };
        view! { <g><title>{describe(index, counts)}</title>{layers.iter().map(bar).collect_view()}</g> }
    };
    let view_box = format!("0 0 {} {HEIGHT}", series.periods.len() * SLOT);
    view! {
        <div class=class>
            <div class="stats-scale" aria-hidden="true">
                <span>{number(top)}</span>
                <span>{number(top / 2)}</span>
            </div>
            <svg viewBox=view_box preserveAspectRatio="none" role="img" aria-label=summary>
                {series.periods.iter().enumerate().map(bars).collect_view()}
            </svg>
        </div>
    }
    .into_any()
}

/// One story's impressions in the last periods of `series`, scaled to their own peak.
pub fn trend(series: &Series, impressions: &[u64], now: Time) -> Option<AnyView> {
    let (index, &peak) =
        impressions.iter().enumerate().max_by_key(|(_, count)| **count).filter(|(_, peak)| **peak > 0)?;
    let at = series.span.start(now) - (impressions.len() - 1 - index) as Time * series.span.seconds();
    let summary = format!(
        "Peak of {} at {}",
        number(peak),
        if series.span == Span::Day { date(at) } else { clock(at) }
    );
    let steps: String =
        impressions.iter().map(|count| format!("V{}h1", 100 - (count * 100).div_ceil(peak))).collect();
    let view_box = format!("0 0 {} 100", impressions.len());
    let plot = view! {
        <svg viewBox=view_box preserveAspectRatio="none" role="img">
            <title>{summary}</title>
            <path d=format!("M0 100{steps}V100z") />
        </svg>
    };
    Some(plot.into_any())
}

fn label(series: &Series, index: usize) -> String {
    let at = series.start + index as Time * series.step;
    if series.span == Span::Day { date(at) } else { clock(at) }
}

/// The least round number, with a whole half, that `peak` does not exceed.
fn round_up(peak: u64) -> u64 {
    let power = 10_u64.pow(peak.max(10).ilog10() - 1);
    let tops = [2, 4, 6, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100].map(|top| top * power);
    tops.into_iter().find(|top| *top >= peak).unwrap_or(peak)
}
