use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;
use std::task::{Context, Waker};

use idlewire_scheduler::Priority::{Background, UserBlocking, UserVisible};
use idlewire_scheduler::{
    Controller, FakeBrowser, Task, for_each_sliced, trace, unsliced, yield_behind, yield_now,
};

use crate::support::{Log, ms};

const TASK: Task = Task::new("task");

/// The lengths of the slices in which `task` gets through items of these costs.
fn slices(task: Task, costs: Vec<f64>) -> Vec<String> {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    trace::listen({
        let log = log.clone();
        move |run| log.note(run.end - run.start)
    });
    task.spawn(for_each_sliced(costs, FakeBrowser::spend));
    browser.advance(1000.0);
    assert_eq!(browser.tasks_run(), log.events().len(), "each slice is a browser task");
    log.events()
}

fn two_tasks_that_pause<F: Future + 'static>(pause: fn() -> F) -> String {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    for name in ["A", "B"] {
        let log = log.clone();
        TASK.spawn(async move {
            for _ in 0..3 {
                log.note(name);
                pause().await;
            }
        });
    }
    browser.advance(0.0);
    log.events().concat()
}

#[test]
fn a_task_continues_ahead_of_its_peers_or_behind_them() {
    assert_eq!(two_tasks_that_pause(yield_now), "AAABBB");
    assert_eq!(two_tasks_that_pause(yield_behind), "ABABAB");
}

#[test]
fn a_continuation_keeps_its_priority_also_across_other_awaits() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let inner = log.clone();
    TASK.priority(Background).spawn(async move {
        TASK.delay(ms(5)).run(|| ()).await.unwrap();
        TASK.priority(Background).run(inner.noting("peer"));
        TASK.run(inner.noting("higher"));
        yield_now().await;
        inner.note("continued");
    });
    browser.advance(5.0);
    assert_eq!(log.events(), ["higher", "continued", "peer"]);
}

#[test]
fn a_continuation_follows_its_controllers_priority() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let controller = Controller::new(UserBlocking);
    let (own, continued) = (controller.clone(), log.noting("continued"));
    TASK.controller(&controller).spawn(async move {
        own.set_priority(Background);
        yield_now().await;
        continued();
    });
    TASK.run(log.noting("visible"));
    browser.advance(0.0);
    assert_eq!(log.events(), ["visible", "continued"]);
}

#[test]
fn slices_are_cut_by_time_and_overrun_by_one_item_at_most() {
    assert_eq!(slices(TASK, vec![1.0; 12]), ["5", "5", "2"]);
    assert_eq!(slices(TASK, vec![0.125; 80]), ["5", "5"]);
    assert_eq!(slices(TASK, vec![4.0, 30.0, 2.0, 2.0, 2.0, 1.0]), ["34", "6", "1"]);
    assert_eq!(slices(TASK.slice(ms(16)), vec![1.0; 40]), ["16", "16", "8"]);
}

#[test]
fn small_tasks_share_a_browser_task_for_one_slice() {
    let browser = FakeBrowser::new();
    for _ in 0..100 {
        TASK.run(|| FakeBrowser::spend(0.5));
    }
    browser.advance(50.0);
    assert_eq!(browser.tasks_run(), 10);
}

#[test]
fn stale_work_stops_at_its_next_yield_whoever_aborts_it() {
    for aborts_itself in [false, true] {
        let (browser, controller, done) = (FakeBrowser::new(), Controller::default(), Rc::new(Cell::new(0)));
        let (own, count) = (controller.clone(), done.clone());
        let mut search = TASK.controller(&controller).spawn(for_each_sliced(1..100, move |item| {
            FakeBrowser::spend(1.0);
            count.set(item);
            if aborts_itself && item == 7 {
                own.abort("stale");
            }
        }));
        if !aborts_itself {
            TASK.priority(UserBlocking).delay(ms(7)).run(move || controller.abort("stale"));
        }
        browser.advance(1000.0);
        assert_eq!(done.get(), 10);
        assert_eq!(Rc::strong_count(&done), 1, "the future is dropped");
        assert_eq!(search.try_result().unwrap().unwrap_err().reason(), "stale");
    }
}

#[test]
fn a_chain_of_yields_lets_the_pages_callbacks_run_within_three_slices() {
    for task in [TASK.priority(UserVisible), TASK.priority(UserBlocking), TASK.deadline(ms(0))] {
        let (browser, log) = (FakeBrowser::new(), Log::default());
        task.spawn(for_each_sliced(std::iter::repeat(1.0), FakeBrowser::spend));
        for round in 0..20 {
            browser.advance(f64::from(round));
            let queued = idlewire_scheduler::now();
            browser.queue_callback(log.noting("timer"));
            browser.advance(30.0);
            assert!(log.times()[round as usize] - queued <= 15.0, "{task:?}");
        }
    }
}

#[test]
fn slow_frames_between_slices_do_not_let_a_chain_of_yields_starve_the_page() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    TASK.spawn(for_each_sliced(std::iter::repeat(1.0), FakeBrowser::spend));
    browser.queue_callback(log.noting("timer"));
    for _ in 0..3 {
        browser.advance(0.0);
        FakeBrowser::spend(20.0);
    }
    assert_eq!(log.events(), ["timer"]);
}

#[test]
fn another_executors_future_can_be_sliced_too() {
    let (browser, done) = (FakeBrowser::new(), Cell::new(0));
    let mut work = pin!(for_each_sliced(1..=12, |item| {
        FakeBrowser::spend(1.0);
        done.set(item);
    }));
    let mut paused_after = Vec::new();
    while work.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
        paused_after.push(done.get());
        browser.advance(0.0);
    }
    assert_eq!((paused_after, done.get()), (vec![1, 6, 11], 12));
}

#[test]
fn a_panic_in_unsliced_work_does_not_turn_yielding_off() {
    let browser = FakeBrowser::new();
    TASK.spawn::<()>(unsliced(async { panic!("on purpose") }));
    let yielding = TASK.spawn(yield_behind());
    let mut next = TASK.run(move || yielding.is_finished());
    browser.advance(0.0);
    assert_eq!(next.try_result(), Some(Ok(false)));
}
