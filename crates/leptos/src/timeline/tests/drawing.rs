use proptest::prelude::*;

use crate::timeline::drawing::{Drawing, Ink};
use crate::timeline::geometry::Geometry;
use crate::timeline::{Hit, Key, Kind, Scene, Span, ms};

const LANES: [Kind; 3] = [Kind::Input, Kind::UserVisible, Kind::Network];

fn scene(spans: &[Span], to: f64) -> Scene<'_> {
    Scene { lanes: &LANES, spans, to, ..Scene::default() }
}

/// The plot is 1,000 pixels wide, and starts at 96.
fn geometry(scene: Scene) -> Geometry {
    Geometry::new(scene, 1104.0, 240.0)
}

fn bars(drawing: &Drawing, kind: Kind) -> Vec<(f64, f64)> {
    drawing.rects[Ink::Lane(kind).index()].iter().map(|rect| (rect.x, rect.width)).collect()
}

fn texts<'a>(drawing: &'a Drawing, ink: Ink) -> Vec<&'a str> {
    drawing.labels[ink.index()].iter().map(|label| &*label.text).collect()
}

fn search(start: f64, end: f64) -> Span {
    Span::new("search", Kind::UserVisible, start, end)
}

#[test]
fn slices_are_named_and_kept_apart_and_clipped_to_the_window() {
    let spans = [search(-20.0, 10.0), search(10.0, 50.0), search(101.0, 120.0)];
    let drawing = Drawing::new(&geometry(scene(&spans, 100.0)), 1.0);
    assert_eq!(bars(&drawing, Kind::UserVisible), [(96.0, 99.0), (196.0, 399.0)]);
    assert_eq!(texts(&drawing, Ink::Paper), ["search", "search"]);
}

#[test]
fn thousands_of_thin_spans_merge_in_any_order() {
    let spans: Vec<_> = (0..5000).rev().map(|n| search(f64::from(n), f64::from(n) + 0.9)).collect();
    let drawing = Drawing::new(&geometry(scene(&spans, 10_000.0)), 2.0);
    assert_eq!(bars(&drawing, Kind::UserVisible), [(96.0, 500.0)]);
}

#[test]
fn a_dense_run_of_thin_slices_shares_a_name_and_a_sparse_one_has_none() {
    let names = |length: f64| {
        let mut spans: Vec<_> = (0..50).map(|n| f64::from(6 * n)).map(|at| search(at, at + length)).collect();
        spans.insert(20, Span::new("bar", Kind::UserVisible, 119.5, 119.6));
        let drawing = Drawing::new(&geometry(scene(&spans, 1000.0)), 1.0);
        texts(&drawing, Ink::Text).concat()
    };
    assert_eq!([names(5.0), names(0.5)], ["search × 50", ""]);
}

#[test]
fn a_key_that_shares_a_row_takes_over_its_caption() {
    let keys = [0.0, 10.0, 20.0, 30.0].map(|at| Key {
        at,
        delay: 10.0 * at,
        latency: Some(500.0 - at),
        is_tap: false,
    });
    let drawing = Drawing::new(&geometry(Scene { keys: Some(&keys), lanes: &[], ..scene(&[], 1000.0) }), 1.0);
    assert_eq!(texts(&drawing, Ink::Text), ["300 / 470 ms", "100 / 490 ms", "200 / 480 ms"]);
}

#[test]
fn only_main_thread_work_over_the_limit_is_marked_long() {
    let marks = |span: Span| {
        let spans = [span];
        let drawing = Drawing::new(&geometry(scene(&spans, 100.0)), 1.0);
        (drawing.triangles[Ink::Alarm.index()].len(), texts(&drawing, Ink::Paper).concat())
    };
    assert_eq!(marks(search(0.0, 50.0)), (0, "search".into()));
    assert_eq!(marks(search(0.0, 58.0)), (10, "search: long task, 58 ms".into()));
    assert_eq!(marks(Span::new("beacon", Kind::Network, 0.0, 90.0)), (0, "beacon".into()));
}

#[test]
fn promoted_spans_share_a_mark_when_they_crowd() {
    let spans = [0.0, 1.0, 500.0].map(|at| Span { promoted: true, ..search(at, at + 1.0) });
    let drawing = Drawing::new(&geometry(scene(&spans, 1000.0)), 1.0);
    assert_eq!(drawing.triangles[Ink::Text.index()].len(), 2);
}

#[test]
fn overlapping_keys_take_rows_of_their_own() {
    let keys = [(30.0, 210.0), (90.0, 160.0)].map(|(at, delay)| Key {
        at,
        delay,
        latency: Some(delay + 10.0),
        is_tap: false,
    });
    let drawing = Drawing::new(&geometry(Scene { keys: Some(&keys), ..scene(&[], 1000.0) }), 1.0);
    let [first, second] = drawing.rects[Ink::Alarm.index()][..] else { panic!("a whisker for each key") };
    assert_eq!((first.x, first.width, second.x, second.width), (126.0, 210.0, 186.0, 160.0));
    assert!(second.y > first.y + first.height);
    assert!(texts(&drawing, Ink::Text).contains(&"210 / 220 ms"));
}

#[test]
fn a_crowded_caption_shortens_and_then_gives_way() {
    let keys = [0.0, 20.0, 70.0].map(|at| Key { at, delay: 5.0, latency: Some(10.0), is_tap: false });
    let drawing = Drawing::new(&geometry(Scene { keys: Some(&keys), lanes: &[], ..scene(&[], 1000.0) }), 1.0);
    assert_eq!(texts(&drawing, Ink::Text), ["5 ms", "5 / 10 ms"]);
}

#[test]
fn the_playhead_veils_what_follows_but_no_lanes_name() {
    let drawing = Drawing::new(&geometry(Scene { playhead: Some(25.0), ..scene(&[], 100.0) }), 1.0);
    assert_eq!(drawing.veil.map(|veil| (veil.x, veil.width)), Some((346.0, 750.0)));
    assert_eq!(drawing.names.len(), LANES.len());
}

#[test]
fn a_pointer_finds_the_nearest_key_or_span() {
    let spans = [search(0.0, 40.0), search(60.0, 60.01)];
    let keys = [30.0, 31.0].map(|at| Key { at, delay: 0.0, latency: None, is_tap: false });
    let geometry = geometry(Scene { keys: Some(&keys), ..scene(&spans, 100.0) });
    assert_eq!(geometry.hit(404.0, 30.0), Some(Hit::Key(1)));
    assert_eq!(geometry.hit(404.0, 160.0), Some(Hit::Span(0)));
    assert_eq!(geometry.hit(698.0, 160.0), Some(Hit::Span(1)));
    assert_eq!(geometry.hit(404.0, 100.0), None);
    assert_eq!([0.0, 596.0, 5000.0].map(|x| geometry.time_at(x)), [0.0, 50.0, 100.0]);
}

#[test]
fn times_read_without_noise() {
    assert_eq!([240.0, 0.1 + 0.2, 1.05, -2.5, -0.001].map(ms), ["240", "0.3", "1.05", "-2.5", "0"]);
}

#[test]
fn inks_are_listed_by_their_index() {
    assert!(Ink::all().map(Ink::index).eq(0..Ink::COUNT));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn edges_fall_on_device_pixels_at_any_size(
        times in prop::collection::vec((-100.0..600.0, 0.0..80.0), 0..40),
        (width, height, to) in (0.0..1500.0, 0.0..400.0, 0.0..500.0),
        ratio in prop::sample::select(vec![1.0, 1.25, 2.0, 2.625]),
    ) {
        let spans: Vec<_> = times.iter().map(|(start, length)| search(*start, start + length)).collect();
        let drawing = Drawing::new(&Geometry::new(scene(&spans, to), width, height), ratio);
        for rect in drawing.rects.iter().flatten() {
            for pixels in [rect.x, rect.y, rect.width, rect.height].map(|length| length * ratio) {
                prop_assert!((pixels - pixels.round()).abs() < 1e-6);
            }
        }
    }
}
