//! Which key to prefetch next.

#[derive(Debug)]
pub struct Queue {
    at_once: usize,
    fresh_ms: f64,
    waiting: Vec<String>,
    running: Vec<String>,
    /// Each with the time at which it arrived.
    fresh: Vec<(String, f64)>,
}

impl Queue {
    pub fn new(at_once: usize, fresh_ms: f64) -> Self {
        Self { at_once, fresh_ms, waiting: Vec::new(), running: Vec::new(), fresh: Vec::new() }
    }

    /// It joins the queue, unless it is there, on its way or still fresh.
    pub fn want(&mut self, key: &str, now: f64) {
        self.fresh.retain(|(_, at)| now - at < self.fresh_ms);
        let mut known = self.waiting.iter().chain(&self.running).chain(self.fresh.iter().map(|(key, _)| key));
        if !known.any(|other| other == key) {
            self.waiting.push(key.to_owned());
        }
    }

    pub fn can_start(&self) -> bool {
        self.running.len() < self.at_once && !self.waiting.is_empty()
    }

    /// The oldest key that is still in view. Those before it are dropped.
    pub fn start_next(&mut self, is_in_view: impl Fn(&str) -> bool) -> Option<String> {
        while self.can_start() {
            let key = self.waiting.remove(0);
            if is_in_view(&key) {
                self.running.push(key.clone());
                return Some(key);
            }
        }
        None
    }

    /// `arrived` is `None` if it failed.
    pub fn finish(&mut self, key: &str, arrived: Option<f64>) {
        self.running.retain(|running| running != key);
        self.fresh.extend(arrived.map(|at| (key.to_owned(), at)));
    }

    pub fn drop_waiting(&mut self) {
        self.waiting.clear();
    }
}

#[test]
fn two_run_at_once_and_one_that_has_left_is_skipped() {
    let mut queue = Queue::new(2, 1000.0);
    ["a", "gone", "b", "a", "c"].iter().for_each(|key| queue.want(key, 0.0));
    let next = |queue: &mut Queue| queue.start_next(|key| key != "gone");
    assert_eq!(
        [next(&mut queue), next(&mut queue), next(&mut queue)],
        [Some("a".into()), Some("b".into()), None]
    );
    queue.finish("a", Some(0.0));
    assert_eq!(next(&mut queue), Some("c".into()));
}

#[test]
fn one_that_failed_or_has_expired_is_made_again() {
    let mut queue = Queue::new(2, 1000.0);
    let mut is_made = |now, arrived| {
        queue.want("a", now);
        queue.start_next(|_| true).inspect(|key| queue.finish(key, arrived)).is_some()
    };
    let made = [is_made(0.0, None), is_made(10.0, Some(10.0)), is_made(1009.0, None), is_made(1010.0, None)];
    assert_eq!(made, [true, true, false, true]);
}
