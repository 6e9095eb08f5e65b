//! Reads everything that the page shows from one snapshot.

use chrono::DateTime;
use idlewire_app::format::counted;
use idlewire_app::stats::report::{Activity, Bar, Plot, Report, Row};
use idlewire_app::stats::{Counts, PAGE_STORIES, Selection};

use super::{Config, ranking};
use crate::feeds::SourceState;
use crate::store::{self, Article, Batch, Series, Snapshot, Span, Time};

pub fn read(snapshot: &Snapshot, mut selection: Selection, config: &Config) -> anyhow::Result<Report> {
    let mut figures = snapshot.figures(selection.range)?;
    let stories = figures.stories.len();
    selection.page = selection.page.min(stories.div_ceil(PAGE_STORIES)).max(1);
    let page =
        ranking::ranks(selection, &mut figures.stories, (selection.page - 1) * PAGE_STORIES, PAGE_STORIES);
    let series = snapshot.series(selection.range)?;
    let trends = snapshot.trends(series.periods, &Vec::from_iter(page.iter().map(|(key, _)| *key)))?;

    let catalogue = config.site.catalogue().load_full();
    let row = |(Article { id, title, counts }, trend): (Article, Series<u64>)| {
        let peak = (0..trend.values.len()).max_by_key(|index| trend.values[*index]).unwrap_or(0);
        let (is_published, peak) = (catalogue.get(&id).is_some(), label(&trend, peak, snapshot));
        Row { id, title, is_published, counts, trend: trend.values, peak }
    };
    let cohort = |(group, mode)| Ok((group, mode, snapshot.cohort(selection.range, group, mode)?));
    Ok(Report {
        selection,
        problems: config.problems(),
        batches: figures.batches,
        total: figures.total,
        plot: plot(&series, snapshot),
        stories,
        rows: snapshot.articles(page)?.into_iter().zip(trends).map(row).collect(),
        surfaces: snapshot.surfaces()?,
        sources: (config.sources)().into_iter().map(|state| source(state, snapshot)).collect(),
        naive_share: config.naive_share,
        cohorts: store::cohorts().map(cohort).collect::<anyhow::Result<_>>()?,
        latest_batches: config
            .store
            .latest_batches()
            .iter()
            .map(|(at, latest)| batch(latest, *at, snapshot))
            .collect(),
    })
}

pub(super) fn plot(series: &Series<Counts>, snapshot: &Snapshot) -> Plot {
    let bar = |(index, counts): (usize, &Counts)| {
        let Counts { impressions, viewable, clicks, reads, .. } = *counts;
        Bar { label: label(series, index, snapshot), impressions, viewable, clicks, reads }
    };
    Plot {
        period: match series.periods.span {
            Span::Minute => "1 minute".to_owned(),
            Span::Hour => "1 hour".to_owned(),
            Span::Day | Span::Ever => counted((series.step / Span::Day.seconds()) as u64, "day", "days"),
        },
        time_zone: snapshot.zone().iana_name().unwrap_or("of the server").to_owned(),
        bars: series.values.iter().enumerate().map(bar).collect(),
    }
}

fn label<T: Clone + Default>(series: &Series<T>, index: usize, snapshot: &Snapshot) -> String {
    let (start, periods) = (series.start_of(index), series.periods);
    match periods.span {
        Span::Day if written(periods.first, "%Y") != written(periods.last, "%Y") => {
            written(start, "%-d %b %Y")
        }
        Span::Day => written(start, "%-d %b"),
        _ => written(store::local(start, snapshot.zone()), "%H:%M"),
    }
}

fn written(at: Time, format: &str) -> String {
    DateTime::from_timestamp_secs(at).unwrap_or_default().format(format).to_string()
}

fn ago(at: Time, snapshot: &Snapshot) -> String {
    match (snapshot.now() - at).max(0) {
        seconds @ ..60 => format!("{seconds} s ago"),
        seconds @ ..3_600 => format!("{} min ago", seconds / 60),
        _ => written(store::local(at, snapshot.zone()), "%-d %b, %H:%M"),
    }
}

fn batch(batch: &Batch, at: Time, snapshot: &Snapshot) -> Activity {
    let lists = [
        (&batch.impressions, "impression", "impressions"),
        (&batch.viewable, "viewable", "viewable"),
        (&batch.clicks, "click", "clicks"),
        (&batch.reads, "read", "reads"),
    ];
    let held = lists.into_iter().filter(|(ids, ..)| !ids.is_empty());
    let mut contents: Vec<_> = held.map(|(ids, one, many)| counted(ids.len() as u64, one, many)).collect();
    contents.extend(batch.vitals.map(|_| "vitals".to_owned()));
    // The same words as in the log, so that the batch can be found there.
    let receipt = batch.receipt.iter().map(|receipt| format!("view={} seq={}", receipt.view, receipt.seq));
    let fields: Vec<_> =
        receipt.chain(batch.reason.map(|reason| format!("reason={}", reason.name()))).collect();
    Activity {
        name: if contents.is_empty() { "No known story".to_owned() } else { contents.join(", ") },
        when: ago(at, snapshot),
        detail: fields.join(" "),
    }
}

fn source(source: SourceState, snapshot: &Snapshot) -> Activity {
    let read = source
        .last_success
        .map_or("never read".to_owned(), |at| format!("read {}", ago(at.timestamp(), snapshot)));
    Activity {
        name: source.name,
        when: format!("{}, {read}", counted(source.stories as u64, "story", "stories")),
        detail: source.error.map(|error| format!("Failing: {error}")).unwrap_or_default(),
    }
}
