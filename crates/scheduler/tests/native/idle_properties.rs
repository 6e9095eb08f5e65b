//! Generated visits: jobs are queued while the page is busy, idle, hidden and shown.

use std::cell::RefCell;
use std::rc::Rc;

use idlewire_scheduler::{FakeBrowser, Idle, now};
use proptest::prelude::*;

use crate::support::{ms, seeded};

#[derive(Clone, Debug)]
enum Step {
    Queue { must_run: bool, key: Option<u8>, timeout: u16, cost: u8 },
    Busy(u16),
    IdlePeriod(u8),
    SetHidden(bool),
}

fn any_step() -> impl Strategy<Value = Step> {
    prop_oneof![
        8 => (any::<bool>(), prop::option::of(0..3u8), 0..2000u16, 0..4u8)
            .prop_map(|(must_run, key, timeout, cost)| Step::Queue { must_run, key, timeout, cost }),
        3 => (0..600u16).prop_map(Step::Busy),
        2 => (0..8u8).prop_map(Step::IdlePeriod),
        1 => any::<bool>().prop_map(Step::SetHidden),
    ]
}

/// A job that should still run.
#[derive(Debug)]
struct Owed {
    number: usize,
    key: Option<u8>,
    must_run: bool,
    due: f64,
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_job_runs_once_and_in_time_unless_replaced_or_dropped_on_hiding(
        steps in prop::collection::vec(any_step(), 0..80),
        has_idle_callback: bool,
    ) {
        let browser = if has_idle_callback { FakeBrowser::new() } else { FakeBrowser::without_idle_callback() };
        let owed = Rc::new(RefCell::new(Vec::<Owed>::new()));
        // A panic in a job is caught, so faults are collected.
        let faults = Rc::new(RefCell::new(Vec::new()));
        let all_work: f64 =
            steps.iter().map(|step| if let Step::Queue { cost, .. } = step { f64::from(*cost) } else { 0.0 }).sum();

        for (number, step) in steps.into_iter().enumerate() {
            match step {
                Step::Queue { must_run, key, timeout, cost } => {
                    let mut new = Owed { number, key, must_run, due: now() + f64::from(timeout) };
                    for old in owed.borrow_mut().extract_if(.., |old| key.is_some() && old.key == key) {
                        new.must_run |= old.must_run;
                        new.due = new.due.min(old.due);
                    }
                    owed.borrow_mut().push(new);

                    let mut job = Idle::new("generated").timeout(ms(timeout.into()));
                    job = if must_run { job.must_run() } else { job };
                    job = key.into_iter().fold(job, |job, key| job.key(key.to_string()));
                    let (owed, faults) = (owed.clone(), faults.clone());
                    job.run(move |_| {
                        let job = owed.borrow_mut().extract_if(.., |job| job.number == number).next();
                        let jumps = |job: &Owed| !job.must_run && owed.borrow().iter().any(|other| other.must_run);
                        if job.as_ref().is_none_or(|job| now() > job.due + all_work || jumps(job)) {
                            faults.borrow_mut().push((number, now(), job));
                        }
                        FakeBrowser::spend(cost.into());
                    });
                }
                Step::Busy(ms) => browser.advance(ms.into()),
                Step::IdlePeriod(ms) => browser.idle_period(ms.into()),
                Step::SetHidden(hidden) => {
                    owed.borrow_mut().retain(|job| job.must_run || !hidden);
                    browser.set_hidden(hidden);
                    prop_assert!(!hidden || owed.borrow().is_empty());
                }
            }
        }
        browser.advance(3000.0);
        prop_assert!(owed.borrow().is_empty(), "lost: {:?}", owed);
        prop_assert!(faults.borrow().is_empty(), "unwanted, late or out of turn: {:?}", faults);
    }
}
