//! What prefetching and scheduling achieve.

use leptos::prelude::*;

use super::report::{COHORT_VIEWS, Cohort, Percentile};
use super::text::{NONE, Total, figure, percent};
use super::{Column, Counts, SMALL_SAMPLE, Selection};
use crate::counting::wire::Group;
use crate::format::grouped;
use crate::mode::Mode;

#[component]
pub fn Prefetches(total: Signal<Counts>, selection: Selection) -> impl IntoView {
    let by_story = Selection { range: selection.range, sort: Column::Prefetches, ..Selection::default() }
        .url("/stats.csv");
    let used = Signal::derive(move || {
        let rate = total.get().prefetch_use();
        format!("{} of {} were shown, as the articles report", grouped(rate.part), grouped(rate.whole))
    });
    view! {
        <section data-live="prefetches">
            <header><h2>"Prefetching"</h2><a href=by_story download>"Prefetches by story"</a></header>
            <dl class="stats-totals">
                <Total name="Prefetches" note="articles fetched ahead of a click">{move || grouped(total.get().prefetches)}</Total>
                <Total name="Prefetches used" note=used>{move || percent(total.get().prefetch_use())}</Total>
            </dl>
        </section>
    }
    .into_any()
}

/// The modes' page views, side by side.
#[component]
pub fn Modes(naive_share: f64, cohorts: Signal<Vec<(Group, Mode, Cohort)>>) -> impl IntoView {
    let share = if naive_share > 0.0 {
        format!("{naive_share}% of page views are served naive mode, by chance.")
    } else {
        "No page views are served naive mode. To compare the two, start the server with --naive-share 10."
            .to_owned()
    };
    let groups = move || {
        let cohorts = cohorts.read();
        let groups = cohorts.chunk_by(|a, b| a.0 == b.0);
        let shown = groups.filter(|cohorts| {
            cohorts.iter().any(|(group, _, cohort)| *group == Group::Assigned || cohort.views > 0)
        });
        shown.map(group).collect_view()
    };
    let note = format!(
        "From each group’s latest views, up to {}; n is how many of them reported the figure. † Fewer than {SMALL_SAMPLE}.",
        grouped(COHORT_VIEWS)
    );
    view! {
        <section data-live="experience">
            <header><h2 id="experience-title">"Does scheduling help?"</h2></header>
            <p>{share} " The figures are 75th percentiles, and lower is better."</p>
            <table class="stats-cohorts" aria-labelledby="experience-title">
                <thead>
                    <tr>
                        <th scope="col">"Mode"</th>
                        <th scope="col">"Views"</th>
                        <th scope="col"><abbr title="Interaction to Next Paint">"INP"</abbr></th>
                        <th scope="col">"Long tasks"</th>
                        <th scope="col">"Index ready"</th>
                    </tr>
                </thead>
                {groups}
            </table>
            <p class="stats-note">{note}</p>
        </section>
    }
    .into_any()
}

fn group(cohorts: &[(Group, Mode, Cohort)]) -> AnyView {
    let group = cohorts[0].0;
    // The server assigns only two of the modes.
    let is_shown = |(_, mode, cohort): &&(Group, Mode, Cohort)| {
        matches!(mode, Mode::Scheduled | Mode::Naive) || cohort.views > 0
    };
    let name = match group {
        Group::Assigned => "Assigned by the server",
        Group::Picked => "Not compared: picked by hand, or inspected",
        Group::Synthetic => "Not compared: under synthetic load",
    };
    view! {
        <tbody data-group=group.name()>
            <tr><th scope="rowgroup" colspan="5">{name}</th></tr>
            {cohorts.iter().filter(is_shown).map(|(_, mode, cohort)| row(*mode, *cohort)).collect_view()}
        </tbody>
    }
    .into_any()
}

fn row(mode: Mode, cohort: Cohort) -> AnyView {
    view! {
        <tr data-mode=mode.name()>
            <th scope="row">{mode.name()}</th>
            <td>{grouped(cohort.views)}</td>
            <td>{percentile(cohort.inp_ms, "\u{a0}ms")}</td>
            <td>{percentile(cohort.long_tasks, "")}</td>
            <td>{percentile(cohort.index_ms, "\u{a0}ms")}</td>
        </tr>
    }
    .into_any()
}

fn percentile(percentile: Option<Percentile>, unit: &str) -> AnyView {
    let Some(Percentile { p75, samples }) = percentile else { return NONE.into_any() };
    view! {
        {figure(grouped(p75) + unit, samples < SMALL_SAMPLE)}
        <small>{format!(" n\u{a0}=\u{a0}{}", grouped(samples))}</small>
    }
    .into_any()
}
