//! The counts over time. The bars are SVG that stretches; the labels are HTML, so they never do.

use leptos::prelude::*;
use leptos::svg;

use super::report::{Bar, Plot};
use crate::format::grouped;

/// A bar's slot and the plot's height, in the SVG's own units.
const SLOT: usize = 10;
const HEIGHT: u64 = 1000;

/// A set of bars: its class, its name, and the count that it shows.
type Layer = (&'static str, &'static str, fn(&Bar) -> u64);

const SEEN: &[Layer] = &[
    ("stats-impressions", "Impressions", |bar| bar.impressions),
    ("stats-viewable", "Viewable", |bar| bar.viewable),
];
const OPENED: &[Layer] =
    &[("stats-reads", "Reads", |bar| bar.reads), ("stats-clicks", "Clicks", |bar| bar.clicks)];

#[component]
pub fn OverTime(plot: Signal<Plot>) -> impl IntoView {
    let ticks = move || {
        let bars = &plot.read().bars;
        let last = bars.len().saturating_sub(1);
        let labels = [0, last / 2, last].into_iter().filter_map(|index| Some(bars.get(index)?.label.clone()));
        labels.map(|label| view! { <span>{label}</span> }).collect_view()
    };
    let note = move || {
        let Plot { period, time_zone, .. } = &*plot.read();
        format!("Each bar is {period}, in the time zone {time_zone}. The last is still running.")
    };
    let key = |(class, name, _): &Layer| view! { <li class=*class>{*name}</li> };
    view! {
        <section class="stats-time" data-live="plot">
            <header>
                <h2>"Over time"</h2>
                <ul class="stats-key">{SEEN.iter().chain(OPENED).map(key).collect_view()}</ul>
            </header>
            <Bars plot layers=SEEN class="stats-plot" />
            <Bars plot layers=OPENED class="stats-plot stats-plot-low" />
            <div class="stats-ticks" aria-hidden="true">{ticks}</div>
            <p class="stats-note">{note}</p>
        </section>
    }
    .into_any()
}

#[component]
fn Bars(plot: Signal<Plot>, layers: &'static [Layer], class: &'static str) -> impl IntoView {
    let highest = move |bar: &Bar| layers.iter().map(|(_, _, count)| count(bar)).max().unwrap_or(0);
    let peak = Memo::new(move |_| {
        plot.read().bars.iter().filter(|bar| highest(bar) > 0).max_by_key(|bar| highest(bar)).cloned()
    });
    let top = move || round_up(peak.read().as_ref().map_or(0, highest));
    let describe = move |bar: &Bar| {
        let figures: Vec<_> =
            layers.iter().map(|(_, name, count)| format!("{name} {}", grouped(count(bar)))).collect();
        format!("{}: {}", bar.label, figures.join(", "))
    };
    let summary = move || match &*peak.read() {
        Some(bar) => format!("{} over time. The peak was at {}", layers[0].1, describe(bar)),
        None => format!("{} over time. None yet", layers[0].1),
    };
    let bars = move || {
        let top = top();
        let slot = |(index, bar): (usize, &Bar)| {
            let rect = |(class, _, count): &Layer| {
                let height = (count(bar) * HEIGHT).div_ceil(top);
                view! { <rect class=*class x=index * SLOT + 1 y=HEIGHT - height width=SLOT - 2 height=height /> }
            };
            view! { <g>{svg::title().child(describe(bar))}{layers.iter().map(rect).collect_view()}</g> }
        };
        plot.read().bars.iter().enumerate().map(slot).collect_view()
    };
    let view_box = move || format!("0 0 {} {HEIGHT}", plot.read().bars.len() * SLOT);
    view! {
        <div class=class>
            <div class="stats-scale" aria-hidden="true">
                <span>{move || grouped(top())}</span>
                <span>{move || grouped(top() / 2)}</span>
            </div>
            <svg viewBox=view_box preserveAspectRatio="none" role="img" aria-label=summary>{bars}</svg>
        </div>
    }
    .into_any()
}

/// One story's impressions, scaled to their own peak.
pub fn trend(impressions: &[u64], peak_label: &str) -> Option<AnyView> {
    let peak = impressions.iter().copied().max().filter(|peak| *peak > 0)?;
    let steps: String =
        impressions.iter().map(|count| format!("V{}h1", 100 - (count * 100).div_ceil(peak))).collect();
    let plot = view! {
        <svg viewBox=format!("0 0 {} 100", impressions.len()) preserveAspectRatio="none" role="img">
            {svg::title().child(format!("Peak of {} at {peak_label}", grouped(peak)))}
            <path d=format!("M0 100{steps}V100z") />
        </svg>
    };
    Some(plot.into_any())
}

/// The least round number, with a whole half, that `peak` does not exceed.
fn round_up(peak: u64) -> u64 {
    let power = 10_u64.pow(peak.max(10).ilog10() - 1);
    let tops = [2, 4, 6, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100].map(|top| top * power);
    tops.into_iter().find(|top| *top >= peak).unwrap_or(peak)
}
