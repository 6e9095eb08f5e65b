//! All that the instruments know beside the timeline, and how each thing that the page does adds to it.

use idlewire_leptos::delivery::DeliveryEvent;
use idlewire_leptos::impressions::ImpressionEvent;
use idlewire_leptos::prefetch::{Outcome, PrefetchEvent};
use idlewire_leptos::timeline::{Entry, Kind, Span};
use idlewire_search::Progress;

use super::cards::{Cards, in_words};
use super::deliveries::Deliveries;
use super::score::Score;
use crate::activity::{Event, Source, WorkerPrice};

#[derive(Debug, Default)]
pub struct Notes {
    pub seen: usize,
    pub deliveries: Deliveries,
    pub cards: Cards,
    pub score: Score,
    /// By [`Kind`].
    pub runs: [usize; Kind::ALL.len()],
    /// `None` until the archive's download has begun.
    pub index: Option<Progress>,
    pub answered_by: Option<Source>,
    pub worker: Option<WorkerPrice>,
    /// Those that reached the server.
    pub prefetches: usize,
    pub cached_prefetches: usize,
    prefetching: Vec<(String, f64)>,
    /// What taking these notes and showing them has cost.
    pub cost_ms: f64,
}

impl Notes {
    /// Returns what the event adds to the timeline.
    pub fn hear(&mut self, event: &Event, now: f64) -> Option<Span> {
        match event {
            Event::Impression(ImpressionEvent::Observed { start }) => {
                // Cards may have been added.
                self.cards.revision += 1;
                return Some(Span::new("observer", Kind::Observer, *start, now));
            }
            Event::Animated { name, start } => return Some(Span::new(*name, Kind::Render, *start, now)),
            Event::WorkerRan { name, start, end } => {
                return Some(Span::new(name.clone(), Kind::Worker, *start, *end));
            }
            Event::WorkerPrice(price) => self.worker = Some(*price),
            Event::Ran(run) => return Span::of_run(run),
            Event::Delivery(event) => return self.hear_delivery(event, now),
            Event::Prefetch(event) => return self.hear_prefetch(event, now),
            Event::Impression(ImpressionEvent::Seen { key, .. }) => self.see(key),
            Event::Impression(ImpressionEvent::Dwelt { key, .. }) => {
                self.cards.change(key, |card| card.is_viewable = true);
            }
            Event::Indexing(progress) => self.index = Some(*progress),
            Event::Searched(source) => self.answered_by = Some(*source),
            _ => {}
        }
        None
    }

    pub(super) fn see(&mut self, id: &str) {
        self.seen += 1;
        self.score.scrolling.seen += 1;
        self.cards.see(id);
    }

    /// Takes in what the timeline has recorded.
    pub fn count(&mut self, entry: &Entry) {
        let score = &mut self.score;
        match entry {
            Entry::Key(key) => {
                let worst =
                    if key.is_tap { &mut score.worst_tap_delay_ms } else { &mut score.worst_key_delay_ms };
                *worst = Some(worst.unwrap_or(0.0).max(key.delay));
            }
            Entry::Span(span) if span.kind.holds_main_thread() => {
                let ms = span.end - span.start;
                self.runs[span.kind as usize] += 1;
                score.longest_ms = score.longest_ms.max(ms);
                score.scrolling.has_scrolled |= span.name == "scroll";
                if span.kind == Kind::Observer {
                    score.scrolling.observer_ms += ms;
                    score.scrolling.slowest_callback_ms = score.scrolling.slowest_callback_ms.max(ms);
                }
            }
            Entry::Span(_) => {}
        }
    }

    /// A change of load or of slices begins a new run, so that a score never mixes two.
    /// Returns the one that ended.
    pub fn run_under(&mut self, load: String, slices: Option<String>) -> Option<Score> {
        let is_new = self.score.load != load || self.score.slices != slices;
        is_new.then(|| std::mem::replace(&mut self.score, Score { load, slices, ..Score::default() }))
    }

    fn hear_delivery(&mut self, event: &DeliveryEvent, now: f64) -> Option<Span> {
        match event {
            DeliveryEvent::Queued(message) => {
                self.score.scrolling.beacons += 1;
                self.deliveries.made(message);
            }
            DeliveryEvent::Sent { message, by_beacon } => self.deliveries.sent(message, *by_beacon, now),
            DeliveryEvent::Answered { message, status } => {
                let delivery = self.deliveries.answered(message, *status)?;
                if delivery.is_own && delivery.answer.is_stored() {
                    delivery.ids.iter().for_each(|id| self.cards.change(id, |card| card.is_sent = true));
                }
                let name = format!("POST /i seq={}: {}", delivery.seq, delivery.answer.text());
                return Some(Span::new(name, Kind::Network, delivery.sent_at, now));
            }
        }
        None
    }

    fn hear_prefetch(&mut self, event: &PrefetchEvent, now: f64) -> Option<Span> {
        match event {
            PrefetchEvent::Started(id) => {
                self.prefetching.push((id.clone(), now));
                let most = &mut self.score.scrolling.most_prefetches;
                *most = self.prefetching.len().max(*most);
                None
            }
            PrefetchEvent::Ended(id, outcome) => {
                self.prefetches += usize::from(*outcome == Outcome::Fetched);
                self.cached_prefetches += usize::from(*outcome == Outcome::FromCache);
                let place = self.prefetching.iter().position(|(other, _)| other == id)?;
                let (_, start) = self.prefetching.swap_remove(place);
                self.cards.change(id, |card| card.prefetch = Some(*outcome));
                Some(Span::new(
                    format!("prefetch /a/{id}: {}", in_words(*outcome)),
                    Kind::Network,
                    start,
                    now,
                ))
            }
        }
    }
}
