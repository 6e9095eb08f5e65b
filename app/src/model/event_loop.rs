//! The browser's half of the model. Which task or idle job comes next is left to the scheduler's queues.

use std::collections::VecDeque;

use idlewire_scheduler::Priority;
use idlewire_scheduler::queue::{IdleDrain, IdlePlan, IdleQueue, Plan, TaskId, TaskQueue, Turn, Why};

use super::run::{Choice, Job, Note, Queued, Run, Step, Waiting};
use super::scenario::{Class, OnKey, Refusal, Scenario, on_clock, refuse};
use idlewire_leptos::timeline::{Key, Kind, Span};

const FRAME: f64 = 16.0;
const RENDER: f64 = 4.0;
const LONGEST_IDLE_PERIOD: f64 = 50.0;
const MOST_STEPS: usize = 20_000;
/// The queues' float sums can round to just past a tick of the clock, so they are asked this much later.
const HAIR: f64 = 0.001;

impl Scenario {
    /// Runs the event loop until nothing is left to wait for.
    pub fn run(&self) -> Result<Run, Refusal> {
        self.check()?;
        let mut event_loop = EventLoop::new(self);
        while event_loop.turn() {
            if event_loop.run.steps.len() > MOST_STEPS {
                return refuse(format!(
                    "This scenario does not end within {MOST_STEPS} steps. Use longer slices or less work."
                ));
            }
        }
        Ok(event_loop.run)
    }
}

struct EventLoop<'a> {
    scenario: &'a Scenario,
    now: f64,
    tasks: TaskQueue<Job>,
    /// For each task of the scenario, its latest posting and its present priority.
    postings: Vec<Option<(TaskId, Priority)>>,
    idle: IdleQueue<usize>,
    /// What `idle` holds, for display.
    idle_jobs: Vec<usize>,
    /// While the queue drains on its timeout.
    draining: Option<IdleDrain>,
    keys_to_come: Agenda,
    idle_jobs_to_come: Agenda,
    changes_to_come: Agenda,
    /// Keys that are handled and not yet on screen.
    unpainted: Vec<usize>,
    next_frame: f64,
    notes: Vec<Note>,
    run: Run,
}

impl<'a> EventLoop<'a> {
    fn new(scenario: &'a Scenario) -> Self {
        let work = || scenario.work.iter();
        let keys = scenario.keys.iter().map(|at| Key::new(on_clock(*at), 0.0));
        let mut this = Self {
            scenario,
            now: 0.0,
            tasks: TaskQueue::default(),
            postings: vec![None; scenario.work.len()],
            idle: IdleQueue::default(),
            idle_jobs: Vec::new(),
            draining: None,
            keys_to_come: Agenda::new(scenario.keys.iter().copied().map(Some)),
            idle_jobs_to_come: Agenda::new(work().map(|work| work.class.is_idle().then_some(work.at))),
            changes_to_come: Agenda::new(work().map(|work| Some(work.change?.0))),
            unpainted: Vec::new(),
            next_frame: FRAME,
            notes: Vec::new(),
            run: Run {
                scenario: scenario.clone(),
                spans: Vec::new(),
                yields: Vec::new(),
                keys: keys.collect(),
                steps: Vec::new(),
            },
        };
        for (index, work) in work().enumerate() {
            if let Class::Task(priority) = work.class {
                this.post(index, priority, on_clock(work.at));
            }
        }
        this
    }

    /// Does the most pressing thing. It is false once there is nothing left to do or to wait for.
    fn turn(&mut self) -> bool {
        self.catch_up();
        let (start, waiting) = (self.now, self.waiting());
        let choice = if self.render_due().is_some_and(|due| due <= self.now) {
            self.render()
        } else if let Some((_, key)) = self.keys_to_come.take(self.now) {
            self.handle(key)
        } else if let Some(turn) = self.tasks.next(self.now + HAIR) {
            match self.job(turn.id) {
                Some(Job::Task { work, left }) => self.run_slice(turn, work, left),
                _ => {
                    self.run_timed_out_jobs(turn.id, waiting);
                    return true;
                }
            }
        } else if let Some(choice) = self.run_idle_job() {
            choice
        } else if let Some(event) = self.next_event() {
            self.now = event;
            Choice::Sleep
        } else {
            return false;
        };
        self.record(start, waiting, choice);
        true
    }

    /// Takes in what came about while the thread was busy.
    fn catch_up(&mut self) {
        while let Some((at, work)) = self.changes_to_come.take(self.now) {
            if let (Some((id, priority)), Some((_, new))) =
                (&mut self.postings[work], self.scenario.work[work].change)
            {
                *priority = new;
                self.tasks.set_priority(*id, new);
                self.notes.push(Note::Moved { work, at, priority: new });
            }
        }
        while let Some((at, work)) = self.idle_jobs_to_come.take(self.now) {
            let must_run = |work: &usize| self.scenario.work[*work].class == Class::Idle { must_run: true };
            let timeout = self.scenario.work[work].deadline.map_or(IdlePlan::TIMEOUT, on_clock);
            self.idle.push(at, IdlePlan { key: None, must_run: must_run(&work), timeout }, work);
            self.idle_jobs.push(work);
            self.idle_jobs.sort_by_key(|work| !must_run(work));
        }
        // As in a browser, the timeout is a task that is overdue from the start.
        if let Some(due) = self.idle.due().filter(|due| self.draining.is_none() && *due <= self.now + HAIR) {
            self.tasks.post(due, IdleDrain::plan(0.0), Job::IdleTimeout);
            self.draining = Some(IdleDrain::default());
        }
        self.tasks.peek(self.now + HAIR);
    }

    fn render_due(&self) -> Option<f64> {
        (!self.unpainted.is_empty()).then_some(self.next_frame)
    }

    fn render(&mut self) -> Choice {
        self.next_frame = ((self.now / FRAME).floor() + 1.0) * FRAME;
        self.spend("render".into(), Kind::Render, RENDER, false);
        for key in self.unpainted.drain(..) {
            let key = &mut self.run.keys[key];
            key.latency = Some(on_clock(self.now - key.at));
        }
        Choice::Render
    }

    fn handle(&mut self, key: usize) -> Choice {
        let start = self.now;
        self.run.keys[key].delay = on_clock(start - self.run.keys[key].at);
        self.spend("handler".into(), Kind::Input, self.scenario.handler, false);
        self.unpainted.push(key);

        for (work, task) in self.scenario.work.iter().enumerate() {
            let follows_keys = task.on_key != OnKey::Nothing && on_clock(task.at) <= start;
            let Some((id, priority)) = self.postings[work].filter(|_| follows_keys) else { continue };
            if let Some(Job::Task { left, .. }) = self.tasks.remove(id) {
                self.notes.push(Note::Aborted { work, left });
            }
            if task.on_key == OnKey::Restart {
                self.post(work, priority, 0.0);
                self.notes.push(Note::Posted { work });
            }
        }
        Choice::Handler { key }
    }

    fn run_slice(&mut self, Turn { id, priority, why }: Turn, work: usize, left: f64) -> Choice {
        let task = &self.scenario.work[work];
        let ran = self.scenario.slice.map_or(left, |slice| left.min(on_clock(slice)));
        let left = on_clock(left - ran);
        self.spend(task.name.clone(), priority.into(), ran, why == Why::Overdue);

        if let Some(job) = self.tasks.payload(id).filter(|_| left > 0.0) {
            *job = Job::Task { work, left };
            self.tasks.resume(id, self.scenario.resume);
            let start = self.now;
            self.now = on_clock(start + on_clock(self.scenario.yield_cost));
            self.run
                .yields
                .extend((self.now > start).then(|| Span::new("yield", Kind::Yield, start, self.now)));
        } else {
            self.tasks.remove(id);
            if task.until.is_some_and(|until| self.now < on_clock(until)) {
                self.post(work, priority, 0.0);
                self.notes.push(Note::Posted { work });
            }
        }
        Choice::Slice { work, priority, why, ran, left }
    }

    /// An idle period ends at the next render or timer. The browser cannot foresee a key.
    fn run_idle_job(&mut self) -> Option<Choice> {
        let ends = [self.render_due(), self.tasks.next_alarm()].into_iter().flatten();
        let period = on_clock(ends.fold(self.now + LONGEST_IDLE_PERIOD, f64::min) - self.now);
        let work = self.idle.next_while_idle(period)?;
        self.spend_on_idle_job(work, false);
        Some(Choice::IdleJob { work, period })
    }

    /// One task, with a step for each job in it.
    fn run_timed_out_jobs(&mut self, id: TaskId, mut waiting: Waiting) {
        let (began, mut drain) = (self.now, self.draining.unwrap_or_default());
        while let Some(work) = drain.next(&mut self.idle, on_clock(self.now - began)) {
            let start = self.now;
            self.spend_on_idle_job(work, true);
            self.record(start, waiting, Choice::TimedOutJob { work });
            waiting = self.waiting();
        }
        self.draining = (!drain.is_finished()).then_some(drain);
        if self.draining.is_none() {
            self.tasks.remove(id);
        } else {
            self.tasks.resume(id, IdleDrain::RESUME);
        }
    }

    fn next_event(&mut self) -> Option<f64> {
        let arrivals = [self.keys_to_come.next(), self.idle_jobs_to_come.next()];
        let timers = [self.render_due(), self.tasks.next_alarm(), self.idle.due()];
        arrivals.into_iter().chain(timers).flatten().reduce(f64::min).map(on_clock)
    }

    fn post(&mut self, work: usize, priority: Priority, delay: f64) {
        let task = &self.scenario.work[work];
        let plan = Plan { priority, delay, deadline: task.deadline.map(on_clock) };
        let id = self.tasks.post(self.now, plan, Job::Task { work, left: on_clock(task.cost) });
        self.postings[work] = Some((id, priority));
    }

    fn job(&mut self, id: TaskId) -> Option<Job> {
        self.tasks.payload(id).copied()
    }

    fn spend_on_idle_job(&mut self, work: usize, timed_out: bool) {
        let job = &self.scenario.work[work];
        self.idle_jobs.retain(|waiting| *waiting != work);
        self.spend(job.name.clone(), Kind::Idle, job.cost, timed_out);
    }

    fn spend(&mut self, name: String, kind: Kind, cost: f64, promoted: bool) {
        let start = self.now;
        self.now = on_clock(start + on_clock(cost));
        self.run.spans.push(Span { promoted, ..Span::new(name, kind, start, self.now) });
    }

    fn waiting(&mut self) -> Waiting {
        let turns = self.tasks.waiting().into_iter();
        let tasks =
            turns.filter_map(|Turn { id, priority, why }| Some(Queued { job: self.job(id)?, priority, why }));
        Waiting {
            tasks: tasks.collect(),
            render: self.render_due(),
            keys: self.keys_to_come.due(self.now).collect(),
            idle: self.idle_jobs.clone(),
        }
    }

    fn record(&mut self, start: f64, waiting: Waiting, choice: Choice) {
        let notes = std::mem::take(&mut self.notes);
        self.run.steps.push(Step { start, end: self.now, waiting, choice, notes });
    }
}

/// Things that happen at set times, earliest first, each named by its place in the scenario.
struct Agenda(VecDeque<(f64, usize)>);

impl Agenda {
    fn new(times: impl Iterator<Item = Option<f64>>) -> Self {
        let mut entries: Vec<_> =
            times.zip(0..).filter_map(|(at, place)| Some((on_clock(at?), place))).collect();
        entries.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self(entries.into())
    }

    fn next(&self) -> Option<f64> {
        self.0.front().map(|entry| entry.0)
    }

    fn due(&self, now: f64) -> impl Iterator<Item = usize> {
        self.0.iter().take_while(move |entry| entry.0 <= now).map(|entry| entry.1)
    }

    fn take(&mut self, now: f64) -> Option<(f64, usize)> {
        self.0.pop_front_if(|entry| entry.0 <= now)
    }
}
