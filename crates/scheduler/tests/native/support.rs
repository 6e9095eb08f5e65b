use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use idlewire_scheduler::{FakeBrowser, Handle, Priority, Task, now, yield_behind};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

pub const fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

/// What happened, and when.
#[derive(Clone, Default)]
pub struct Log(Rc<RefCell<Vec<(String, f64)>>>);

impl Log {
    pub fn note(&self, event: impl ToString) {
        self.0.borrow_mut().push((event.to_string(), now()));
    }

    /// Work that notes `event`.
    pub fn noting(&self, event: &'static str) -> impl FnOnce() + use<> {
        let log = self.clone();
        move || log.note(event)
    }

    pub fn events(&self) -> Vec<String> {
        self.0.borrow().iter().map(|(event, _)| event.clone()).collect()
    }

    pub fn times(&self) -> Vec<f64> {
        self.0.borrow().iter().map(|(_, time)| *time).collect()
    }
}

/// Keeps work of this priority queued until it is aborted, a millisecond at a time.
pub fn endless_stream(priority: Priority) -> Handle<()> {
    Task::new("stream").priority(priority).spawn(async {
        loop {
            FakeBrowser::spend(1.0);
            yield_behind().await;
        }
    })
}

/// The same cases on every run, unless `PROPTEST_RNG_SEED` or `PROPTEST_CASES` asks for others.
pub fn seeded() -> ProptestConfig {
    let config = ProptestConfig::default();
    let rng_seed = if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, ..config }
}

pub fn any_priority() -> impl Strategy<Value = Priority> {
    prop::sample::select(&Priority::ALL[..])
}
