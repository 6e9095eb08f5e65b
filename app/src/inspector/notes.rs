//! All that the inspector knows, and how each thing that the page does adds to it.

use std::borrow::Cow;

use idlewire_app::events::Event;

use super::cards::Cards;
use super::deliveries::Deliveries;
use super::recording::Recording;
use super::score::Score;
use super::viewport::{Motion, Viewport};
use crate::timeline::{Key, Kind, Scene, Span};

/// Counts of stories.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub indexed: usize,
    pub loaded: usize,
    pub total: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Queue {
    /// The most that were waiting as a piece of work ended.
    pub deepest: usize,
    pub runs: usize,
}

/// The inspector's own script time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    pub frames: usize,
    pub drawing_ms: f64,
    /// Setting up, taking notes, updating the panel and labelling cards.
    pub other_ms: f64,
}

#[derive(Debug, Default)]
pub struct Notes {
    pub recording: Recording,
    /// What a paused timeline shows, which newer work therefore cannot push out.
    frozen: Option<Recording>,
    pub viewport: Viewport,
    pub deliveries: Deliveries,
    pub cards: Cards,
    pub score: Score,
    /// By [`Kind`].
    pub queues: [Queue; Kind::ALL.len()],
    /// `None` until the first chunk of the archive has come.
    pub index: Option<Progress>,
    pub searched_by_scan: Option<bool>,
    pub prefetches: usize,
    prefetching: Vec<(String, f64)>,
    pub cost: Cost,
}

impl Notes {
    pub fn hear(&mut self, event: Event, now: f64) {
        match event {
            Event::Observed { start } => {
                self.score.observer_ms += now - start;
                self.ran(Span::new("observer", Kind::Observer, start, now));
            }
            Event::Unscheduled { name, start } => {
                self.score.longest_ms = self.score.longest_ms.max(now - start);
                self.viewport.follow(now);
                self.recording.add_unscheduled(name, start, now);
            }
            Event::Seen { id } => {
                self.score.seen += 1;
                self.cards.see(id);
            }
            Event::Viewable { id } => self.cards.change(id, |card| card.is_viewable = true),
            Event::Batched { batch } => {
                self.score.beacons += 1;
                self.deliveries.made(batch);
            }
            Event::Sent { parcel, by_beacon } => self.deliveries.sent(parcel, by_beacon, now),
            Event::Answered { parcel, status } => {
                let Some(delivery) = self.deliveries.answered(parcel, status) else { return };
                if delivery.answer.is_stored() {
                    delivery.ids.iter().for_each(|id| self.cards.change(id, |card| card.is_sent = true));
                }
                let name = format!("POST /i seq={}: {}", delivery.seq, delivery.answer.text());
                let start = delivery.sent_at;
                self.requested(name, start, now);
            }
            Event::PrefetchStarted { id } => {
                self.prefetches += 1;
                self.prefetching.push((id.to_owned(), now));
            }
            Event::PrefetchEnded { id } => {
                self.cards.change(id, |card| card.is_prefetched = true);
                if let Some(place) = self.prefetching.iter().position(|(other, _)| other == id) {
                    let (_, start) = self.prefetching.swap_remove(place);
                    self.requested(format!("prefetch /a/{id}"), start, now);
                }
            }
            Event::Indexing { indexed, loaded, total } => {
                self.index = Some(Progress { indexed, loaded, total })
            }
            Event::Searched { by_scan } => {
                self.searched_by_scan = Some(by_scan);
                self.cards.are_stale = true;
                if self.viewport.motion() == Motion::Held {
                    self.viewport.hold(now);
                }
            }
        }
    }

    /// The page's own script held the main thread.
    pub fn ran(&mut self, span: Span) {
        self.score.longest_ms = self.score.longest_ms.max(span.end - span.start);
        self.viewport.follow(span.end);
        self.recording.add(span);
    }

    pub fn requested(&mut self, name: impl Into<Cow<'static, str>>, start: f64, end: f64) {
        self.viewport.follow(end);
        self.recording.add(Span::new(name, Kind::Network, start, end));
    }

    pub fn pressed(&mut self, key: Key) {
        self.score.worst_key_delay_ms = Some(self.score.worst_key_delay_ms.unwrap_or(0.0).max(key.delay));
        self.recording.add_key(key);
    }

    /// A change of load begins a new run, so that a score never mixes two.
    pub fn run_under(&mut self, load: String) {
        if self.score.load != load {
            self.score = Score { load, ..Score::default() };
        }
    }

    pub fn pause(&mut self, now: f64) {
        self.frozen.get_or_insert_with(|| self.recording.clone());
        self.viewport.pause(now);
    }

    pub fn resume(&mut self) {
        self.frozen = None;
        self.viewport.resume();
    }

    pub fn on_show(&self) -> &Recording {
        self.frozen.as_ref().unwrap_or(&self.recording)
    }

    pub fn scene(&self, now: f64) -> Scene<'_> {
        let (from, to) = self.viewport.window(now);
        let (spans, keys) = (self.on_show().spans_around(from, to), Some(self.on_show().keys()));
        Scene { lanes: &Kind::ALL, spans, keys, from, to, playhead: None }
    }
}
