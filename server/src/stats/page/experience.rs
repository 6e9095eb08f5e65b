//! Scheduled and naive page views, side by side.

use idlewire_app::counting::wire::Group;
use idlewire_app::mode::Mode;
use leptos::prelude::*;

use super::text::{NONE, figure, number};
use crate::stats::rate::SMALL_SAMPLE;
use crate::stats::report::Report;
use crate::store::{COHORT_VIEWS, Cohort, Percentile};

pub fn section(report: &Report) -> AnyView {
    let share = if report.naive_share > 0.0 {
        format!("{}% of page views are served naive mode, by chance.", report.naive_share)
    } else {
        "No page views are served naive mode. To compare the two, start the server with --naive-share 10."
            .to_owned()
    };
    let groups = report.cohorts.chunk_by(|a, b| a.0 == b.0).filter(|cohorts| {
        cohorts.iter().any(|(group, _, cohort)| *group == Group::Assigned || cohort.views > 0)
    });
    let note = format!(
        "From each group’s latest views, up to {}; n is how many of them reported the figure. \
         † Fewer than {SMALL_SAMPLE}.",
        number(COHORT_VIEWS.into())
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
                {groups.map(group).collect_view()}
            </table>
            <p class="stats-note">{note}</p>
        </section>
    }
    .into_any()
}

fn group(cohorts: &[(Group, Mode, Cohort)]) -> AnyView {
    let group = cohorts[0].0;
    let name = match group {
        Group::Assigned => "Assigned by the server",
        Group::Picked => "Not compared: picked by hand, or inspected",
        Group::Synthetic => "Not compared: under synthetic load",
    };
    view! {
        <tbody data-group=group.name()>
            <tr><th scope="rowgroup" colspan="5">{name}</th></tr>
            {cohorts.iter().map(|(_, mode, cohort)| row(*mode, *cohort)).collect_view()}
        </tbody>
    }
    .into_any()
}

fn row(mode: Mode, cohort: Cohort) -> AnyView {
    view! {
        <tr data-mode=mode.name()>
            <th scope="row">{mode.name()}</th>
            <td>{number(cohort.views)}</td>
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
        {figure(number(p75.into()) + unit, samples < SMALL_SAMPLE)}
        <small>{format!(" n\u{a0}=\u{a0}{}", number(samples))}</small>
    }
    .into_any()
}
