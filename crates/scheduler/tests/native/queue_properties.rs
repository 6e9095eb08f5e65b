//! The task queue against a list that is searched from end to end for every answer.

use std::cmp::Reverse;

use idlewire_scheduler::Priority;
use idlewire_scheduler::queue::{Plan, Resume, TaskId, TaskQueue, Turn, Why};
use proptest::prelude::*;
use proptest::sample::Index;

use crate::support::{any_priority, seeded};

#[derive(Clone, Copy, PartialEq)]
enum State {
    Delayed,
    InLine(Resume),
    Out,
    Gone,
}

struct Listed {
    id: TaskId,
    priority: Priority,
    state: State,
    joined: usize,
    starts: f64,
    deadline: Option<f64>,
}

#[derive(Default)]
struct Reference {
    tasks: Vec<Listed>,
    joins: usize,
    last_was_overdue: bool,
}

impl Reference {
    fn post(&mut self, now: f64, plan: Plan, id: TaskId) {
        let starts = now + plan.delay;
        let deadline = plan.deadline.map(|deadline| starts + deadline);
        self.tasks.push(Listed {
            id,
            priority: plan.priority,
            state: State::Delayed,
            joined: 0,
            starts,
            deadline,
        });
        if plan.delay == 0.0 {
            self.join(self.tasks.len() - 1, Resume::Behind);
        }
    }

    fn join(&mut self, task: usize, resume: Resume) {
        self.joins += 1;
        self.tasks[task].joined = self.joins;
        self.tasks[task].state = State::InLine(resume);
    }

    fn next(&mut self, now: f64) -> Option<Turn> {
        let mut by_start: Vec<usize> = (0..self.tasks.len()).collect();
        by_start.sort_by(|&a, &b| self.tasks[a].starts.total_cmp(&self.tasks[b].starts));
        for task in by_start {
            if self.tasks[task].state == State::Delayed && self.tasks[task].starts <= now {
                self.join(task, Resume::Behind);
            }
        }

        let (overdue, in_time): (Vec<_>, Vec<_>) = (self.tasks.iter_mut())
            .filter(|task| matches!(task.state, State::InLine(_)))
            .partition(|task| task.deadline.is_some_and(|deadline| deadline <= now));
        let continues = |task: &Listed| task.state == State::InLine(Resume::Ahead);
        let best =
            in_time.into_iter().max_by_key(|task| (task.priority, continues(task), Reverse(task.joined)));
        let best_goes =
            self.last_was_overdue && best.as_ref().is_some_and(|task| task.priority > Priority::Background);
        let (why, task) = match overdue.into_iter().min_by_key(|task| task.joined) {
            Some(task) if !best_goes => (Why::Overdue, task),
            _ => best.map(|task| (if continues(task) { Why::Continuation } else { Why::Oldest }, task))?,
        };
        task.state = State::Out;
        self.last_was_overdue = why == Why::Overdue;
        Some(Turn { id: task.id, priority: task.priority, why })
    }

    fn next_alarm(&self, now: f64) -> Option<f64> {
        let live = self.tasks.iter().filter(|task| task.state != State::Gone);
        live.flat_map(|task| [Some(task.starts), task.deadline])
            .flatten()
            .filter(|at| *at > now)
            .reduce(f64::min)
    }
}

#[derive(Clone, Debug)]
enum Step {
    Post(Plan),
    Wait(u8),
    /// Takes a turn, after which the task may rejoin the line at once.
    Next(Option<Resume>),
    Resume(Index, Resume),
    SetPriority(Index, Priority),
    Remove(Index),
}

fn any_step() -> impl Strategy<Value = Step> {
    let resume = || prop_oneof![Just(Resume::Ahead), Just(Resume::Behind)];
    let plan = (any_priority(), prop::option::weighted(0.3, 1..20u8), prop::option::weighted(0.3, 0..40u8));
    prop_oneof![
        4 => plan.prop_map(|(priority, delay, deadline)| {
            Step::Post(Plan { priority, delay: delay.map_or(0.0, f64::from), deadline: deadline.map(f64::from) })
        }),
        2 => (0..8u8).prop_map(Step::Wait),
        4 => prop::option::of(resume()).prop_map(Step::Next),
        1 => (any::<Index>(), resume()).prop_map(|(task, resume)| Step::Resume(task, resume)),
        2 => (any::<Index>(), any_priority()).prop_map(|(task, priority)| Step::SetPriority(task, priority)),
        2 => any::<Index>().prop_map(Step::Remove),
    ]
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_queue_chooses_as_a_plain_list_would(steps in prop::collection::vec(any_step(), 0..300)) {
        let (mut queue, mut list, mut now) = (TaskQueue::default(), Reference::default(), 0.0);
        list.post(now, Plan::default(), queue.post(now, Plan::default(), 0));

        for step in steps {
            let count = list.tasks.len();
            match step {
                Step::Post(plan) => list.post(now, plan, queue.post(now, plan, count)),
                Step::Wait(ms) => now += f64::from(ms),
                Step::Next(then) => {
                    let turn = list.next(now);
                    prop_assert_eq!(queue.peek(now), turn);
                    prop_assert_eq!(queue.next(now), turn);
                    prop_assert_eq!(queue.next_alarm(), list.next_alarm(now));
                    let in_line = list.tasks.iter().filter(|task| matches!(task.state, State::InLine(_)));
                    prop_assert_eq!(queue.waiting().len(), in_line.count());
                    if let Some((turn, resume)) = turn.zip(then) {
                        list.join(*queue.payload(turn.id).unwrap(), resume);
                        queue.resume(turn.id, resume);
                    }
                }
                Step::Resume(task, resume) => {
                    let task = task.index(count);
                    queue.resume(list.tasks[task].id, resume);
                    if list.tasks[task].state == State::Out {
                        list.join(task, resume);
                    }
                }
                Step::SetPriority(task, priority) => {
                    let task = &mut list.tasks[task.index(count)];
                    task.priority = priority;
                    queue.set_priority(task.id, priority);
                }
                Step::Remove(task) => {
                    let task = task.index(count);
                    let was = std::mem::replace(&mut list.tasks[task].state, State::Gone);
                    prop_assert_eq!(queue.remove(list.tasks[task].id), (was != State::Gone).then_some(task));
                }
            }
        }

        now += 100.0;
        while let Some(turn) = list.next(now) {
            prop_assert_eq!(queue.next(now), Some(turn));
        }
        prop_assert_eq!(queue.next(now), None);
    }
}
