//! The latest spans and keys, in a bounded buffer.

use super::{Key, Kind, Span};

pub const MOST_SPANS: usize = 20_000;
pub const MOST_KEYS: usize = 400;
/// Two readings of one moment differ by this much at most, since browsers blur their clocks.
const BLUR_MS: f64 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// In the order of their ends.
    spans: Vec<Span>,
    keys: Vec<Key>,
    longest: f64,
    /// Work that may yet turn out to be part of a handler or a task.
    unplaced: Vec<Span>,
}

/// Dropping a quarter at once keeps the cost of each addition constant.
fn make_room<T>(items: &mut Vec<T>, most: usize) {
    if items.len() >= most {
        items.drain(..most / 4);
    }
}

impl Recording {
    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn keys(&self) -> &[Key] {
        &self.keys
    }

    /// A run of spans that holds every one that touches the window.
    pub fn spans_around(&self, from: f64, to: f64) -> &[Span] {
        let first = self.spans.partition_point(|span| span.end < from);
        &self.spans[first..self.spans.partition_point(|span| span.end <= to + self.longest)]
    }

    /// A handler or task that contains unscheduled work replaces that work's span, and takes its name.
    pub fn add(&mut self, mut span: Span) {
        if span.kind.holds_main_thread() && !self.unplaced.is_empty() {
            let mut inner = std::mem::take(&mut self.unplaced);
            inner.retain(|work| span.start <= work.start && work.end <= span.end);
            for work in &inner {
                if let Some(place) = self.spans.iter().rposition(|other| other == work) {
                    self.spans.remove(place);
                }
            }
            if !inner.is_empty() {
                span.name = inner.iter().map(|work| &*work.name).collect::<Vec<_>>().join(" + ").into();
            }
        }
        self.insert(span);
    }

    /// The span is shown by itself until a handler or task is found to contain it.
    pub fn add_unplaced(&mut self, span: Span) {
        self.unplaced.push(span.clone());
        self.insert(span);
    }

    /// The browser reports long tasks without names. It is drawn unless a named one already accounts for it.
    pub fn add_long_task(&mut self, start: f64, end: f64) {
        let is_part = |span: &Span| span.is_long() && span.start.max(start) + BLUR_MS < span.end.min(end);
        if !self.spans_around(start, end).iter().any(is_part) {
            self.insert(Span::new("browser", Kind::Render, start, end));
        }
    }

    pub fn add_key(&mut self, key: Key) {
        make_room(&mut self.keys, MOST_KEYS);
        self.keys.push(key);
    }

    /// The frame that began at `start` was over by `end`, and shows the keys that were handled before it.
    pub fn frame_ended(&mut self, start: f64, end: f64) {
        for key in self.keys.iter_mut().filter(|key| key.at + key.delay <= start) {
            key.latency.get_or_insert(end - key.at);
        }
    }

    /// The browser's own figure, which replaces the one from the frame.
    pub fn key_painted(&mut self, at: f64, latency: f64) {
        let distance = |key: &Key| (key.at - at).abs();
        let near = self.keys.iter_mut().filter(|key| distance(key) <= BLUR_MS);
        if let Some(key) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            key.latency = Some(latency.max(key.delay));
        }
    }

    fn insert(&mut self, span: Span) {
        make_room(&mut self.spans, MOST_SPANS);
        self.longest = self.longest.max(span.end - span.start);
        self.spans.insert(self.spans.partition_point(|other| other.end <= span.end), span);
    }
}
