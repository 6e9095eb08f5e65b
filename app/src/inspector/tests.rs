use idlewire_app::events::Event;
use idlewire_app::impressions::outbox::Parcel;
use idlewire_app::impressions::wire::{Batch, Reason};
use proptest::prelude::*;
use serde_json::Value;

use super::deliveries::{Answer, MOST_BATCHES};
use super::recording::{MOST_KEYS, MOST_SPANS, Recording};
use super::viewport::{Motion, Viewport};
use super::{Notes, trace_file};
use crate::timeline::{Key, Kind, Span};

fn batch(seq: u64, id: &str) -> Batch {
    let (view, ids) = (Some("k3v9x0q2".to_owned()), Some(vec![id.to_owned()]));
    Batch { view, seq: Some(seq), reason: Some(Reason::Idle), ids, ..Batch::default() }
}

fn key(at: f64, delay: f64) -> Key {
    Key { at, delay, latency: None }
}

fn names(recording: &Recording) -> Vec<(&str, Kind)> {
    recording.spans().iter().map(|span| (&*span.name, span.kind)).collect()
}

#[test]
fn the_buffers_are_bounded_and_keep_the_newest() {
    let mut notes = Notes::default();
    let last = 3 * MOST_SPANS;
    for n in 0..=last {
        notes.ran(Span::new("work", Kind::Idle, n as f64, n as f64));
        notes.pressed(key(n as f64, 0.0));
        notes.hear(Event::Batched { batch: &batch(n as u64, "a") }, n as f64);
    }
    let (spans, keys) = (notes.recording.spans(), notes.recording.keys());
    assert!(spans.len() <= MOST_SPANS && keys.len() <= MOST_KEYS);
    assert_eq!([spans.last().unwrap().end, keys.last().unwrap().at], [last as f64; 2]);
    assert_eq!((notes.deliveries.latest.len(), notes.deliveries.tally.batches), (MOST_BATCHES, last + 1));
}

#[test]
fn a_paused_timeline_keeps_its_picture_however_much_follows() {
    let mut notes = Notes::default();
    notes.ran(Span::new("kept", Kind::Idle, 10.0, 20.0));
    notes.pause(30.0);
    (0..2 * MOST_SPANS)
        .for_each(|n| notes.ran(Span::new("later", Kind::Idle, 4e3 + n as f64, 4e3 + n as f64)));
    assert_eq!(notes.scene(1e5).spans, [Span::new("kept", Kind::Idle, 10.0, 20.0)]);
    notes.resume();
    assert_eq!(notes.scene(1e5).spans[0].name, "later");
}

#[test]
fn unscheduled_work_is_shown_once_in_the_lane_of_what_ran_it() {
    let mut recording = Recording::default();
    recording.add_unscheduled("search", 1.0, 241.0);
    recording.add(Span::new("input", Kind::Input, 0.0, 242.0));
    recording.add_unscheduled("index", 300.0, 320.0);
    recording.add(Span::new("bar", Kind::Background, 330.0, 331.0));
    assert_eq!(
        names(&recording),
        [("search", Kind::Input), ("index", Kind::UserVisible), ("bar", Kind::Background)]
    );
}

#[test]
fn the_browsers_long_task_is_drawn_only_if_no_named_one_explains_it() {
    let mut recording = Recording::default();
    recording.add(Span::new("search", Kind::Input, 100.0, 340.0));
    recording.add_long_task(99.0, 341.0);
    recording.add_long_task(339.5, 420.0);
    assert_eq!(names(&recording), [("search", Kind::Input), ("browser", Kind::Render)]);
}

#[test]
fn a_key_is_painted_by_the_first_frame_after_its_handler_unless_the_browser_knows_better() {
    let mut recording = Recording::default();
    [key(0.0, 2.0), key(5.0, 1.0), key(8.0, 30.0)].into_iter().for_each(|key| recording.add_key(key));
    recording.frame_ended(16.0, 20.0);
    recording.key_painted(5.1, 24.0);
    recording.frame_ended(48.0, 50.0);
    assert_eq!(
        recording.keys().iter().map(|key| key.latency).collect::<Vec<_>>(),
        [20.0, 24.0, 42.0].map(Some)
    );
}

#[test]
fn a_card_is_queued_until_the_server_has_stored_it() {
    let (mut notes, batch) = (Notes::default(), batch(0, "a"));
    let parcel = &Parcel::new(&batch, 0);
    let mut after = |event| {
        notes.hear(event, 0.0);
        notes.cards.label("a").unwrap()
    };
    assert_eq!(after(Event::Seen { id: "a" }), "seen · queued");
    after(Event::Batched { batch: &batch });
    assert_eq!(after(Event::Answered { parcel, status: Some(503) }), "seen · queued");
    assert_eq!(after(Event::Answered { parcel, status: Some(204) }), "seen · sent");
    after(Event::Viewable { id: "a" });
    assert_eq!(after(Event::PrefetchEnded { id: "a" }), "seen · sent · viewable · prefetched");
}

#[test]
fn a_batch_from_an_earlier_page_is_listed_but_not_scored() {
    let (mut notes, parcel) = (Notes::default(), &Parcel::new(&batch(4, "a"), 0));
    for status in [None, Some(204)] {
        notes.hear(Event::Sent { parcel, by_beacon: false }, 0.0);
        notes.hear(Event::Answered { parcel, status }, 1.0);
    }
    let listed: Vec<_> =
        notes.deliveries.latest.iter().map(|it| (it.heading(), it.attempts, it.answer)).collect();
    assert_eq!(listed, [("view=k3v9x0q2 seq=4 size=1 reason=idle".to_owned(), 2, Answer::Status(204))]);
    assert_eq!(notes.score.beacons, 0);
}

#[test]
fn a_change_of_load_begins_a_new_score() {
    let mut notes = Notes::default();
    notes.run_under("slow".into());
    notes.pressed(key(0.0, 200.0));
    notes.run_under("slow".into());
    assert_eq!(notes.score.worst_key_delay_ms, Some(200.0));
    notes.run_under("none".into());
    assert_eq!(notes.score.worst_key_delay_ms, None);
}

#[test]
fn the_timeline_rests_with_the_page_and_waits_where_it_is_held() {
    let mut viewport = Viewport::default();
    viewport.follow(10_000.0);
    assert_eq!((viewport.window(10_100.0), viewport.is_scrolling(10_100.0)), ((8100.0, 10_100.0), true));
    assert_eq!((viewport.window(60_000.0), viewport.is_scrolling(60_000.0)), ((8400.0, 10_400.0), false));
    viewport.hold(10_000.0);
    viewport.follow(60_000.0);
    assert_eq!((viewport.window(60_000.0).1, viewport.motion()), (10_400.0, Motion::Held));
    viewport.release();
    assert_eq!(viewport.window(60_000.0).1, 60_000.0);
}

#[test]
fn with_reduced_motion_it_turns_pages() {
    let mut viewport = Viewport::default();
    viewport.in_steps = true;
    viewport.follow(1e6);
    assert_eq!([3001.0, 3900.0, 4001.0].map(|now| viewport.window(now).1), [4000.0, 4000.0, 5000.0]);
}

#[test]
fn zooming_keeps_the_time_under_the_pointer_still() {
    let mut viewport = Viewport::default();
    viewport.follow(9000.0);
    viewport.pause(9000.0);
    viewport.zoom(true, 0.25);
    assert_eq!(viewport.window(2e4), (7250.0, 8250.0));
    viewport.pan(-1e6);
    assert_eq!(viewport.window(2e4), (0.0, 1000.0));
}

fn recordings() -> impl Strategy<Value = Recording> {
    prop::collection::vec((0..Kind::ALL.len(), 0..1000, 0..200), 0..60).prop_map(|spans| {
        let mut recording = Recording::default();
        for (kind, start, length) in spans {
            recording.add(Span::new(
                "a \"name\"",
                Kind::ALL[kind],
                f64::from(start),
                f64::from(start + length),
            ));
        }
        recording
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(4), ..Default::default() })]

    #[test]
    fn no_span_in_the_window_is_left_out(recording in recordings(), from in 0.0..1000.0, width in 0.0..300.0) {
        let touching = |spans: &[Span]| spans.iter().filter(|it| it.end >= from && it.start <= from + width).count();
        prop_assert_eq!(touching(recording.spans_around(from, from + width)), touching(recording.spans()));
    }

    #[test]
    fn a_trace_holds_every_span_and_none_overlap_on_a_thread(recording in recordings()) {
        let trace: Value = serde_json::from_str(&trace_file(&recording, "test")).unwrap();
        let slices = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X");
        let mut slices: Vec<_> = slices.map(|it| ["tid", "ts", "dur"].map(|field| it[field].as_i64().unwrap())).collect();
        slices.sort_unstable();
        prop_assert_eq!(slices.len(), recording.spans().len());
        prop_assert!(slices.windows(2).all(|pair| pair[0][0] != pair[1][0] || pair[0][1] + pair[0][2] <= pair[1][1]));
    }
}
