use std::sync::Arc;

use super::outbox::{BYTES_IN_FLIGHT, Message, Outbox, is_final};

fn message(key: &str, bytes: usize) -> Arc<Message> {
    Arc::new(Message { key: key.into(), body: "x".repeat(bytes), made: 0 })
}

#[test]
fn retries_double_to_thirty_seconds_unless_the_server_names_a_time() {
    let mut outbox = Outbox::default();
    outbox.add(message("a", 10));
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
    ["a", "b", "c", "a"].iter().for_each(|key| outbox.add(message(key, BYTES_IN_FLIGHT / 2)));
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
fn a_message_expires_after_a_day() {
    assert!(!message("a", 1).has_expired(86_400_000));
    assert!(message("a", 1).has_expired(86_400_001));
}
