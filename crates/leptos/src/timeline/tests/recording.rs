use proptest::prelude::*;
use serde_json::Value;

use crate::timeline::recorder::State;
use crate::timeline::recording::{MOST_KEYS, MOST_SPANS, Recording};
use crate::timeline::trace_file::trace_file;
use crate::timeline::viewport::{Motion, Viewport};
use crate::timeline::{Key, Kind, Span};

fn names(recording: &Recording) -> Vec<(&str, Kind)> {
    recording.spans().iter().map(|span| (&*span.name, span.kind)).collect()
}

#[test]
fn the_buffers_are_bounded_and_keep_the_newest() {
    let mut state = State::default();
    let last = 3 * MOST_SPANS;
    for n in 0..=last {
        state.add(Span::new("work", Kind::Idle, n as f64, n as f64));
        state.recording.add_key(Key::new(n as f64, 0.0));
    }
    let (spans, keys) = (state.recording.spans(), state.recording.keys());
    assert!(spans.len() <= MOST_SPANS && keys.len() <= MOST_KEYS);
    assert_eq!([spans.last().unwrap().end, keys.last().unwrap().at], [last as f64; 2]);
}

#[test]
fn a_paused_timeline_keeps_its_picture_however_much_follows() {
    let mut state = State::default();
    state.add(Span::new("kept", Kind::Idle, 10.0, 20.0));
    state.pause(30.0);
    (0..2 * MOST_SPANS)
        .for_each(|n| state.add(Span::new("later", Kind::Idle, 4e3 + n as f64, 4e3 + n as f64)));
    assert_eq!(state.scene(&[], 1e5).spans, [Span::new("kept", Kind::Idle, 10.0, 20.0)]);
    state.resume();
    assert_eq!(state.scene(&[], 1e5).spans[0].name, "later");
}

#[test]
fn unscheduled_work_is_shown_once_in_the_lane_of_what_ran_it() {
    let mut recording = Recording::default();
    recording.add_unplaced(Span::new("search", Kind::UserVisible, 1.0, 241.0));
    recording.add(Span::new("input", Kind::Input, 0.0, 242.0));
    recording.add_unplaced(Span::new("index", Kind::UserVisible, 300.0, 320.0));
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
    [Key::new(0.0, 2.0), Key::new(5.0, 1.0), Key::new(8.0, 30.0)]
        .into_iter()
        .for_each(|key| recording.add_key(key));
    recording.frame_ended(16.0, 20.0);
    recording.key_painted(5.1, 24.0);
    recording.frame_ended(48.0, 50.0);
    assert_eq!(
        recording.keys().iter().map(|key| key.latency).collect::<Vec<_>>(),
        [20.0, 24.0, 42.0].map(Some)
    );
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
