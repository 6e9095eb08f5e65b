use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use idlewire_app::counting::wire::{Group, Vitals};
use idlewire_app::mode::Mode;
use idlewire_leptos::delivery::RESEND_FOR;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::tables::{Outcome, RECEIPT_LIFE};
use super::tally::Tally;
use super::time::{DAY, HOUR, MINUTE};
use super::*;
use crate::testing::{Site, catalogue, story};

const NOON: Time = 20_000 * DAY + 12 * HOUR;

struct Fixture {
    tables: Tables,
    path: PathBuf,
    _folder: TempDir,
}

impl Fixture {
    fn open() -> Self {
        let folder = TempDir::new().unwrap();
        let path = Kind::Publisher.path_in(folder.path());
        Self { tables: Tables::new(open_to_write(&path).unwrap()), path, _folder: folder }
    }

    fn commit(&mut self, batch: Batch, now: Time) -> anyhow::Result<Outcome> {
        Ok(self.tables.commit(&mut [Entry::Batch(batch, catalogue(&["a", "b", "c"]))], now)?[0])
    }

    fn at(&self, now: Time) -> Snapshot {
        Snapshot::open(&self.path, now).unwrap()
    }

    fn count(&self, rows: &str) -> i64 {
        self.tables.db.query_one(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
    }
}

fn batch(view: &str, seq: u64, ids: &[&str]) -> Batch {
    let impressions = ids.iter().map(|id| (*id).to_owned()).collect();
    Batch { receipt: Some(Receipt { view: view.to_owned(), seq }), impressions, ..Batch::default() }
}

fn report(view: &str, seq: u64, group: Group, inp_ms: u32) -> Batch {
    let vitals = Vitals { mode: Mode::Naive, group, inp_ms: Some(inp_ms), long_tasks: None, index_ms: None };
    Batch { vitals: Some(vitals), ..batch(view, seq, &[]) }
}

fn articles(snapshot: &Snapshot, range: Range) -> Vec<Article> {
    snapshot.articles(&snapshot.figures(range).unwrap().stories).unwrap()
}

fn distinct(ids: &[String]) -> impl Iterator<Item = &String> {
    HashSet::<_>::from_iter(ids).into_iter()
}

/// Batches from so few views that many are repeats, then a wait, and perhaps a tidying.
fn step() -> impl Strategy<Value = (Vec<Batch>, Time, bool)> {
    let ids = || prop::collection::vec("[a-d]", 0..4);
    let one =
        ("[xyz]", 0..6_u64, ids(), ids(), ids()).prop_map(|(view, seq, impressions, viewable, reads)| {
            Batch { impressions, viewable, reads, ..batch(&view, seq, &[]) }
        });
    (prop::collection::vec(one, 1..4), prop_oneof![0..2 * MINUTE, 0..3 * HOUR], any::<bool>())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_range_agrees_with_a_plain_count(steps in prop::collection::vec(step(), 1..16)) {
        let mut store = Fixture::open();
        let (mut now, mut seen, mut stored) = (NOON, HashSet::new(), Vec::new());
        for (group, wait, tidy) in steps {
            for batch in &group {
                if seen.insert(batch.receipt.clone().map(|receipt| (receipt.view, receipt.seq))) {
                    stored.push((now, batch.clone()));
                }
            }
            let entry = |batch| Entry::Batch(batch, catalogue(&["a", "b", "c"]));
            store.tables.commit(&mut group.into_iter().map(entry).collect::<Vec<_>>(), now).unwrap();
            now += wait;
            if tidy {
                store.tables.tidy(now).unwrap();
            }
        }
        let snapshot = store.at(now);
        for range in Range::ALL {
            let within: Vec<_> = stored.iter().filter(|(at, _)| *at >= range.periods(now).1).collect();
            let mut expected = BTreeMap::<String, Counts>::new();
            for (_, batch) in &within {
                distinct(&batch.impressions).for_each(|id| expected.entry(id.clone()).or_default().impressions += 1);
                distinct(&batch.viewable).for_each(|id| expected.entry(id.clone()).or_default().viewable += 1);
                distinct(&batch.reads).for_each(|id| expected.entry(id.clone()).or_default().reads += 1);
            }
            expected.remove("d");
            let found = articles(&snapshot, range).into_iter().map(|article| (article.id, article.counts));
            prop_assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);
            let figures = snapshot.figures(range).unwrap();
            prop_assert_eq!(figures.batches, within.len() as u64);
            let mut plotted = Counts::default();
            let series = snapshot.series(range).unwrap();
            series.periods.iter().for_each(|counts| plotted += *counts);
            prop_assert_eq!(plotted, figures.total);

            let page = Vec::from_iter(figures.stories.into_iter().rev().take(2));
            for (article, trend) in snapshot.articles(&page).unwrap().iter().zip(snapshot.trends(&series, &page).unwrap()) {
                let mut expected = vec![0; series.periods.len()];
                for (at, batch) in &within {
                    let count = distinct(&batch.impressions).filter(|id| **id == article.id).count();
                    expected[((at - series.start) / series.span.seconds()) as usize] += count as u64;
                }
                prop_assert_eq!(trend, expected);
            }
        }
    }

    #[test]
    fn a_tally_unpacks_to_what_was_packed_and_a_cut_one_is_an_error(
        stories in prop::collection::btree_map(any::<Key>(), any::<[u64; 4]>(), 1..20),
    ) {
        let counts = |[impressions, viewable, prefetches, reads]: [u64; 4]| Counts { impressions, viewable, prefetches, reads };
        let stories: Vec<_> = stories.into_iter().map(|(key, numbers)| (key, counts(numbers))).collect();
        let mut tally = Tally::default();
        stories.iter().for_each(|(key, counts)| *tally.story(*key) = *counts);
        let (packed, mut unpacked) = (tally.pack(), Vec::new());
        tally::unpack(&packed, |key, counts| unpacked.push((key, counts))).unwrap();
        prop_assert_eq!(unpacked, stories);
        prop_assert!(tally::unpack(&packed[..packed.len() - 1], |_, _| ()).is_err());
    }
}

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
    assert_eq!((series.periods.len(), series.periods[0].impressions), (100, 1));
    let trends = snapshot.trends(&series, &snapshot.figures(Range::All).unwrap().stories).unwrap();
    assert_eq!(trends, [[&[1][..], &[0; 28], &[1]].concat()]);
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
            assert_eq!(snapshot.series(Range::All).unwrap().periods.len(), 60);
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
    let Series { step, periods, .. } = store.at(now).series(Range::All).unwrap();
    assert_eq!((step, periods.len(), periods[0].impressions, periods[333].impressions), (9 * DAY, 334, 1, 1));
}

#[test]
fn an_impossible_figure_is_left_out() {
    let mut store = Fixture::open();
    let (mode, group, most) = (Mode::Naive, Group::Assigned, Some(u32::MAX));
    let vitals = Some(Vitals { mode, group, inp_ms: most, long_tasks: most, index_ms: most });
    store.commit(Batch { vitals, ..Batch::default() }, NOON).unwrap();
    store.commit(report("view", 0, group, 40), NOON).unwrap();
    let Cohort { inp_ms, long_tasks, index_ms, .. } = store.at(NOON).cohort(Range::All, group, mode).unwrap();
    assert_eq!([inp_ms, long_tasks, index_ms], [Some(Percentile { p75: 40, samples: 1 }), None, None]);
}

#[test]
fn every_commit_waits_for_the_disk() {
    const FULL: i64 = 2;
    assert_eq!(Fixture::open().tables.db.pragma_query_value(None, "synchronous", |row| row.get(0)), Ok(FULL));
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
fn a_views_last_report_stands_in_whatever_order_they_come() {
    let mut store = Fixture::open();
    for (view, seq, group, inp_ms) in [
        ("one", 2, Group::Assigned, 10),
        ("one", 1, Group::Assigned, 999),
        ("two", 0, Group::Assigned, 20),
        ("three", 0, Group::Assigned, 30),
        ("four", 0, Group::Assigned, 40),
        ("five", 0, Group::Assigned, 999),
        ("five", 1, Group::Synthetic, 500),
    ] {
        store.commit(report(view, seq, group, inp_ms), NOON).unwrap();
    }
    let cohort = |group| store.at(NOON).cohort(Range::Hour, group, Mode::Naive).unwrap();
    assert_eq!(cohort(Group::Assigned).inp_ms, Some(Percentile { p75: 30, samples: 4 }));
    assert_eq!(cohort(Group::Assigned).index_ms, None);
    assert_eq!(cohort(Group::Synthetic).inp_ms, Some(Percentile { p75: 500, samples: 1 }));
}

#[test]
fn a_full_disk_stores_nothing_of_a_group_and_the_retry_counts_once() {
    let mut store = Fixture::open();
    let stories = Arc::new(Catalogue::new(vec![story("a", "Short"), story("b", &"Long ".repeat(5_000))]));
    let group = || {
        [("one", "a"), ("two", "b")].map(|(view, id)| Entry::Batch(batch(view, 0, &[id]), stories.clone()))
    };
    store.tables.db.pragma_update(None, "max_page_count", 1).unwrap();
    let error = store.tables.commit(&mut group(), NOON).unwrap_err();
    assert!(error.to_string().contains("full"), "{error}");

    store.tables.db.pragma_update(None, "max_page_count", 1_000).unwrap();
    assert_eq!(store.tables.commit(&mut group(), NOON).unwrap(), [Outcome::Stored; 2]);
    let found = articles(&store.at(NOON), Range::All);
    assert_eq!(
        Vec::from_iter(found.iter().map(|one| (&*one.id, one.counts.impressions))),
        [("a", 1), ("b", 1)]
    );
}

#[test]
fn a_title_follows_an_edit_and_outlasts_the_story() {
    let mut store = Fixture::open();
    store.commit(batch("view", 0, &["a", "b"]), NOON).unwrap();
    let edition = Catalogue::new(vec![story("a", "Corrected"), story("c", "Never seen")]);
    store.tables.commit(&mut [Entry::Titles(Arc::new(edition))], NOON).unwrap();
    let titles = articles(&store.at(NOON), Range::All).into_iter().map(|article| article.title);
    assert_eq!(Vec::from_iter(titles), ["Corrected", "Story b"]);
}

#[test]
fn a_store_of_the_first_schema_opens_with_its_figures_and_receipts() {
    let folder = TempDir::new().unwrap();
    let path = Kind::Publisher.path_in(folder.path());
    Connection::open(&path).unwrap().execute_batch(include_str!("version_1_dump.sql")).unwrap();
    let mut store = Fixture { tables: Tables::new(open_to_write(&path).unwrap()), path, _folder: folder };
    assert_eq!(store.commit(batch("k3v9x0q2", 0, &["a"]), NOON).unwrap(), Outcome::Repeat);
    let counts = Counts { impressions: 301, viewable: 2, prefetches: 3, reads: 4 };
    assert_eq!(
        articles(&store.at(NOON), Range::All),
        [Article { id: "a".into(), title: "Kept".into(), counts }]
    );
}

#[test]
fn a_store_is_migrated_whole_or_not_at_all_and_a_newer_one_is_refused() {
    let mut store = Fixture::open();
    store.commit(batch("view", 0, &["a"]), NOON).unwrap();
    let with = |migration| database::open(&store.path, &[MIGRATIONS, &[migration]].concat(), PAGE_BYTES);
    assert!(with("DELETE FROM stories; SELECT nonsense").is_err());
    assert_eq!(articles(&store.at(NOON), Range::All).len(), 1);

    with("ALTER TABLE stories ADD COLUMN section TEXT").unwrap();
    assert_eq!(store.count("stories WHERE section IS NULL"), 1);
    for refusal in [open_to_write(&store.path).err(), Snapshot::open(&store.path, NOON).err()] {
        assert!(format!("{:#}", refusal.unwrap()).contains("newer version"));
    }
}

#[tokio::test]
async fn a_full_queue_is_refused_at_once_and_closing_drains_it() {
    let site = Site::open();
    let other = Connection::open(&site.store.0.path).unwrap();
    other.execute_batch("BEGIN IMMEDIATE").unwrap();
    let mut waiting = Vec::new();
    let refusal = loop {
        match site.store.queue(Entry::Prefetch(story("a", "A"))) {
            Ok(stored) => waiting.push(stored),
            Err(refusal) => break refusal,
        }
    };
    assert_eq!(refusal, Unavailable::QueueFull);
    drop(other);
    site.store.close().await;
    let stored = waiting.iter_mut().filter_map(|stored| stored.try_recv().ok()).count();
    assert!(stored >= QUEUE);
    assert_eq!(site.totals().await.1.prefetches, stored as u64);
    assert_eq!(site.store.record_batch(Batch::default(), catalogue(&[])).await, Err(Unavailable::Closed));
}

#[test]
fn a_folder_is_locked_until_it_is_dropped() {
    let temporary = TempDir::new().unwrap();
    let path = temporary.path().join("new/data");
    let first = DataFolder::lock(&path).unwrap();
    assert!(DataFolder::lock(&path).unwrap_err().to_string().contains("another Idlewire server"));
    drop(first);
    DataFolder::lock(&path).unwrap();
    assert!(
        DataFolder::lock(path.join("lock/under-a-file")).unwrap_err().to_string().contains("cannot write")
    );
}
