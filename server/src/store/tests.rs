use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use idlewire_app::impressions::wire::{Group, RESEND_HOURS, Vitals};
use idlewire_app::mode::Mode;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tempfile::TempDir;

use super::ledger::{Outcome, RECEIPT_LIFE};
use super::tally::Tally;
use super::time::{DAY, HOUR, MINUTE};
use super::*;
use crate::testing::{Site, catalogue, story};

const NOON: Time = 20_000 * DAY + 12 * HOUR;

struct Books {
    ledger: Ledger,
    path: PathBuf,
    _folder: TempDir,
}

impl Books {
    fn open() -> Self {
        let folder = TempDir::new().unwrap();
        let path = Kind::Publisher.path_in(folder.path());
        Self { ledger: Ledger::new(open_to_write(&path).unwrap()), path, _folder: folder }
    }

    fn commit(&mut self, batch: Batch, now: Time) -> anyhow::Result<Outcome> {
        Ok(self.ledger.commit(&mut [Entry::Batch(batch, catalogue(&["a", "b", "c"]))], now)?[0])
    }

    fn at(&self, now: Time) -> Snapshot {
        Snapshot::open(&self.path, now).unwrap()
    }

    fn count(&self, rows: &str) -> i64 {
        self.ledger.db.query_one(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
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
        let mut books = Books::open();
        let (mut now, mut seen, mut stored) = (NOON, HashSet::new(), Vec::new());
        for (group, wait, tidy) in steps {
            for batch in &group {
                if seen.insert(batch.receipt.clone().map(|receipt| (receipt.view, receipt.seq))) {
                    stored.push((now, batch.clone()));
                }
            }
            let entry = |batch| Entry::Batch(batch, catalogue(&["a", "b", "c"]));
            books.ledger.commit(&mut group.into_iter().map(entry).collect::<Vec<_>>(), now).unwrap();
            now += wait;
            if tidy {
                books.ledger.tidy(now).unwrap();
            }
        }
        let snapshot = books.at(now);
        for range in Range::ALL {
            let within: Vec<_> = stored.iter().filter(|(at, _)| *at >= range.periods(now).1).collect();
            let mut expected = BTreeMap::<String, Counts>::new();
            for (_, batch) in &within {
                batch.impressions.iter().for_each(|id| expected.entry(id.clone()).or_default().impressions += 1);
                batch.viewable.iter().for_each(|id| expected.entry(id.clone()).or_default().viewable += 1);
                batch.reads.iter().for_each(|id| expected.entry(id.clone()).or_default().reads += 1);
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
                    let count = batch.impressions.iter().filter(|id| **id == article.id).count();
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
    let mut books = Books::open();
    let first = Batch { impressions: vec!["a".into()], ..report("view", 0, Group::Assigned, 40) };
    books.commit(first.clone(), NOON).unwrap();
    let late = NOON + Time::from(RESEND_HOURS + 1) * HOUR;
    books.ledger.tidy(late).unwrap();
    assert_eq!(books.commit(first, late).unwrap(), Outcome::Repeat);

    let expired = NOON + RECEIPT_LIFE + 1;
    books.ledger.tidy(expired).unwrap();
    assert_eq!((books.count("receipts"), books.count("vitals WHERE view IS NOT NULL")), (0, 0));
    assert_eq!(books.at(expired).figures(Range::All).unwrap().total.impressions, 1);
    assert_eq!(books.at(expired).cohort(Range::All, Group::Assigned, Mode::Naive).unwrap().views, 1);
}

#[test]
fn all_time_is_plotted_whole_and_a_storys_trend_for_its_last_month() {
    let mut books = Books::open();
    let now = NOON + 99 * DAY;
    for (seq, at) in [(0, NOON), (1, now - 29 * DAY), (2, now)] {
        books.commit(batch("view", seq, &["a"]), at).unwrap();
        books.ledger.tidy(at).unwrap();
    }
    let snapshot = books.at(now);
    let series = snapshot.series(Range::All).unwrap();
    assert_eq!((series.periods.len(), series.periods[0].impressions), (100, 1));
    let trends = snapshot.trends(&series, &snapshot.figures(Range::All).unwrap().stories).unwrap();
    assert_eq!(trends, [[&[1][..], &[0; 28], &[1]].concat()]);
}

#[test]
fn a_backlog_is_pruned_in_steps_down_to_the_reports_that_are_read() {
    let mut books = Books::open();
    let stories = catalogue(&[]);
    for (at, views, inp_ms) in [(NOON, 3_000, 999), (NOON + 1, COHORT_VIEWS, 40)] {
        let entry = |view| report(&format!("{at}-{view}"), 0, Group::Assigned, inp_ms);
        let mut group = Vec::from_iter((0..views).map(|view| Entry::Batch(entry(view), stories.clone())));
        books.ledger.commit(&mut group, at).unwrap();
    }
    let later = NOON + RECEIPT_LIFE + 2;
    books.commit(report("recent", 0, Group::Picked, 40), later).unwrap();
    assert!(books.ledger.tidy(later).unwrap());
    while books.ledger.tidy(later).unwrap() {}
    assert_eq!((books.count("receipts"), books.count("vitals")), (1, i64::from(COHORT_VIEWS) + 1));
    let cohort = books.at(later).cohort(Range::All, Group::Assigned, Mode::Naive).unwrap();
    assert_eq!(cohort.inp_ms, Some(Percentile { p75: 40, samples: COHORT_VIEWS.into() }));
}

#[test]
fn a_views_last_report_stands_in_whatever_order_they_come() {
    let mut books = Books::open();
    for (view, seq, group, inp_ms) in [
        ("one", 2, Group::Assigned, 10),
        ("one", 1, Group::Assigned, 999),
        ("two", 0, Group::Assigned, 20),
        ("three", 0, Group::Assigned, 30),
        ("four", 0, Group::Assigned, 40),
        ("five", 0, Group::Assigned, 999),
        ("five", 1, Group::Synthetic, 500),
    ] {
        books.commit(report(view, seq, group, inp_ms), NOON).unwrap();
    }
    let cohort = |group| books.at(NOON).cohort(Range::Hour, group, Mode::Naive).unwrap();
    assert_eq!(cohort(Group::Assigned).inp_ms, Some(Percentile { p75: 30, samples: 4 }));
    assert_eq!(cohort(Group::Assigned).index_ms, None);
    assert_eq!(cohort(Group::Synthetic).inp_ms, Some(Percentile { p75: 500, samples: 1 }));
}

#[test]
fn a_full_disk_stores_nothing_of_a_group_and_the_retry_counts_once() {
    let mut books = Books::open();
    let stories = Arc::new(Catalogue::new(vec![story("a", "Short"), story("b", &"Long ".repeat(5_000))]));
    let group = || {
        [("one", "a"), ("two", "b")].map(|(view, id)| Entry::Batch(batch(view, 0, &[id]), stories.clone()))
    };
    books.ledger.db.pragma_update(None, "max_page_count", 1).unwrap();
    let error = books.ledger.commit(&mut group(), NOON).unwrap_err();
    assert!(error.to_string().contains("full"), "{error}");

    books.ledger.db.pragma_update(None, "max_page_count", 1_000).unwrap();
    assert_eq!(books.ledger.commit(&mut group(), NOON).unwrap(), [Outcome::Stored; 2]);
    let found = articles(&books.at(NOON), Range::All);
    assert_eq!(
        Vec::from_iter(found.iter().map(|one| (&*one.id, one.counts.impressions))),
        [("a", 1), ("b", 1)]
    );
}

#[test]
fn a_title_follows_an_edit_and_outlasts_the_story() {
    let mut books = Books::open();
    books.commit(batch("view", 0, &["a", "b"]), NOON).unwrap();
    let edition = Catalogue::new(vec![story("a", "Corrected"), story("c", "Never seen")]);
    books.ledger.commit(&mut [Entry::Titles(Arc::new(edition))], NOON).unwrap();
    let titles = articles(&books.at(NOON), Range::All).into_iter().map(|article| article.title);
    assert_eq!(Vec::from_iter(titles), ["Corrected", "Story b"]);
}

#[test]
fn a_store_of_the_first_schema_opens_with_its_figures_and_receipts() {
    let folder = TempDir::new().unwrap();
    let path = Kind::Publisher.path_in(folder.path());
    Connection::open(&path).unwrap().execute_batch(include_str!("version_1_dump.sql")).unwrap();
    let mut books = Books { ledger: Ledger::new(open_to_write(&path).unwrap()), path, _folder: folder };
    assert_eq!(books.commit(batch("k3v9x0q2", 0, &["a"]), NOON).unwrap(), Outcome::Repeat);
    let counts = Counts { impressions: 301, viewable: 2, prefetches: 3, reads: 4 };
    assert_eq!(
        articles(&books.at(NOON), Range::All),
        [Article { id: "a".into(), title: "Kept".into(), counts }]
    );
}

#[test]
fn a_store_is_migrated_whole_or_not_at_all_and_a_newer_one_is_refused() {
    let mut books = Books::open();
    books.commit(batch("view", 0, &["a"]), NOON).unwrap();
    let with = |migration| database::open(&books.path, &[MIGRATIONS, &[migration]].concat(), PAGE_BYTES);
    assert!(with("DELETE FROM stories; SELECT nonsense").is_err());
    assert_eq!(articles(&books.at(NOON), Range::All).len(), 1);

    with("ALTER TABLE stories ADD COLUMN section TEXT").unwrap();
    assert_eq!(books.count("stories WHERE section IS NULL"), 1);
    for refusal in [open_to_write(&books.path).err(), Snapshot::open(&books.path, NOON).err()] {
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
