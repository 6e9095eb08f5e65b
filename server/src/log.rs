//! The server's log, on standard output.
//! A thread of its own writes it, so a reader that stalls stops nothing.

use std::io::{self, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, panic, thread};

/// The most that may wait for the reader. Later lines are dropped, and the log then says how many.
const MAX_WAITING_BYTES: usize = 4 << 20;
/// How long the process waits, at its end, for the reader to take the last lines.
const LAST_WAIT: Duration = Duration::from_secs(1);

/// Writes out what is waiting when it is dropped.
pub struct Log(Arc<Queue>);

impl Log {
    pub fn start() -> Self {
        let queue = Arc::new(Queue::default());
        tracing_subscriber::fmt().with_target(false).with_writer(Arc::clone(&queue)).init();
        // Standard error often goes to the same reader.
        panic::set_hook(Box::new(|panic| tracing::error!("{panic}")));
        let log = Self(Arc::clone(&queue));
        thread::spawn(move || {
            loop {
                // A log that is closed or full is no reason to stop serving.
                _ = io::stdout().write_all(&queue.take());
            }
        });
        log
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        let is_busy = |state: &mut State| state.is_writing || !state.lines.is_empty();
        drop(self.0.changed.wait_timeout_while(self.0.state(), LAST_WAIT, is_busy));
    }
}

#[derive(Default)]
struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    lines: Vec<u8>,
    /// How many lines came after `lines` was full.
    dropped: u64,
    is_writing: bool,
}

impl Queue {
    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits for lines, and takes them all. Calling it again says that they are written.
    fn take(&self) -> Vec<u8> {
        let mut state = self.state();
        state.is_writing = false;
        self.changed.notify_all();
        state = (self.changed.wait_while(state, |state| state.lines.is_empty()))
            .unwrap_or_else(PoisonError::into_inner);
        let State { mut lines, dropped, .. } =
            mem::replace(&mut *state, State { is_writing: true, ..State::default() });
        if dropped > 0 {
            lines.extend(
                format!("WARN the log was not being read: {dropped} lines were dropped here\n").bytes(),
            );
        }
        lines
    }
}

/// `tracing` gives each line in one call.
impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let mut state = self.state();
        if state.lines.len() < MAX_WAITING_BYTES {
            state.lines.extend_from_slice(line);
        } else {
            state.dropped += 1;
        }
        if !state.is_writing {
            self.changed.notify_all();
        }
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_past_the_limit_are_dropped_and_counted() {
        let (queue, line) = (Queue::default(), "x".repeat(1023) + "\n");
        let room = MAX_WAITING_BYTES / line.len();
        (0..room + 7).for_each(|_| (&queue).write_all(line.as_bytes()).unwrap());
        let written = String::from_utf8(queue.take()).unwrap();
        assert_eq!(written.lines().count(), room + 1);
        assert!(written.ends_with("7 lines were dropped here\n"));

        (&queue).write_all(b"next\n").unwrap();
        assert_eq!(queue.take(), b"next\n");
    }
}
