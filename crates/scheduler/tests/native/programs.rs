//! Generated programs on the whole runtime: what holds whatever the order.

use std::cell::RefCell;
use std::rc::Rc;

use idlewire_scheduler::{Controller, FakeBrowser, Handle, Priority, Task, now, yield_behind, yield_now};
use proptest::prelude::*;

use crate::support::{any_priority, endless_stream, ms, seeded};

const CONTROLLERS: usize = 4;
const LONGEST_SLICE: u8 = 8;

#[derive(Clone, Debug)]
enum Effect {
    Abort(usize),
    SetPriority(usize, Priority),
}

#[derive(Clone, Debug)]
struct Slice {
    cost: u8,
    effect: Option<Effect>,
    yields_behind: bool,
}

#[derive(Clone, Debug)]
struct Script {
    /// How long the page runs before it posts this task.
    after: u8,
    priority: Option<Priority>,
    controller: usize,
    delay: u8,
    deadline: Option<u8>,
    slices: Vec<Slice>,
}

fn any_program() -> impl Strategy<Value = Vec<Script>> {
    let effect = prop_oneof![
        1 => (0..CONTROLLERS).prop_map(Effect::Abort),
        4 => (0..CONTROLLERS, any_priority()).prop_map(|(which, to)| Effect::SetPriority(which, to)),
    ];
    let slice = (0..=LONGEST_SLICE, prop::option::weighted(0.3, effect), any::<bool>())
        .prop_map(|(cost, effect, yields_behind)| Slice { cost, effect, yields_behind });
    let script = (
        0..20u8,
        prop::option::of(any_priority()),
        0..CONTROLLERS,
        prop_oneof![Just(0), 1..50u8],
        prop::option::of(0..50u8),
        prop::collection::vec(slice, 1..5),
    );
    let script = script.prop_map(|(after, priority, controller, delay, deadline, slices)| Script {
        after,
        priority,
        controller,
        delay,
        deadline,
        slices,
    });
    prop::collection::vec(script, 1..16)
}

struct Posted {
    script: Script,
    may_start: f64,
    /// When each slice began, and whether the task had been aborted by then.
    ran: Rc<RefCell<Vec<(f64, bool)>>>,
    controller: Controller,
    handle: Handle<()>,
}

fn post(script: Script, controllers: &[Controller; CONTROLLERS]) -> Posted {
    let controller = controllers[script.controller].clone();
    let mut task = Task::new("generated").controller(&controller).delay(ms(script.delay.into()));
    task = script.priority.map_or(task, |priority| task.priority(priority));
    task = script.deadline.map_or(task, |deadline| task.deadline(ms(deadline.into())));

    let ran = Rc::new(RefCell::new(Vec::new()));
    let (record, controllers, own) = (ran.clone(), controllers.clone(), controller.clone());
    let slices = script.slices.clone();
    let handle = task.spawn(async move {
        for slice in slices {
            record.borrow_mut().push((now(), own.aborted().is_some()));
            FakeBrowser::spend(slice.cost.into());
            match slice.effect {
                Some(Effect::Abort(which)) => controllers[which].abort("generated"),
                Some(Effect::SetPriority(which, to)) => controllers[which].set_priority(to),
                None => {}
            }
            if slice.yields_behind { yield_behind().await } else { yield_now().await }
        }
    });
    Posted { may_start: now() + f64::from(script.delay), script, ran, controller, handle }
}

fn run(program: Vec<Script>, stream: Option<Priority>) -> Vec<Posted> {
    let browser = FakeBrowser::new();
    stream.map(endless_stream);
    let controllers = std::array::from_fn(|which| Controller::new(Priority::ALL[which % 3]));
    let mut posted = Vec::new();
    for script in program {
        browser.advance(script.after.into());
        posted.push(post(script, &controllers));
    }
    browser.advance(2000.0);
    posted
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_slice_runs_once_unless_its_task_is_aborted(program in any_program()) {
        for mut task in run(program, None) {
            match task.handle.try_result() {
                Some(Ok(())) => prop_assert_eq!(task.ran.borrow().len(), task.script.slices.len()),
                Some(Err(reason)) => prop_assert_eq!(Some(&reason), task.controller.aborted()),
                None => prop_assert!(false, "lost: {:?}", task.script),
            }
        }
    }

    #[test]
    fn nothing_runs_early_or_after_its_abort(program in any_program()) {
        for task in run(program, None) {
            for &(start, aborted) in task.ran.borrow().iter() {
                prop_assert!(start >= task.may_start && !aborted);
            }
        }
    }

    #[test]
    fn past_its_deadline_a_task_waits_one_round_at_most(program in any_program(), stream in any_priority()) {
        // In a round each overdue task has a slice, and so has one other task before it.
        let round = (2 * program.len() + 1) as f64 * f64::from(LONGEST_SLICE);
        for task in run(program, Some(stream)) {
            let Some(deadline) = task.script.deadline else { continue };
            prop_assert!(task.handle.is_finished());
            let mut waiting_since = task.may_start + f64::from(deadline);
            for &(start, _) in task.ran.borrow().iter() {
                prop_assert!(start - waiting_since <= round);
                waiting_since = waiting_since.max(start);
            }
        }
    }
}
