//! Where times and lanes lie, in CSS pixels.

use super::{Kind, Scene};

pub(super) const AXIS_HEIGHT: f64 = 22.0;
pub(super) const KEY_ROWS: usize = 3;
pub(super) const KEY_ROW_HEIGHT: f64 = 16.0;
/// The part of the keys' band that holds their markers.
pub(super) const KEY_MARKER_HEIGHT: f64 = 14.0;
const GUTTER: f64 = 96.0;
const MARGIN: f64 = 8.0;
/// Below this width a lane's label goes above its bars, if there is room, and leaves them the whole width.
const NARROW: f64 = 520.0;
const LABEL_HEIGHT: f64 = 15.0;
const TALLEST_BAR: f64 = 28.0;
const KEY_REACH: f64 = 14.0;
const SPAN_REACH: f64 = 3.0;

/// What lies under a pointer, as an index into the scene's keys or spans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hit {
    /// A key or a tap.
    Key(usize),
    /// A piece of work.
    Span(usize),
}

/// A scene laid over a box.
#[derive(Clone, Copy, Debug)]
pub struct Geometry<'a> {
    pub(super) scene: Scene<'a>,
    pub(super) height: f64,
    pub(super) narrow: bool,
    pub(super) left: f64,
    pub(super) right: f64,
    pub(super) lanes_top: f64,
    pub(super) lane_height: f64,
    pub(super) pixels_per_ms: f64,
}

impl<'a> Geometry<'a> {
    pub fn new(scene: Scene<'a>, width: f64, height: f64) -> Self {
        let keys_height = scene.keys.map_or(0.0, |_| KEY_MARKER_HEIGHT + KEY_ROWS as f64 * KEY_ROW_HEIGHT);
        let lanes_top = AXIS_HEIGHT + keys_height;
        let lane_height = (height - lanes_top).max(0.0) / scene.lanes.len().max(1) as f64;
        let narrow = width < NARROW && lane_height >= 2.0 * LABEL_HEIGHT;
        let left = if narrow { MARGIN } else { GUTTER };
        let right = (width - MARGIN).max(left + 1.0);
        let pixels_per_ms = (right - left) / (scene.to - scene.from).max(0.01);
        Self { scene, height, narrow, left, right, lanes_top, lane_height, pixels_per_ms }
    }

    pub fn x_of(&self, time: f64) -> f64 {
        self.left + (time - self.scene.from) * self.pixels_per_ms
    }

    /// The time under `x`, kept inside the window.
    pub fn time_at(&self, x: f64) -> f64 {
        self.scene.from + (x.clamp(self.left, self.right) - self.left) / self.pixels_per_ms
    }

    /// The nearest key above the lanes, or the nearest span of the lane, if one is within reach.
    pub fn hit(&self, x: f64, y: f64) -> Option<Hit> {
        let distance = |start, end| (self.x_of(start) - x).max(x - self.x_of(end)).max(0.0);
        if y < self.lanes_top {
            let keys = self.scene.keys?.iter().enumerate().filter(|(_, key)| self.shows(key.at, key.at));
            return nearest(keys.map(|(n, key)| (n, distance(key.at, key.at))), KEY_REACH).map(Hit::Key);
        }
        let kind = *self.scene.lanes.get(((y - self.lanes_top) / self.lane_height) as usize)?;
        let spans = (self.scene.spans.iter().enumerate())
            .filter(|(_, span)| x >= self.left && span.kind == kind && self.shows(span.start, span.end));
        nearest(spans.map(|(n, span)| (n, distance(span.start, span.end))), SPAN_REACH).map(Hit::Span)
    }

    pub(super) fn shows(&self, start: f64, end: f64) -> bool {
        end >= self.scene.from && start <= self.scene.to
    }

    pub(super) fn clipped_x(&self, time: f64) -> f64 {
        self.x_of(time).clamp(self.left, self.right)
    }

    pub(super) fn lane_of(&self, kind: Kind) -> Option<usize> {
        self.scene.lanes.iter().position(|lane| *lane == kind)
    }

    pub(super) fn lane_top(&self, lane: usize) -> f64 {
        self.lanes_top + lane as f64 * self.lane_height
    }

    /// The top and the bottom of a lane's bars.
    pub(super) fn bar(&self, lane: usize) -> (f64, f64) {
        let label = if self.narrow { LABEL_HEIGHT } else { 0.0 };
        let room = self.lane_height - label;
        let height = (room * 0.7).min(TALLEST_BAR);
        let top = self.lane_top(lane) + label + (room - height) / 2.0;
        (top, top + height)
    }

    /// The round times that the axis marks, at least `spacing` pixels apart.
    pub(super) fn ticks(&self, spacing: f64) -> impl Iterator<Item = f64> {
        let least = (spacing / self.pixels_per_ms).max(0.01);
        let decade = 10_f64.powi(least.log10().floor() as i32);
        let step = decade * [1.0, 2.0, 5.0].into_iter().find(|n| n * decade >= least).unwrap_or(10.0);
        let (first, last) = ((self.scene.from / step).ceil() as i64, (self.scene.to / step).floor() as i64);
        (first..=last).map(move |n| n as f64 * step)
    }
}

fn nearest(distances: impl Iterator<Item = (usize, f64)>, reach: f64) -> Option<usize> {
    distances.filter(|(_, distance)| *distance <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(n, _)| n)
}
