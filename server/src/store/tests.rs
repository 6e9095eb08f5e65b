use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use idlewire_app::counting::wire::{Group, Vitals};
use idlewire_app::mode::Mode;
use idlewire_app::place::Surface;
use idlewire_app::stats::report::{COHORT_VIEWS, Cohort, Percentile};
use idlewire_app::stats::{Counts, Range};
use idlewire_leptos::delivery::RESEND_FOR;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::tables::{Outcome, RECEIPT_LIFE};
use super::tally::Tally;
use super::time::{DAY, HOUR, MINUTE, Periods};
use super::*;
use crate::testing::{Site, catalogue, story};

const NOON: Time = 20_000 * DAY + 12 * HOUR;

struct Fixture {
    tables: Tables,
    path: PathBuf,
    zone: TimeZone,
    _folder: TempDir,
}

impl Fixture {
    fn open() -> Self {
        Self::open_with("UTC", "")
    }

    /// Opens the store that `sql` makes.
    fn open_with(zone: &str, sql: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let (path, zone) = (Kind::Publisher.path_in(folder.path()), TimeZone::get(zone).unwrap());
        Connection::open(&path).unwrap().execute_batch(sql).unwrap();
        Self { tables: Tables::new(open_to_write(&path).unwrap(), zone.clone()), path, zone, _folder: folder }
    }

    fn commit(&mut self, batch: Batch, now: Time) -> anyhow::Result<Outcome> {
        Ok(self.tables.commit(&mut [Entry::Batch(batch, catalogue(&["a", "b", "c"]))], now)?[0])
    }

    fn at(&self, now: Time) -> Snapshot {
        Snapshot::open(&self.path, now, self.zone.clone()).unwrap()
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
            Batch { clicks: viewable.clone(), impressions, viewable, reads, ..batch(&view, seq, &[]) }
        });
    (prop::collection::vec(one, 1..4), prop_oneof![0..2 * MINUTE, 0..3 * HOUR], any::<bool>())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn every_range_agrees_with_a_plain_count(
        steps in prop::collection::vec(step(), 1..16),
        zone in "UTC|Asia/Kathmandu|America/Los_Angeles",
    ) {
        let mut store = Fixture::open_with(&zone, "");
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
            let times = Periods::of(range, now, &store.zone).times(now, &store.zone);
            let within: Vec<_> = stored.iter().filter(|(at, _)| times.contains(at)).collect();
            let mut expected = BTreeMap::<String, Counts>::new();
            for (_, batch) in &within {
                distinct(&batch.impressions).for_each(|id| expected.entry(id.clone()).or_default().impressions += 1);
                distinct(&batch.viewable).for_each(|id| expected.entry(id.clone()).or_default().viewable += 1);
                distinct(&batch.clicks).for_each(|id| expected.entry(id.clone()).or_default().clicks += 1);
                distinct(&batch.reads).for_each(|id| expected.entry(id.clone()).or_default().reads += 1);
            }
            expected.remove("d");
            let found = articles(&snapshot, range).into_iter().map(|article| (article.id, article.counts));
            prop_assert_eq!(found.collect::<BTreeMap<_, _>>(), expected);
            let figures = snapshot.figures(range).unwrap();
            prop_assert_eq!(figures.batches, within.len() as u64);
            let mut plotted = Counts::default();
            let series = snapshot.series(range).unwrap();
            series.values.iter().for_each(|counts| plotted += *counts);
            prop_assert_eq!(plotted, figures.total);

            let page = Vec::from_iter(figures.stories.into_iter().rev().take(2));
            let trends = snapshot.trends(series.periods, &Vec::from_iter(page.iter().map(|(key, _)| *key))).unwrap();
            for (article, trend) in snapshot.articles(&page).unwrap().iter().zip(trends) {
                let (mut expected, Periods { span, first, .. }) = (vec![0; series.values.len()], series.periods);
                for (at, batch) in &within {
                    let count = distinct(&batch.impressions).filter(|id| **id == article.id).count();
                    expected[((span.start(*at, &store.zone) - first) / span.seconds()) as usize] += count as u64;
                }
                prop_assert_eq!(trend.values, expected);
            }
        }
    }

    #[test]
    fn a_tally_unpacks_to_what_was_packed_and_a_cut_one_is_an_error(
        stories in prop::collection::btree_map(0..Key::MAX, any::<[u64; 8]>(), 1..20),
    ) {
        let counts = |[impressions, viewable, prefetches, reads, clicks, prefetches_used, early_impressions, early_prefetches]: [u64; 8]| {
            Counts { impressions, viewable, prefetches, reads, clicks, prefetches_used, early_impressions, early_prefetches }
        };
        let stories: Vec<_> = stories.into_iter().map(|(key, numbers)| (key, counts(numbers))).collect();
        let mut tally = Tally::default();
        stories.iter().for_each(|(key, counts)| *tally.entry(*key) = *counts);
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
fn a_store_of_the_first_schema_keeps_its_figures_and_receipts_and_has_no_click_through() {
    let mut store = Fixture::open_with("UTC", include_str!("version_1_dump.sql"));
    assert_eq!(store.commit(batch("k3v9x0q2", 0, &["a"]), NOON).unwrap(), Outcome::Repeat);
    let early = Counts { early_impressions: 301, early_prefetches: 3, ..Counts::default() };
    let counts = Counts { impressions: 301, viewable: 2, prefetches: 3, reads: 4, ..early };
    assert_eq!(
        articles(&store.at(NOON), Range::All),
        [Article { id: "a".into(), title: "Kept".into(), counts }]
    );
    assert_eq!(counts.click_through().fraction(), None);

    store.commit(Batch { clicks: vec!["a".into()], ..batch("view", 0, &["a"]) }, NOON).unwrap();
    store.commit(batch("view", 1, &["a"]), NOON).unwrap();
    store.tables.tidy(NOON + HOUR).unwrap();
    for range in [Range::Week, Range::All] {
        let total = store.at(NOON + HOUR).figures(range).unwrap().total;
        assert_eq!((total.impressions, total.click_through().fraction()), (303, Some(0.5)));
    }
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

#[test]
fn places_are_counted_for_the_site_and_for_each_story_on_the_front_page() {
    let mut store = Fixture::open();
    for (seq, id, seen, clicked) in [
        (0, "a", Surface::Front.place(0), Surface::Front.place(0)),
        (1, "b", Surface::Front.place(0), Surface::Search.place(usize::MAX - 1)),
        (2, "a", Surface::Front.place(1), Surface::Front.place(1)),
    ] {
        let [places, click_places] =
            [seen, clicked].map(|place| [(id.to_owned(), place)].into_iter().collect());
        store
            .commit(
                Batch { clicks: vec![id.into()], places, click_places, ..batch("view", seq, &[id]) },
                NOON,
            )
            .unwrap();
        // The last stays in the journal.
        store.tables.tidy(if seq < 2 { NOON + HOUR } else { NOON }).unwrap();
    }
    let snapshot = store.at(NOON);
    let surfaces =
        snapshot.surfaces().unwrap().into_iter().map(|(_, counts)| (counts.impressions, counts.clicks));
    assert_eq!(Vec::from_iter(surfaces), [(3, 2), (0, 0), (0, 1), (0, 0)]);
    let keys = ["a", "b"].map(|id| snapshot.key(id).unwrap().unwrap());
    let shares = snapshot.by_place(&keys, |site, story| {
        BTreeMap::from_iter(story.iter().map(|(place, own)| (*place, (own.clicks, site[place].impressions))))
    });
    assert_eq!(shares.unwrap(), [BTreeMap::from([(1, (1, 2)), (2, (1, 1))]), BTreeMap::from([(1, (0, 2))])]);
}

#[test]
fn merged_stories_add_up_their_figures_and_count_as_one() {
    let mut store = Fixture::open();
    store.commit(batch("view", 0, &["a", "b"]), NOON).unwrap();
    let aliases = Arc::new(
        [("a", "c"), ("b", "c")].map(|(old, new)| (old.to_owned(), new.to_owned())).into_iter().collect(),
    );
    let merged = Arc::new(Catalogue::new(vec![story("c", "Both")]).with_aliases(aliases));
    let mut entries = [Entry::Titles(merged.clone()), Entry::Batch(batch("view", 1, &["a", "c"]), merged)];
    store.tables.commit(&mut entries, NOON).unwrap();
    let (snapshot, counts) = (store.at(NOON), Counts { impressions: 3, ..Counts::default() });
    assert_eq!(articles(&snapshot, Range::Hour), [Article { id: "c".into(), title: "Both".into(), counts }]);
    assert_eq!(snapshot.counts(&[snapshot.key("c").unwrap().unwrap()]).unwrap(), [counts]);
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
    for refusal in [open_to_write(&store.path).err(), Snapshot::open(&store.path, NOON, TimeZone::UTC).err()]
    {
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
