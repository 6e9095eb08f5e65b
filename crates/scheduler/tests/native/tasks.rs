use std::cell::RefCell;
use std::rc::Rc;

use idlewire_scheduler::Priority::{Background, UserBlocking, UserVisible};
use idlewire_scheduler::trace::{self, Lane};
use idlewire_scheduler::{Aborted, Controller, FakeBrowser, Idle, Scope, Task, checkpoint, now, yield_now};

use crate::support::{Log, endless_stream, ms};

const TASK: Task = Task::new("task");

#[test]
fn the_oldest_task_of_the_highest_priority_runs_next() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    TASK.priority(Background).run(log.noting("background"));
    TASK.run(log.noting("default"));
    TASK.priority(UserBlocking).run(log.noting("older blocking"));
    TASK.priority(UserVisible).run(log.noting("visible"));
    TASK.priority(UserBlocking).run(log.noting("newer blocking"));
    assert!(log.events().is_empty());
    browser.advance(0.0);
    assert_eq!(log.events(), ["older blocking", "newer blocking", "default", "visible", "background"]);
}

#[test]
fn an_urgent_task_does_not_preempt_the_one_that_is_running() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let (urgent, finish) = (log.noting("urgent"), log.noting("finished"));
    TASK.priority(Background).run(|| {
        TASK.priority(UserBlocking).run(urgent);
        FakeBrowser::spend(30.0);
        finish();
    });
    TASK.priority(Background).run(log.noting("next"));
    browser.advance(30.0);
    assert_eq!(log.events(), ["finished", "urgent", "next"]);
}

#[test]
fn tasks_keep_their_rank_among_the_pages_own() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    TASK.priority(Background).run(log.noting("background"));
    browser.queue_callback(log.noting("page"));
    TASK.priority(UserBlocking).run(log.noting("blocking"));
    browser.advance(0.0);
    assert_eq!(log.events(), ["blocking", "page", "background"]);
}

#[test]
fn long_background_work_does_not_cost_an_urgent_task_its_rank() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    endless_stream(Background);
    browser.advance(100.0);
    browser.queue_callback(log.noting("page"));
    TASK.priority(UserBlocking).run(log.noting("blocking"));
    browser.advance(0.0);
    assert_eq!(log.events(), ["blocking", "page"]);
}

#[test]
fn delayed_tasks_run_in_the_order_of_their_times_and_never_early() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    TASK.priority(UserBlocking).delay(ms(50)).run(log.noting("late"));
    TASK.priority(Background).delay(ms(10)).run(log.noting("soon"));
    browser.advance(1000.0);
    assert_eq!(log.events(), ["soon", "late"]);
    assert_eq!(log.times(), [10.0, 50.0]);
}

#[test]
fn an_aborted_task_never_runs_and_reports_the_first_reason() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let controller = Controller::default();
    let task = TASK.controller(&controller);
    let mut handles = vec![task.run(log.noting("waiting")), task.delay(ms(5)).run(log.noting("delayed"))];
    controller.abort("first");
    controller.abort("second");
    handles.push(task.run(log.noting("posted afterwards")));
    TASK.run(log.noting("bystander"));
    browser.advance(10.0);
    assert_eq!(log.events(), ["bystander"]);
    for mut handle in handles {
        assert_eq!(handle.try_result().unwrap().unwrap_err().reason(), "first");
    }
}

#[test]
fn a_late_abort_harms_neither_the_result_nor_a_newer_task() {
    let browser = FakeBrowser::new();
    let mut old = TASK.run(|| "old");
    browser.advance(0.0);
    let mut new = TASK.run(|| "new");
    old.abort("too late");
    browser.advance(0.0);
    assert_eq!([old.try_result(), new.try_result()], [Some(Ok("old")), Some(Ok("new"))]);
}

#[test]
fn a_controller_moves_its_tasks_with_their_age_except_those_of_fixed_priority() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let controller = Controller::new(Background);
    TASK.controller(&controller).priority(Background).run(log.noting("fixed"));
    TASK.run(log.noting("older"));
    TASK.controller(&controller).run(log.noting("moved"));
    TASK.run(log.noting("newer"));
    controller.set_priority(UserVisible);
    browser.advance(0.0);
    assert_eq!(log.events(), ["older", "moved", "newer", "fixed"]);
}

#[test]
fn a_raised_priority_also_raises_the_rank_among_the_pages_tasks() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let controller = Controller::new(Background);
    browser.queue_callback(log.noting("page"));
    TASK.controller(&controller).run(log.noting("raised"));
    controller.set_priority(UserBlocking);
    browser.advance(0.0);
    assert_eq!(log.events(), ["raised", "page"]);
}

#[test]
fn dropping_a_scope_cancels_its_tasks_and_those_of_scopes_that_they_own() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let (outer, inner) = (Scope::new(), Scope::new());
    let mut child = TASK.scope(&inner).delay(ms(5)).run(log.noting("child"));
    let mut parent = TASK.scope(&outer).spawn(async move {
        let _inner = inner;
        std::future::pending::<()>().await;
    });
    browser.advance(1.0);
    drop(outer);
    browser.advance(10.0);
    assert!(log.events().is_empty());
    assert_eq!(parent.try_result(), Some(Err(Aborted::SCOPE_DROPPED)));
    assert_eq!(child.try_result(), Some(Err(Aborted::SCOPE_DROPPED)));
}

#[test]
fn only_a_deadline_gets_a_background_task_past_a_stream_of_urgent_work() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    let stream = endless_stream(UserBlocking);
    TASK.priority(Background).run(log.noting("without"));
    TASK.priority(Background).delay(ms(20)).deadline(ms(100)).run(log.noting("with"));
    browser.advance(1000.0);
    assert_eq!((log.events(), log.times()), (vec!["with".into()], vec![120.0]));
    stream.abort("over");
    browser.advance(0.0);
    assert_eq!(log.events(), ["with", "without"]);
}

#[test]
fn a_deadline_also_gets_a_background_task_past_the_pages_own_backlog() {
    let browser = FakeBrowser::new();
    (0..100).for_each(|_| browser.queue_callback(|| FakeBrowser::spend(1.0)));
    let mut starts = [TASK, TASK.deadline(ms(20))].map(|task| task.priority(Background).run(now));
    browser.advance(200.0);
    assert_eq!(starts.each_mut().map(|start| start.try_result()), [Some(Ok(100.0)), Some(Ok(20.0))]);
}

#[test]
fn an_overdue_task_still_runs_in_slices_and_takes_turns_with_urgent_work() {
    let (browser, runs) = (FakeBrowser::new(), Rc::new(RefCell::new(Vec::new())));
    trace::listen({
        let runs = runs.clone();
        move |run| runs.borrow_mut().push((run.name, run.promoted, run.end - run.start))
    });
    Task::new("index").priority(Background).deadline(ms(0)).spawn(async {
        for _ in 0..12 {
            FakeBrowser::spend(1.0);
            checkpoint().await;
        }
    });
    endless_stream(UserBlocking);
    browser.advance(20.0);
    let stream = ("stream", false, 1.0);
    assert_eq!(
        runs.borrow()[..5],
        [("index", true, 5.0), stream, ("index", true, 5.0), stream, ("index", true, 2.0)]
    );
}

#[test]
fn a_task_can_run_in_the_next_frame_but_background_work_does_not() {
    let (browser, log) = (FakeBrowser::new(), Log::default());
    TASK.priority(Background).run(log.noting("background"));
    TASK.run(log.noting("older"));
    TASK.before_paint().run(log.noting("response"));
    browser.frame();
    assert_eq!(log.events(), ["older", "response"]);
    browser.advance(0.0);
    assert_eq!(log.events(), ["older", "response", "background"]);
}

#[test]
fn a_panic_fails_its_own_task_and_no_other() {
    let browser = FakeBrowser::new();
    let mut failing = TASK.run::<()>(|| panic!("on purpose"));
    let mut next = TASK.run(|| 1);
    browser.advance(0.0);
    assert_eq!(failing.try_result(), Some(Err(Aborted::PANICKED)));
    assert_eq!(next.try_result(), Some(Ok(1)));
}

#[test]
fn the_listener_hears_each_slice_and_idle_job_until_it_is_removed() {
    let (browser, runs) = (FakeBrowser::new(), Rc::new(RefCell::new(Vec::new())));
    trace::listen({
        let runs = runs.clone();
        move |run| runs.borrow_mut().push((run.name, run.lane, run.start, run.end))
    });
    let lane = Lane::Task(Background);
    TASK.priority(Background).spawn(async {
        FakeBrowser::spend(2.0);
        yield_now().await;
        FakeBrowser::spend(1.0);
    });
    Idle::new("job").run(|_| FakeBrowser::spend(4.0));
    assert_eq!([lane, Lane::Idle, Lane::Task(UserVisible)].map(trace::waiting), [1, 1, 0]);
    browser.advance(10.0);
    browser.idle_period(50.0);
    trace::stop_listening();
    TASK.run(|| ());
    browser.advance(0.0);
    assert_eq!(
        *runs.borrow(),
        [("task", lane, 0.0, 2.0), ("task", lane, 2.0, 3.0), ("job", Lane::Idle, 10.0, 14.0)]
    );
}

#[test]
fn on_a_server_work_is_dropped_and_yields_return_at_once() {
    let captured = Rc::new(());
    let (for_task, for_job) = (captured.clone(), captured.clone());
    let mut handle = TASK.run(move || drop(for_task));
    Idle::new("job").must_run().run(move |_| drop(for_job));
    assert_eq!(handle.try_result(), Some(Err(Aborted::NO_BROWSER)));
    assert_eq!(Rc::strong_count(&captured), 1);

    let mut context = std::task::Context::from_waker(std::task::Waker::noop());
    assert!(std::pin::pin!(yield_now()).poll(&mut context).is_ready());
}

#[test]
fn a_new_fake_browser_inherits_nothing_from_the_last() {
    let browser = FakeBrowser::new();
    let old = endless_stream(UserBlocking);
    Idle::new("job").run(|_| ());
    browser.advance(50.0);
    drop(browser);

    let browser = FakeBrowser::new();
    let mut new = TASK.run(now);
    old.abort("gone");
    browser.advance(0.0);
    assert_eq!((new.try_result(), trace::waiting(Lane::Idle)), (Some(Ok(0.0)), 0));
}
