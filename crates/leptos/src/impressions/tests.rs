use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::batcher::{Batcher, MAX_RECORDS, Timing};
use super::sightings::{Overlap, Sightings};
use super::{Kind, Reason, Record};

const NONE: [&str; 0] = [];

fn overlap(card_height: f64, height: f64) -> Overlap {
    let ratio = if card_height > 0.0 { height / card_height } else { 1.0 };
    Overlap {
        threshold: 0.5,
        ratio,
        width: 300.0,
        height,
        element_height: card_height,
        viewport_height: 400.0,
    }
}

fn take_viewable(sightings: &mut Sightings, now: f64) -> Vec<String> {
    sightings.take_dwells(now).into_iter().filter_map(|(key, is_first)| is_first.then_some(key)).collect()
}

#[test]
fn half_a_card_counts_and_so_does_half_the_viewport_of_a_tall_one() {
    assert!(overlap(200.0, 99.95).is_in_view());
    assert!(!overlap(200.0, 98.0).is_in_view());
    assert!(!overlap(0.0, 0.0).is_in_view());
    assert!(!overlap(700.0, 300.0).is_in_view(), "half of this card can fit");
    assert!(overlap(2000.0, 200.0).is_in_view());
    assert!(!overlap(2000.0, 190.0).is_in_view());
}

#[test]
fn a_headline_earns_one_impression_and_is_viewable_after_an_unbroken_second() {
    let mut sightings = Sightings::new(1000.0);
    assert!(sightings.enter("a", 0.0));
    sightings.leave("a", 900.0);
    assert!(!sightings.enter("a", 916.0));
    assert_eq!(take_viewable(&mut sightings, 1900.0), NONE);
    assert_eq!(sightings.next_due(), Some(1916.0));
    assert_eq!(take_viewable(&mut sightings, 1916.0), ["a"]);
    sightings.leave_all(2000.0);
    sightings.enter("a", 3000.0);
    assert_eq!(sightings.take_dwells(9000.0), [("a".to_owned(), false)]);
    assert_eq!(sightings.next_due(), None);
}

#[test]
fn a_stay_is_judged_by_its_own_times_however_late_it_is_read() {
    let mut sightings = Sightings::new(1000.0);
    for (id, until) in [("long", 1000.0), ("short", 999.0)] {
        sightings.enter(id, 0.0);
        sightings.leave(id, until);
    }
    assert_eq!(take_viewable(&mut sightings, 5000.0), ["long"]);
}

#[test]
fn a_card_replaced_within_one_frame_keeps_its_second() {
    let mut sightings = Sightings::new(1000.0);
    sightings.enter("a", 0.0);
    sightings.leave("a", 600.0);
    sightings.enter("a", 600.0);
    assert_eq!(take_viewable(&mut sightings, 1000.0), ["a"]);
}

fn record(kind: Kind, key: &str) -> Record {
    Record { kind, key: key.to_owned(), placement: None }
}

#[test]
fn the_spacing_runs_alongside_the_timeout() {
    let mut batcher = Batcher::default();
    assert_eq!(batcher.timing(0.0), None);
    batcher.add(record(Kind::Impression, "a"), 0.0);
    assert_eq!(batcher.timing(0.0), Some(Timing { wait: 0.0, timeout: 2000.0 }));
    batcher.take(100.0, Reason::Idle);
    batcher.add(record(Kind::Impression, "b"), 200.0);
    batcher.add(record(Kind::Viewable, "a"), 250.0);
    assert_eq!(batcher.timing(300.0), Some(Timing { wait: 800.0, timeout: 1900.0 }));
}

#[test]
fn viewability_waits_for_the_next_batch_or_half_a_minute() {
    let mut batcher = Batcher::default();
    batcher.add(record(Kind::Viewable, "a"), 1000.0);
    assert_eq!(batcher.timing(1000.0), Some(Timing { wait: 30_000.0, timeout: 32_000.0 }));
    batcher.add(record(Kind::Custom("read"), "b"), 5000.0);
    assert_eq!(batcher.timing(5000.0), Some(Timing { wait: 0.0, timeout: 2000.0 }));
    assert_eq!(batcher.take(5000.0, Reason::Idle)[0].keys(Kind::Viewable), ["a"]);
}

#[test]
fn a_large_batch_is_split() {
    let mut batcher = Batcher::default();
    (0..=MAX_RECORDS).for_each(|n| batcher.add(record(Kind::Impression, &n.to_string()), 0.0));
    let batches = batcher.take(0.0, Reason::Hidden);
    assert_eq!(batches[0].records.len(), MAX_RECORDS);
    assert_eq!(batches[1].keys(Kind::Impression), ["250"]);
    assert_eq!(batcher.take(1.0, Reason::Hidden), []);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Each step is a frame of 100 ms, in which one card may come or go and the sightings may be read.
    #[test]
    fn sightings_agree_with_a_frame_by_frame_record(steps in prop::collection::vec((0..12_usize, any::<bool>()), 0..120)) {
        let ids = ["a", "b", "c"];
        let mut sightings = Sightings::new(1000.0);
        let (mut seen, mut viewable) = (Vec::new(), Vec::new());
        let (mut frames_in_view, mut longest) = ([None::<u32>; 3], [None::<u32>; 3]);
        for (frame, &(card, is_read)) in steps.iter().enumerate() {
            let now = frame as f64 * 100.0;
            frames_in_view = frames_in_view.map(|frames| frames.map(|frames| frames + 1));
            longest = [0, 1, 2].map(|n| longest[n].max(frames_in_view[n]));
            if let Some(id) = ids.get(card) {
                if frames_in_view[card].take().is_some() {
                    sightings.leave(id, now);
                } else {
                    (frames_in_view[card], longest[card]) = (Some(0), longest[card].max(Some(0)));
                    seen.extend(sightings.enter(id, now).then_some(id.to_string()));
                }
            }
            if is_read || frame + 1 == steps.len() {
                viewable.extend(take_viewable(&mut sightings, now));
            }
        }
        seen.sort();
        viewable.sort();
        let stayed = |frames| (0..3).filter(|n| longest[*n] >= Some(frames)).map(|n| ids[n]).collect::<Vec<_>>();
        prop_assert_eq!(seen, stayed(0));
        prop_assert_eq!(viewable, stayed(10));
    }
}
