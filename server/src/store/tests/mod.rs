mod clock;
mod migration;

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
