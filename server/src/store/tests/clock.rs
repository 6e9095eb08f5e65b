//! What time does to the store: pruning, long plots, time zones and a wrong clock.

use super::*;

#[test]
fn a_view_is_remembered_past_its_last_resend_and_then_forgotten() {
    let mut store = Fixture::open();
    let first = Batch { impressions: vec!["a".into()], ..report("view", 0, Group::Assigned, 40) };
    store.commit(first.clone(), NOON).unwrap();
    let late = NOON + RESEND_FOR.as_secs() as Time + HOUR;
    store.tables.tidy(late).unwrap();
    assert_eq!(store.commit(first, late).unwrap(), Outcome::Repeat);

    let expired = NOON + RECEIPT_LIFE + 1;
    store.tables.tidy(expired).unwrap();
    assert_eq!((store.count("receipts"), store.count("vitals WHERE view IS NOT NULL")), (0, 0));
    assert_eq!(store.at(expired).figures(Range::All).unwrap().total.impressions, 1);
    assert_eq!(store.at(expired).cohort(Range::All, Group::Assigned, Mode::Naive).unwrap().views, 1);
}

#[test]
fn all_time_is_plotted_whole_and_a_storys_trend_for_its_last_month() {
    let mut store = Fixture::open();
    let now = NOON + 99 * DAY;
    for (seq, at) in [(0, NOON), (1, now - 29 * DAY), (2, now)] {
        store.commit(batch("view", seq, &["a"]), at).unwrap();
        store.tables.tidy(at).unwrap();
    }
    let snapshot = store.at(now);
    let series = snapshot.series(Range::All).unwrap();
    assert_eq!((series.values.len(), series.values[0].impressions), (100, 1));
    let trends = snapshot.trends(series.periods, &[snapshot.key("a").unwrap().unwrap()]).unwrap();
    assert_eq!(trends[0].values, [&[1][..], &[0; 28], &[1]].concat());
}

#[test]
fn what_a_wrong_clock_stored_counts_in_all_time_only_and_is_still_known_as_a_repeat() {
    for wrong in [DAY, NOON + 365 * DAY] {
        let mut store = Fixture::open();
        let misdated = Batch { impressions: vec!["a".into()], ..report("wrong", 0, Group::Assigned, 40) };
        store.commit(misdated.clone(), wrong).unwrap();
        store.commit(batch("right", 0, &["b"]), NOON).unwrap();
        for tidy_at in [None, Some(NOON), Some(NOON + 2 * MINUTE)] {
            tidy_at.map(|at| store.tables.tidy(at).unwrap());
            let snapshot = store.at(NOON + 2 * MINUTE);
            for range in Range::ALL {
                let misdated = u64::from(range == Range::All);
                assert_eq!(snapshot.figures(range).unwrap().total.impressions, 1 + misdated);
                assert_eq!(snapshot.cohort(range, Group::Assigned, Mode::Naive).unwrap().views, misdated);
            }
            assert_eq!(snapshot.series(Range::All).unwrap().values.len(), 60);
        }
        assert_eq!(store.commit(misdated, NOON + HOUR).unwrap(), Outcome::Repeat);
    }
}

#[test]
fn batches_from_a_year_ahead_do_not_stop_the_pruning() {
    let mut store = Fixture::open();
    let entry = |view| Entry::Batch(report(&format!("{view}"), 0, Group::Assigned, 40), catalogue(&[]));
    store.tables.commit(&mut Vec::from_iter((0..3_000).map(entry)), NOON + 365 * DAY).unwrap();
    store.commit(batch("right", 0, &["a"]), NOON).unwrap();
    for now in [NOON, NOON + RECEIPT_LIFE + 1] {
        while store.tables.tidy(now).unwrap() {}
    }
    assert_eq!(
        ["receipts", "journal", "vitals WHERE view IS NOT NULL"].map(|rows| store.count(rows)),
        [0; 3]
    );
}

#[test]
fn a_plot_of_many_years_has_no_more_bars_than_one_year() {
    let mut store = Fixture::open();
    let now = NOON + 3_000 * DAY;
    store.commit(batch("view", 0, &["a"]), NOON).unwrap();
    store.commit(batch("view", 1, &["a"]), now).unwrap();
    let Series { step, values, .. } = store.at(now).series(Range::All).unwrap();
    assert_eq!((step, values.len(), values[0].impressions, values[333].impressions), (9 * DAY, 334, 1, 1));
}

#[test]
fn a_backlog_is_pruned_in_steps_down_to_the_reports_that_are_read() {
    let mut store = Fixture::open();
    let stories = catalogue(&[]);
    for (at, views, inp_ms) in [(NOON, 3_000, 999), (NOON + 1, COHORT_VIEWS, 40)] {
        let entry = |view| report(&format!("{at}-{view}"), 0, Group::Assigned, inp_ms);
        let mut group = Vec::from_iter((0..views).map(|view| Entry::Batch(entry(view), stories.clone())));
        store.tables.commit(&mut group, at).unwrap();
    }
    let later = NOON + RECEIPT_LIFE + 2;
    store.commit(report("recent", 0, Group::Picked, 40), later).unwrap();
    assert!(store.tables.tidy(later).unwrap());
    while store.tables.tidy(later).unwrap() {}
    assert_eq!((store.count("receipts"), store.count("vitals")), (1, i64::from(COHORT_VIEWS) + 1));
    let cohort = store.at(later).cohort(Range::All, Group::Assigned, Mode::Naive).unwrap();
    assert_eq!(cohort.inp_ms, Some(Percentile { p75: 40, samples: COHORT_VIEWS.into() }));
}

#[test]
fn days_follow_the_time_zone_through_summer_time_and_survive_a_change_of_zone() {
    let mut store = Fixture::open_with("Australia/Sydney", "");
    // 6 October 2024 began at 14:00 UTC the day before, and was 23 hours long.
    let midnight = NOON + DAY + 2 * HOUR;
    let now = midnight + 23 * HOUR;
    for (seq, at) in (0..).zip([midnight - 1, midnight, now - 1, now]) {
        store.commit(batch("view", seq, &["a"]), at).unwrap();
        store.tables.tidy(at + MINUTE).unwrap();
    }
    let week = |store: &Fixture| {
        Vec::from_iter(store.at(now).series(Range::Week).unwrap().values.iter().map(|day| day.impressions))
    };
    assert_eq!(week(&store), [0, 0, 0, 0, 1, 2, 1]);
    store.zone = TimeZone::UTC;
    assert_eq!(week(&store), [0, 0, 0, 0, 0, 1, 3]);
}
