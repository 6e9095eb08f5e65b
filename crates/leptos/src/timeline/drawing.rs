//! Turns a scene into a short list of shapes, grouped so that painting seldom changes colour.

use std::borrow::Cow;

use super::bursts::bursts;
use super::geometry::{AXIS_HEIGHT, Geometry, KEY_MARKER_HEIGHT, KEY_ROW_HEIGHT, KEY_ROWS};
use super::{Key, Kind, LONG_TASK, Span, ms};

/// Spans narrower than this many pixels merge with their neighbours.
const THIN: f64 = 4.0;
/// A generous mean for 11 px text, so that nothing has to be measured.
const LETTER_WIDTH: f64 = 6.2;
/// Text is the dearest thing to paint, so only this many spans, the widest, are named.
const MOST_NAMES: usize = 32;
const TICK_SPACING: f64 = 64.0;
const MARK_WIDTH: f64 = 9.0;
const STRIPE_PITCH: f64 = 8.0;
const TAG_HEIGHT: f64 = 12.0;

/// A colour. Shapes are painted in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ink {
    Rule,
    Muted,
    Lane(Kind),
    Paper,
    Text,
    Alarm,
}

impl Ink {
    pub const COUNT: usize = Kind::ALL.len() + 5;

    pub fn all() -> impl Iterator<Item = Self> {
        let lanes = Kind::ALL.map(Self::Lane);
        [Self::Rule, Self::Muted].into_iter().chain(lanes).chain([Self::Paper, Self::Text, Self::Alarm])
    }

    /// Its place in [`all`](Self::all).
    pub const fn index(self) -> usize {
        match self {
            Self::Rule => 0,
            Self::Muted => 1,
            Self::Lane(kind) => 2 + kind as usize,
            Self::Paper => Self::COUNT - 3,
            Self::Text => Self::COUNT - 2,
            Self::Alarm => Self::COUNT - 1,
        }
    }
}

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// Text, placed by its left end and its middle.
#[derive(Clone, Debug, PartialEq)]
pub struct Label<'a> {
    pub text: Cow<'a, str>,
    pub at: Point,
}

/// Shapes in CSS pixels, by [`Ink::index`]. Rectangles have their edges on device pixels.
#[derive(Debug, Default)]
pub struct Drawing<'a> {
    pub rects: [Vec<Rect>; Ink::COUNT],
    pub triangles: [Vec<[Point; 3]>; Ink::COUNT],
    pub labels: [Vec<Label<'a>>; Ink::COUNT],
    /// Translucent paper, painted over the rest.
    pub veil: Option<Rect>,
    /// The lanes' names, which the veil leaves clear.
    pub names: Vec<Label<'a>>,
    /// Painted last.
    pub playhead: Option<Rect>,
    ratio: f64,
}

fn text_width(text: &str) -> f64 {
    text.chars().count() as f64 * LETTER_WIDTH
}

impl<'a> Drawing<'a> {
    /// `ratio` is the number of device pixels in a CSS pixel.
    pub fn new(geometry: &Geometry<'a>, ratio: f64) -> Self {
        let mut drawing = Self { ratio, ..Self::default() };
        drawing.axis(geometry);
        drawing.lanes(geometry);
        drawing.spans(geometry);
        drawing.name_bursts(geometry);
        if let Some(keys) = geometry.scene.keys {
            drawing.keys(geometry, keys);
        }
        if let Some(time) = geometry.scene.playhead {
            let x = geometry.clipped_x(time);
            let veil = drawing.snapped((x, geometry.lanes_top), (geometry.right, geometry.height));
            drawing.veil = (x < geometry.right).then_some(veil);
            drawing.playhead = (geometry.shows(time, time))
                .then(|| drawing.snapped((x - 1.0, AXIS_HEIGHT - 4.0), (x + 1.0, geometry.height)));
        }
        drawing
    }

    fn axis(&mut self, geometry: &Geometry) {
        self.rect(Ink::Muted, (geometry.left, AXIS_HEIGHT - 1.0), (geometry.right, AXIS_HEIGHT));
        let in_seconds = geometry.scene.to >= 10_000.0 && geometry.scene.to - geometry.scene.from >= 500.0;
        for time in geometry.ticks(TICK_SPACING) {
            let x = geometry.x_of(time);
            self.rect(Ink::Rule, (x, AXIS_HEIGHT - 5.0), (x + 1.0, geometry.height));
            let text = if in_seconds { ms(time / 1e3) + " s" } else { ms(time) + " ms" };
            if x + text_width(&text) <= geometry.right {
                self.label(Ink::Muted, text, (x, 9.0));
            }
        }
    }

    fn lanes(&mut self, geometry: &Geometry) {
        if geometry.scene.keys.is_some() && !geometry.narrow {
            let middle = (AXIS_HEIGHT + geometry.lanes_top) / 2.0;
            self.label(Ink::Muted, "keys and taps:", (0.0, middle - 7.0));
            self.label(Ink::Muted, "delay / to paint", (0.0, middle + 7.0));
        }
        for (lane, kind) in geometry.scene.lanes.iter().enumerate() {
            let top = geometry.lane_top(lane);
            let at = match geometry.narrow {
                true => (geometry.left + 4.0, top + 9.0),
                false => (0.0, top + geometry.lane_height / 2.0),
            };
            self.rect(Ink::Rule, (at.0.min(geometry.left), top), (geometry.right, top + 1.0));
            self.names.push(Label { text: kind.name().into(), at });
        }
    }

    fn spans(&mut self, geometry: &Geometry<'a>) {
        let columns = (geometry.right - geometry.left) as usize + 2;
        let mut covered = vec![false; columns * geometry.scene.lanes.len()];
        let mut marked = covered.clone();
        let mut wide = Vec::new();

        for span in geometry.scene.spans.iter().filter(|span| geometry.shows(span.start, span.end)) {
            let Some(lane) = geometry.lane_of(span.kind) else { continue };
            let (left, right) = (geometry.clipped_x(span.start), geometry.clipped_x(span.end));
            let column = (left - geometry.left) as usize;
            let (top, bottom) = geometry.bar(lane);
            if right - left < THIN {
                let width = ((right - left + 0.5) as usize).clamp(1, columns - column);
                covered[lane * columns + column..][..width].fill(true);
            } else {
                // The gap tells one slice from the next.
                self.rect(Ink::Lane(span.kind), (left, top), (right - 1.0, bottom));
                wide.push((span, (left, (top + bottom) / 2.0), right - left));
            }
            if span.is_long() {
                self.long_task(geometry, span, lane);
            }
            let cell = lane * columns + column / MARK_WIDTH as usize;
            if span.promoted && !std::mem::replace(&mut marked[cell], true) {
                let mark =
                    [(left, top - 1.0), (left + MARK_WIDTH / 2.0, top - 7.0), (left + MARK_WIDTH, top - 1.0)];
                self.triangles[Ink::Text.index()].push(mark);
            }
        }

        for (lane, row) in covered.chunks(columns).enumerate() {
            let (top, bottom) = geometry.bar(lane);
            let mut x = geometry.left;
            for run in row.chunk_by(|a, b| a == b) {
                let end = x + run.len() as f64;
                if run[0] {
                    self.rect(Ink::Lane(geometry.scene.lanes[lane]), (x, top), (end, bottom));
                }
                x = end;
            }
        }

        if wide.len() > MOST_NAMES {
            wide.select_nth_unstable_by(MOST_NAMES, |a, b| b.2.total_cmp(&a.2));
        }
        for (span, (x, y), width) in wide.into_iter().take(MOST_NAMES) {
            if let Some(name) = name_within(span, width - 8.0) {
                self.label(Ink::Paper, name, (x + 4.0, y));
            }
        }
    }

    /// A name goes on its burst if slices stay in sight all round it, and otherwise after it.
    fn name_bursts(&mut self, geometry: &Geometry) {
        let bursts = bursts(geometry);
        for burst in &bursts {
            let text = format!("{} × {}", burst.name, burst.slices);
            let (width, (top, bottom)) = (text_width(&text), geometry.bar(burst.lane));
            let y = (top + bottom) / 2.0;
            let later = bursts.iter().filter(|other| other.lane == burst.lane && other.left > burst.left);
            let free_to = later.map(|other| other.left).fold(geometry.right, f64::min);
            if width <= (burst.right - burst.left) * 0.6 && bottom - top >= TAG_HEIGHT + 3.0 {
                let x = (burst.left + burst.right - width) / 2.0;
                self.rect(Ink::Paper, (x, y - TAG_HEIGHT / 2.0), (x + width, y + TAG_HEIGHT / 2.0));
                self.label(Ink::Text, text, (x + 3.0, y));
            } else if burst.right + 4.0 + width <= free_to {
                self.label(Ink::Text, text, (burst.right + 4.0, y));
            }
        }
    }

    /// A frame round the bar, and teeth under the part that is over the limit.
    fn long_task(&mut self, geometry: &Geometry, span: &Span, lane: usize) {
        let (top, bottom) = geometry.bar(lane);
        let (left, right) = (geometry.clipped_x(span.start), geometry.clipped_x(span.end));
        self.rect(Ink::Alarm, (left, top - 2.0), (right, top));
        self.rect(Ink::Alarm, (left, bottom), (right, bottom + 2.0));
        self.rect(Ink::Alarm, (left, top), (left + 2.0, bottom));
        self.rect(Ink::Alarm, (right - 2.0, top), (right, bottom));
        let mut x = geometry.clipped_x(span.start + LONG_TASK);
        while x + STRIPE_PITCH <= right {
            let tooth =
                [(x, bottom + 1.0), (x + STRIPE_PITCH / 2.0, bottom + 7.0), (x + STRIPE_PITCH, bottom + 1.0)];
            self.triangles[Ink::Alarm.index()].push(tooth);
            x += STRIPE_PITCH;
        }
    }

    /// Each key has a marker, a thick whisker up to its handler and a thin one on to its paint.
    fn keys(&mut self, geometry: &Geometry, keys: &[Key]) {
        let end_of = |key: &Key| key.at + key.latency.unwrap_or(key.delay);
        let mut shown: Vec<_> = keys.iter().filter(|key| geometry.shows(key.at, end_of(key))).collect();
        shown.sort_unstable_by(|a, b| a.at.total_cmp(&b.at));
        let mut taken_to = [f64::MIN; KEY_ROWS];
        let mut captions: [Option<Label>; KEY_ROWS] = Default::default();

        for (n, key) in shown.iter().enumerate() {
            let [x, handled, painted] =
                [key.at, key.at + key.delay, end_of(key)].map(|t| geometry.clipped_x(t));
            let free_row = taken_to.iter().position(|taken| *taken < x);
            let row = free_row.unwrap_or(n % KEY_ROWS);
            let y = AXIS_HEIGHT + KEY_MARKER_HEIGHT + (row as f64 + 0.5) * KEY_ROW_HEIGHT;
            if key.at >= geometry.scene.from {
                let top = AXIS_HEIGHT + 2.0;
                let ink = if key.is_tap { Ink::Lane(Kind::UserVisible) } else { Ink::Text };
                self.triangles[ink.index()].push([(x - 5.5, top), (x + 6.5, top), (x + 0.5, top + 11.0)]);
                self.rect(Ink::Muted, (x, top), (x + 1.0, geometry.lanes_top));
            }
            if key.delay > 0.0 {
                let ink = if key.delay > LONG_TASK { Ink::Alarm } else { Ink::Text };
                self.rect(ink, (x, y - 2.0), (handled, y + 3.0));
            }
            if key.latency.is_some() {
                self.rect(Ink::Text, (handled, y), (painted, y + 1.0));
                self.rect(Ink::Text, (painted - 1.0, y - 4.0), (painted, y + 5.0));
            }
            taken_to[row] = taken_to[row].max(painted + 4.0);
            // A key that has to share a row takes over its caption.
            self.labels[Ink::Text.index()].extend(captions[row].take().filter(|_| free_row.is_some()));
            // A caption stops short of the next key's stem.
            let next = shown.get(shown.partition_point(|later| later.at <= end_of(key)));
            let room = next.map_or(geometry.right, |next| geometry.clipped_x(next.at)) - painted - 4.0;
            let delay = ms(key.delay.round());
            let full = key.latency.map(|latency| format!("{delay} / {} ms", ms(latency.round())));
            if let Some(text) = full.into_iter().chain([delay + " ms"]).find(|text| text_width(text) <= room)
            {
                taken_to[row] = painted + 8.0 + text_width(&text);
                captions[row] = Some(Label { text: text.into(), at: (painted + 4.0, y) });
            }
        }
        self.labels[Ink::Text.index()].extend(captions.into_iter().flatten());
    }

    fn rect(&mut self, ink: Ink, from: Point, to: Point) {
        let rect = self.snapped(from, to);
        self.rects[ink.index()].push(rect);
    }

    fn label(&mut self, ink: Ink, text: impl Into<Cow<'a, str>>, at: Point) {
        self.labels[ink.index()].push(Label { text: text.into(), at });
    }

    fn snapped(&self, from: Point, to: Point) -> Rect {
        let snap = |length: f64| (length * self.ratio + 0.5).floor() / self.ratio;
        let (x, y, hair) = (snap(from.0), snap(from.1), 1.0 / self.ratio);
        Rect { x, y, width: (snap(to.0) - x).max(hair), height: (snap(to.1) - y).max(hair) }
    }
}

/// The fullest caption that fits.
fn name_within(span: &Span, room: f64) -> Option<Cow<'_, str>> {
    if span.is_long() {
        let caption = format!("{}: long task, {} ms", span.name, ms((span.end - span.start).round()));
        if text_width(&caption) <= room {
            return Some(caption.into());
        }
    }
    if text_width(&span.name) <= room {
        return Some(Cow::Borrowed(&span.name));
    }
    let letters = (room / LETTER_WIDTH) as usize;
    (letters >= 5).then(|| span.name.chars().take(letters - 1).chain(['…']).collect())
}
