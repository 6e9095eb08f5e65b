//! Puts a step into words.

use idlewire_scheduler::Priority;
use idlewire_scheduler::queue::{Resume, Why};

use super::run::{Choice, Job, Note, Queued, Run, Step};
use idlewire_leptos::timeline::{Kind, LONG_TASK, ms};

/// One of the places where the loop looks for work.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Queue {
    pub name: &'static str,
    pub entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Entry {
    pub text: String,
    pub kind: Kind,
    pub chosen: bool,
}

impl Run {
    fn name(&self, work: usize) -> &str {
        &self.scenario.work[work].name
    }

    pub(super) fn headline(&self, step: &Step) -> String {
        let what = match step.choice {
            Choice::Render => "Render",
            Choice::Handler { .. } => "Handle a key",
            Choice::Sleep => "Sleep",
            Choice::Slice { work, .. } | Choice::IdleJob { work, .. } | Choice::TimedOutJob { work } => {
                &format!("Run {}", self.name(work))
            }
        };
        format!("{what}, {} to {} ms", ms(step.start), ms(step.end))
    }

    /// Why the step was chosen, and what came of it.
    pub(super) fn reason(&self, step: &Step) -> String {
        let reason = match step.choice {
            Choice::Render => {
                "A handler has run and a frame boundary has passed, so rendering comes before all else."
                    .into()
            }
            Choice::Handler { key } => {
                let key = self.keys[key];
                let wait = match key.delay > 0.0 {
                    true => format!("has waited {} ms for the thread", ms(key.delay)),
                    false => "finds the thread free, and does not wait".into(),
                };
                format!("Input goes before any task. The key pressed at {} ms {wait}.", ms(key.at))
            }
            Choice::Slice { work, priority, why, ran, left } => {
                self.rule(step, work, priority, why) + " " + &self.outcome(ran, left)
            }
            Choice::IdleJob { work, period } => format!(
                "Nothing else is waiting and the idle period has {} ms left, so {} may start.",
                ms(period),
                self.name(work)
            ),
            Choice::TimedOutJob { work } => format!(
                "No idle period came before the idle queue's timeout, so {} runs in an ordinary task.",
                self.name(work)
            ),
            Choice::Sleep if !step.waiting.idle.is_empty() => {
                "The idle period is too short to start a job in, so the loop sleeps to the next event.".into()
            }
            Choice::Sleep if step.waiting.render == Some(step.end) => {
                "The page has changed, but cannot be rendered before the next frame boundary.".into()
            }
            Choice::Sleep => "Nothing can run, so the loop sleeps to the next event.".into(),
        };
        step.notes.iter().fold(reason, |text, note| text + " " + &self.note(*note))
    }

    fn rule(&self, step: &Step, work: usize, priority: Priority, why: Why) -> String {
        let (name, priority) = (self.name(work), priority.name());
        match why {
            Why::Overdue => format!("The deadline of {name} has passed, so it goes ahead of every priority."),
            _ if step.waiting.tasks.iter().any(|task| task.why == Why::Overdue) => {
                format!("Overdue and {priority} work take turns, and this turn goes to {name}.")
            }
            Why::Continuation => format!(
                "Nothing outranks {name}, and having started, it continues ahead of any other {priority} task."
            ),
            Why::Oldest => {
                format!("The highest priority with work is {priority}, and {name} is first in its line.")
            }
        }
    }

    fn outcome(&self, ran: f64, left: f64) -> String {
        let end = match (left > 0.0, self.scenario.resume) {
            (false, _) => "It finishes".into(),
            (true, Resume::Ahead) => format!("It yields with {} ms left", ms(left)),
            (true, Resume::Behind) => format!("It yields with {} ms left, to the back of its line", ms(left)),
        };
        let cost = match left > 0.0 && self.scenario.yield_cost > 0.0 {
            true => format!(", which costs {} ms", ms(self.scenario.yield_cost)),
            false => String::new(),
        };
        let long = match ran > LONG_TASK {
            true => format!(" Nothing can interrupt it for {} ms: a long task.", ms(ran)),
            false => String::new(),
        };
        format!("{end}{cost}.{long}")
    }

    fn note(&self, note: Note) -> String {
        match note {
            Note::Moved { work, at, priority } => {
                format!("At {} ms {} was moved to {}.", ms(at), self.name(work), priority.name())
            }
            Note::Aborted { work, left } => {
                format!("The handler aborts {}, with {} ms of it undone.", self.name(work), ms(left))
            }
            Note::Posted { work } => format!("A new {} is posted.", self.name(work)),
        }
    }

    /// What was waiting before the step, in the order in which the loop looks.
    pub(super) fn queues(&self, step: &Step) -> Vec<Queue> {
        let Step { waiting, choice, .. } = step;
        let render = waiting.render.map(|due| Entry {
            text: if due <= step.start { "due".into() } else { format!("due at {} ms", ms(due)) },
            kind: Kind::Render,
            chosen: *choice == Choice::Render,
        });
        let keys = waiting.keys.iter().map(|&key| Entry {
            text: format!("key at {} ms", ms(self.keys[key].at)),
            kind: Kind::Input,
            chosen: *choice == Choice::Handler { key },
        });
        let tasks = |name, belongs: &dyn Fn(&Queued) -> bool| Queue {
            name,
            entries: waiting
                .tasks
                .iter()
                .filter(|task| belongs(task))
                .map(|task| self.entry(task, *choice))
                .collect(),
        };
        let idle = waiting.idle.iter().map(|&job| Entry {
            text: format!("{}, {} ms", self.name(job), ms(self.scenario.work[job].cost)),
            kind: Kind::Idle,
            chosen: matches!(*choice, Choice::IdleJob { work, .. } | Choice::TimedOutJob { work } if work == job),
        });

        let mut queues = vec![
            Queue { name: Kind::Render.name(), entries: render.into_iter().collect() },
            Queue { name: Kind::Input.name(), entries: keys.collect() },
            tasks("overdue", &|task| task.why == Why::Overdue),
        ];
        queues.extend(Priority::ALL.map(|priority| {
            tasks(priority.name(), &|task| task.priority == priority && task.why != Why::Overdue)
        }));
        queues.push(Queue { name: Kind::Idle.name(), entries: idle.collect() });
        queues
    }

    fn entry(&self, task: &Queued, choice: Choice) -> Entry {
        let (text, chosen) = match task.job {
            Job::Task { work, left } => (
                format!("{}, {} ms left", self.name(work), ms(left)),
                matches!(choice, Choice::Slice { work: chosen, .. } if chosen == work),
            ),
            Job::IdleTimeout => ("idle timeout".into(), matches!(choice, Choice::TimedOutJob { .. })),
        };
        Entry { text, kind: task.priority.into(), chosen }
    }
}
