use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::batcher::{Batcher, Kind, MAX_IDS, Timing};
use super::outbox::{BYTES_IN_FLIGHT, Outbox, Parcel, is_final};
use super::sightings::{Overlap, Sightings};
use super::wire::{Batch, Group, Reason, Vitals};
use crate::mode::Mode;

const NONE: [&str; 0] = [];

fn overlap(card_height: f64, height: f64) -> Overlap {
    let ratio = if card_height > 0.0 { height / card_height } else { 1.0 };
    Overlap { ratio, width: 300.0, height, card_height, viewport_height: 400.0 }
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
    let mut sightings = Sightings::default();
    assert!(sightings.enter("a", 0.0));
    sightings.leave("a", 900.0);
    assert!(!sightings.enter("a", 916.0));
    assert_eq!(sightings.take_viewable(1900.0), NONE);
    assert_eq!(sightings.next_due(), Some(1916.0));
    assert_eq!(sightings.take_viewable(1916.0), ["a"]);
    sightings.leave_all(2000.0);
    sightings.enter("a", 3000.0);
    assert_eq!(sightings.take_viewable(9000.0), NONE);
    assert_eq!(sightings.next_due(), None);
}

#[test]
fn a_stay_is_judged_by_its_own_times_however_late_it_is_read() {
    let mut sightings = Sightings::default();
    for (id, until) in [("long", 1000.0), ("short", 999.0)] {
        sightings.enter(id, 0.0);
        sightings.leave(id, until);
    }
    assert_eq!(sightings.take_viewable(5000.0), ["long"]);
    assert!(!sightings.is_in_view("long"));
}

#[test]
fn a_card_replaced_within_one_frame_keeps_its_second() {
    let mut sightings = Sightings::default();
    sightings.enter("a", 0.0);
    sightings.leave("a", 600.0);
    sightings.enter("a", 600.0);
    assert_eq!(sightings.take_viewable(1000.0), ["a"]);
}

#[test]
fn the_spacing_runs_alongside_the_timeout() {
    let mut batcher = Batcher::new("view-one".into());
    assert_eq!(batcher.timing(0.0), None);
    batcher.note(Kind::Impression, "a", 0.0);
    assert_eq!(batcher.timing(0.0), Some(Timing { wait: 0.0, timeout: 2000.0 }));
    batcher.take(100.0, Reason::Idle, None);
    batcher.note(Kind::Impression, "b", 200.0);
    batcher.note(Kind::Viewable, "a", 250.0);
    assert_eq!(batcher.timing(300.0), Some(Timing { wait: 800.0, timeout: 1900.0 }));
}

#[test]
fn a_large_batch_is_split_and_numbered() {
    let mut batcher = Batcher::new("view-one".into());
    (0..=MAX_IDS).for_each(|n| batcher.note(Kind::Impression, &n.to_string(), 0.0));
    batcher.note(Kind::Read, "r", 0.0);
    let batches = batcher.take(0.0, Reason::Hidden, None);
    assert_eq!(batches[0].ids.as_ref().unwrap().len(), MAX_IDS);
    assert_eq!(
        batches[1].to_json(),
        r#"{"view":"view-one","seq":1,"reason":"hidden","ids":["250"],"reads":["r"]}"#
    );
    assert_eq!(batcher.take(1.0, Reason::Hidden, None), []);
}

fn parcel(key: &str, bytes: usize) -> Parcel {
    Parcel { key: key.into(), body: "x".repeat(bytes), made: 0 }
}

#[test]
fn retries_double_to_thirty_seconds_unless_the_server_names_a_time() {
    let mut outbox = Outbox::default();
    outbox.add(parcel("a", 10));
    let mut now = 0.0;
    for wait in [1, 2, 4, 8, 16, 30, 30] {
        assert_eq!(outbox.take_due(now).len(), 1);
        outbox.retry_later("a", now, None);
        assert_eq!(outbox.next_due(now), Some(now + f64::from(wait) * 1000.0));
        now += f64::from(wait) * 1000.0;
        assert_eq!(outbox.take_due(now - 1.0), []);
    }
    outbox.retry_later("a", now, Some(90_000.0));
    assert_eq!(outbox.next_due(now), Some(now + 90_000.0));
    outbox.hurry();
    assert_eq!(outbox.take_due(now).len(), 1);
    outbox.hurry();
    assert_eq!(outbox.take_due(now), [], "it is in flight");
}

#[test]
fn bytes_in_flight_stay_under_the_allowance() {
    let mut outbox = Outbox::default();
    ["a", "b", "c", "a"].iter().for_each(|key| outbox.add(parcel(key, BYTES_IN_FLIGHT / 2)));
    assert_eq!(outbox.take_due(0.0).len(), 2);
    assert_eq!(outbox.take_due(0.0), []);
    outbox.remove("a");
    assert_eq!(outbox.take_due(0.0)[0].key, "c");
}

#[test]
fn only_a_stored_or_refused_batch_has_a_final_answer() {
    assert!([204, 400, 403, 413].into_iter().all(is_final));
    assert!(![200, 302, 408, 429, 500, 503].into_iter().any(is_final));
}

#[test]
fn a_parcel_expires_after_a_day() {
    assert!(!parcel("a", 1).has_expired(86_400_000));
    assert!(parcel("a", 1).has_expired(86_400_001));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_server_reads_what_the_page_writes(ids: Vec<String>, id: Option<String>, seq: u64, inp_ms: Option<u32>) {
        let vitals = Vitals { mode: Mode::Naive, group: Group::Picked, inp_ms, long_tasks: Some(2), index_ms: None };
        let batch = Batch {
            view: Some("a\"\\\n\0".into()),
            seq: Some(seq),
            reason: Some(Reason::Timeout),
            viewable: Some(ids.clone()),
            ids: Some(ids),
            id,
            reads: None,
            vitals: Some(vitals),
        };
        prop_assert_eq!(serde_json::from_str::<Batch>(&batch.to_json()).unwrap(), batch);
    }

    /// Each step is a frame of 100 ms, in which one card may come or go and the sightings may be read.
    #[test]
    fn sightings_agree_with_a_frame_by_frame_record(steps in prop::collection::vec((0..12_usize, any::<bool>()), 0..120)) {
        let ids = ["a", "b", "c"];
        let mut sightings = Sightings::default();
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
                viewable.extend(sightings.take_viewable(now));
            }
        }
        seen.sort();
        viewable.sort();
        let stayed = |frames| (0..3).filter(|n| longest[*n] >= Some(frames)).map(|n| ids[n]).collect::<Vec<_>>();
        prop_assert_eq!(seen, stayed(0));
        prop_assert_eq!(viewable, stayed(10));
    }
}
