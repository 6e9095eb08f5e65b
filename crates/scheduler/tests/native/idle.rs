use idlewire_scheduler::queue::IdleQueue;
use idlewire_scheduler::trace::{self, Lane};
use idlewire_scheduler::{FakeBrowser, Idle, Priority, Scope};

use crate::support::{Log, endless_stream, ms};

const CAP: usize = IdleQueue::<()>::CAP;

fn optional() -> Idle {
    Idle::new("optional")
}

fn must_run() -> Idle {
    Idle::new("must run").must_run()
}

/// Queues a job that notes its name and why it ran, then takes `cost` milliseconds.
fn queue(log: &Log, job: Idle, name: impl ToString, cost: f64) {
    let (log, name) = (log.clone(), name.to_string());
    job.run(move |reason| {
        log.note(format!("{name} {reason:?}"));
        FakeBrowser::spend(cost);
    });
}

#[test]
fn jobs_that_must_run_go_first_and_each_kind_keeps_its_order() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    for (job, name) in [(optional(), "a"), (must_run(), "b"), (optional(), "c"), (must_run(), "d")] {
        queue(&log, job, name, 1.0);
    }
    browser.advance(100.0);
    assert!(log.events().is_empty());
    browser.idle_period(50.0);
    browser.advance(5000.0);
    assert_eq!(log.events(), ["b Idle", "d Idle", "a Idle", "c Idle"]);
}

#[test]
fn a_job_starts_only_while_more_than_two_milliseconds_remain() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    (0..6).for_each(|name| queue(&log, optional(), name, 1.0));
    browser.idle_period(5.0);
    assert_eq!(log.events().len(), 3);
    browser.idle_period(2.5);
    assert_eq!(log.events().len(), 4);
}

#[test]
fn idle_periods_too_short_to_use_do_not_restart_the_wait() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    queue(&log, optional(), "a", 0.0);
    for _ in 0..30 {
        browser.advance(100.0);
        browser.idle_period(2.0);
    }
    assert_eq!((log.events(), log.times()), (vec!["a Timeout".into()], vec![2000.0]));
}

#[test]
fn each_jobs_wait_runs_from_when_it_was_queued() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    queue(&log, optional(), "a", 1.0);
    browser.advance(500.0);
    queue(&log, optional(), "b", 1.0);
    browser.idle_period(3.0);
    browser.advance(5000.0);
    assert_eq!(log.times(), [500.0, 2500.0]);
}

#[test]
fn a_shorter_timeout_brings_the_drain_forward() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    queue(&log, optional(), "a", 0.0);
    queue(&log, must_run().timeout(ms(300)), "b", 0.0);
    browser.advance(5000.0);
    assert_eq!(log.times(), [300.0, 300.0]);
}

#[test]
fn a_stream_of_urgent_work_does_not_hold_up_the_timeout() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    endless_stream(Priority::UserBlocking);
    queue(&log, optional(), "a", 0.0);
    browser.advance(3000.0);
    assert_eq!(log.times(), [2000.0]);
}

#[test]
fn after_a_timeout_the_queue_drains_in_pieces_of_five_jobs_or_one_slice() {
    for (cost, expected) in [(0.125, vec![5, 5, 2]), (2.0, vec![3, 3, 3, 3])] {
        let (browser, log) = (FakeBrowser::new(), Log::default());
        (0..12).for_each(|name| queue(&log, optional(), name, cost));
        browser.advance(1999.0);
        browser.advance(1.0);
        let mut pieces = vec![log.events().len()];
        for _ in 1..expected.len() {
            // The clock moves past the end of this, so it runs one browser task.
            browser.advance(0.0);
            pieces.push(log.events().len() - pieces.iter().sum::<usize>());
        }
        assert_eq!(pieces, expected);
    }
}

#[test]
fn a_job_that_queues_itself_on_a_busy_page_waits_anew_each_time() {
    fn again(log: Log) {
        optional().run(move |_| {
            log.note("ran");
            again(log);
        });
    }
    let (browser, log) = (FakeBrowser::new(), Log::default());
    again(log.clone());
    browser.advance(7000.0);
    assert_eq!(log.times(), [2000.0, 4000.0, 6000.0]);
}

#[test]
fn without_idle_callbacks_a_timer_stands_in_and_its_budget_counts_down() {
    let (browser, log) = (FakeBrowser::without_idle_callback(), Log::default());
    (0..4).for_each(|name| queue(&log, optional(), name, 1.0));
    browser.advance(1000.0);
    assert_eq!(log.times(), [200.0, 201.0, 202.0, 403.0]);
    assert_eq!(log.events()[3], "3 Idle");
}

#[test]
fn without_idle_callbacks_a_busy_page_still_drains_on_the_timeout() {
    let (browser, log) = (FakeBrowser::without_idle_callback(), Log::default());
    endless_stream(Priority::UserVisible);
    queue(&log, optional(), "a", 0.0);
    browser.advance(3000.0);
    assert_eq!((log.events(), log.times()), (vec!["a Timeout".into()], vec![2000.0]));
}

#[test]
fn hiding_the_page_runs_all_that_must_run_at_once_and_drops_the_rest() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    queue(&log, optional(), "prefetch", 0.0);
    (0..8).for_each(|_| queue(&log, must_run(), "beacon", 10.0));
    browser.set_hidden(true);
    assert_eq!(log.events(), ["beacon Hidden"; 8]);
    browser.set_hidden(false);
    browser.idle_period(50.0);
    browser.advance(5000.0);
    assert_eq!(log.events().len(), 8);
}

#[test]
fn what_must_run_does_not_wait_while_hidden_and_waits_again_once_shown() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    browser.set_hidden(true);
    queue(&log, must_run(), "hidden", 0.0);
    browser.advance(0.0);
    browser.set_hidden(false);
    queue(&log, must_run(), "shown", 0.0);
    browser.advance(100.0);
    browser.idle_period(50.0);
    assert_eq!(log.events(), ["hidden Hidden", "shown Idle"]);
    assert_eq!(log.times(), [0.0, 100.0]);
}

#[test]
fn a_job_that_queues_itself_cannot_hang_a_closing_page() {
    fn again() {
        must_run().run(|_| again());
    }
    let browser = FakeBrowser::new();
    again();
    browser.set_hidden(true);
    assert_eq!(trace::waiting(Lane::Idle), 1);
}

#[test]
fn the_newest_job_with_a_key_takes_the_place_and_timeout_of_the_first() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    queue(&log, optional().key("save"), "old", 0.0);
    browser.advance(1500.0);
    queue(&log, optional().key("other"), "other", 0.0);
    queue(&log, optional().key("save"), "new", 0.0);
    browser.advance(500.0);
    assert_eq!(log.events(), ["new Timeout", "other Timeout"]);
}

#[test]
fn at_the_cap_only_the_oldest_optional_jobs_are_dropped() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    queue(&log, must_run(), "beacon", 0.0);
    (0..CAP + 9).for_each(|name| queue(&log, optional(), name, 0.0));
    browser.idle_period(50.0);
    assert_eq!(log.events().len(), CAP);
    assert_eq!(log.events()[..2], ["beacon Idle", "10 Idle"]);
}

#[test]
fn too_many_jobs_that_must_run_are_drained_without_a_wait() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    (0..=CAP).for_each(|name| queue(&log, must_run(), name, 0.0));
    browser.advance(0.0);
    assert_eq!(log.events().len(), CAP + 1);
}

#[test]
fn a_job_that_panics_does_not_stop_the_rest_however_they_are_run() {
    let triggers: [fn(&FakeBrowser); 3] =
        [|page| page.idle_period(50.0), |page| page.advance(2000.0), |page| page.set_hidden(true)];
    for trigger in triggers {
        let (browser, log) = (FakeBrowser::new(), Log::default());
        must_run().run(|_| panic!("on purpose"));
        queue(&log, must_run(), "next", 0.0);
        trigger(&browser);
        assert_eq!(log.events().len(), 1);
    }
}

#[test]
fn dropping_a_scope_cancels_its_jobs() {
    let (browser, log, scope) = (FakeBrowser::new(), Log::default(), Scope::new());
    queue(&log, must_run().scope(&scope), "scoped", 0.0);
    queue(&log, optional(), "free", 0.0);
    drop(scope);
    browser.idle_period(50.0);
    assert_eq!(log.events(), ["free Idle"]);
}
