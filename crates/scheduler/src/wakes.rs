//! Which callbacks ("wakes") to ask the browser for, and which have been asked for but have not come.
//!
//! User-blocking tasks and the continuations of `scheduler.yield` outrank a page's timers, network callbacks
//! and frames. A streak of such wakes is therefore broken by an ordinary task, which waits its turn.

use crate::Priority;
use crate::host::{self, Via};

/// In milliseconds.
const LONGEST_STREAK: f64 = 10.0;

pub(crate) struct Wakes {
    /// By priority.
    owed: [Option<Via>; 3],
    alarm: Option<f64>,
    frame_owed: bool,
    streak_start: f64,
    last_ended: f64,
}

fn outranks_the_page(priority: Priority, via: Via) -> bool {
    match via {
        Via::PostTask => priority == Priority::UserBlocking,
        Via::Yield => priority > Priority::Background,
        Via::OrdinaryTask => false,
    }
}

impl Wakes {
    pub const fn new() -> Self {
        Self { owed: [None; 3], alarm: None, frame_owed: false, streak_start: 0.0, last_ended: 0.0 }
    }

    /// Whether a wake of this priority or a higher one is on its way.
    pub fn is_owed(&self, priority: Priority) -> bool {
        let [background, visible, blocking] = &self.owed;
        blocking.is_some()
            || (visible.is_some() && priority != Priority::UserBlocking)
            || (background.is_some() && priority == Priority::Background)
    }

    pub fn ask(&mut self, now: f64, priority: Priority, mut via: Via) {
        if !self.is_owed(priority) {
            let paused = self.notice_pause(now);
            if !paused && outranks_the_page(priority, via) && now - self.streak_start >= LONGEST_STREAK {
                via = Via::OrdinaryTask;
            }
            self.owed[priority as usize] = Some(via);
            host::request_wake(priority, via);
        }
        // An ordinary task never comes while the page keeps user-blocking tasks of its own queued.
        if priority == Priority::UserBlocking && self.owed[priority as usize] == Some(Via::OrdinaryTask) {
            self.ask_for_alarm(now, self.last_ended + LONGEST_STREAK);
        }
    }

    pub fn ask_for_alarm(&mut self, now: f64, at: f64) {
        if self.alarm.is_none_or(|armed| at < armed) {
            self.alarm = Some(at);
            host::set_alarm((at - now).max(0.0));
        }
    }

    pub fn ask_for_frame(&mut self) {
        if !std::mem::replace(&mut self.frame_owed, true) {
            host::request_frame();
        }
    }

    pub fn came(&mut self, now: f64, priority: Priority) {
        if !self.owed[priority as usize].take().is_some_and(|via| outranks_the_page(priority, via)) {
            self.streak_start = now;
        }
    }

    /// Returns whether to run tasks in it: an alarm must not lengthen a streak.
    pub fn alarm_came(&mut self, now: f64) -> bool {
        self.alarm = None;
        self.notice_pause(now) || !self.is_owed(Priority::UserBlocking)
    }

    pub fn frame_came(&mut self, now: f64) {
        self.frame_owed = false;
        self.notice_pause(now);
    }

    pub fn ended(&mut self, now: f64) {
        self.last_ended = now;
    }

    /// A short gap does not end a streak, since tasks may post one another from microtasks. Nor does one in
    /// which a wake was waiting, since only work that outranks that wake can have filled it.
    fn notice_pause(&mut self, now: f64) -> bool {
        let paused = now >= self.last_ended + LONGEST_STREAK;
        if paused && !self.is_owed(Priority::UserVisible) {
            self.streak_start = now;
        }
        paused
    }
}
