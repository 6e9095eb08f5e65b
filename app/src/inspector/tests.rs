use std::sync::Arc;

use idlewire_leptos::delivery::{DeliveryEvent, Message};
use idlewire_leptos::prefetch::{Outcome, PrefetchEvent};
use idlewire_leptos::timeline::{Entry, Key};

use super::Notes;
use super::deliveries::{Answer, MOST_BATCHES, Tally};
use super::score::{Score, Scrolling};
use crate::activity::Event;

fn message(seq: usize) -> Arc<Message> {
    let body = format!(r#"{{"view":"k3v9x0q2","seq":{seq},"reason":"idle","ids":["a"]}}"#);
    Arc::new(Message { key: format!("k3v9x0q2:{seq}"), body, made: 0 })
}

fn answered(seq: usize, status: Option<u16>) -> Event {
    Event::Delivery(DeliveryEvent::Answered { message: message(seq), status })
}

#[test]
fn only_the_latest_batches_are_kept_but_all_are_counted() {
    let mut notes = Notes::default();
    (0..2 * MOST_BATCHES).for_each(|seq| notes.deliveries.made(&message(seq)));
    assert_eq!(
        (notes.deliveries.latest.len(), notes.deliveries.tally.batches),
        (MOST_BATCHES, 2 * MOST_BATCHES)
    );
}

#[test]
fn a_card_is_queued_until_the_server_has_stored_it() {
    let mut notes = Notes::default();
    notes.see("a");
    let mut after = |event| {
        notes.hear(&event, 0.0);
        notes.cards.label("a").unwrap()
    };
    assert_eq!(after(Event::Delivery(DeliveryEvent::Queued(message(0)))), "seen · queued");
    assert_eq!(after(answered(0, Some(503))), "seen · queued");
    assert_eq!(after(answered(0, Some(204))), "seen · sent");
}

#[test]
fn only_a_prefetch_that_reached_the_server_is_called_one() {
    let outcomes = [Outcome::Fetched, Outcome::FromCache, Outcome::Failed].map(|outcome| {
        let mut notes = Notes::default();
        notes.see("a");
        for event in [PrefetchEvent::Started("a".into()), PrefetchEvent::Ended("a".into(), outcome)] {
            notes.hear(&Event::Prefetch(event), 0.0);
        }
        format!(
            "{}: {}",
            notes.prefetches,
            notes.cards.label("a").unwrap().trim_start_matches("seen · queued · ")
        )
    });
    assert_eq!(outcomes, ["1: prefetched", "0: from cache", "0: prefetch failed"]);
}

#[test]
fn a_batch_from_an_earlier_page_is_listed_but_not_counted() {
    let mut notes = Notes::default();
    notes.see("a");
    for status in [None, Some(204)] {
        notes.hear(&Event::Delivery(DeliveryEvent::Sent { message: message(4), by_beacon: false }), 0.0);
        notes.hear(&answered(4, status), 1.0);
    }
    let listed: Vec<_> =
        notes.deliveries.latest.iter().map(|it| (it.heading(), it.attempts, it.answer)).collect();
    assert_eq!(listed, [("view=k3v9x0q2 seq=4 size=1 reason=idle".to_owned(), 2, Answer::Status(204))]);
    assert_eq!((notes.score.scrolling.beacons, notes.deliveries.tally), (0, Tally::default()));
    assert_eq!(notes.cards.label("a").unwrap(), "seen · queued");
}

#[test]
fn a_change_of_load_begins_a_new_score() {
    let mut notes = Notes::default();
    notes.run_under("slow".into(), None);
    notes.count(&Entry::Key(Key::new(0.0, 200.0)));
    assert_eq!(notes.run_under("slow".into(), None), None);
    assert_eq!(notes.run_under("none".into(), None).unwrap().worst_key_delay_ms, Some(200.0));
    assert_eq!(notes.score.worst_key_delay_ms, None);
}

#[test]
fn a_visit_replaces_only_the_figures_of_what_it_tried() {
    let scrolled = |seen| Scrolling { has_scrolled: true, seen, ..Scrolling::default() };
    let kept = Score {
        worst_key_delay_ms: Some(200.0),
        longest_ms: 240.0,
        scrolling: scrolled(30),
        ..Score::default()
    };
    let empty = Score {
        longest_ms: 3.0,
        scrolling: Scrolling { seen: 4, ..Scrolling::default() },
        ..Score::default()
    };
    assert_eq!(empty.over(Some(kept.clone())), kept);
    assert_eq!(Score { scrolling: scrolled(5), ..Score::default() }.over(Some(kept.clone())), kept);
    let again = Score { scrolling: scrolled(20), ..Score::default() }.over(Some(kept));
    assert_eq!((again.worst_key_delay_ms, again.scrolling.seen), (Some(200.0), 20));
}
