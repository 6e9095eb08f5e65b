//! The server's log, on standard output.

use std::cell::RefCell;
use std::io::{self, Write};

thread_local!(static HELD: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) });

/// Writes the lines that `log` makes with one system call.
pub fn together(log: impl FnOnce()) {
    HELD.set(Some(Vec::with_capacity(8 * 1024)));
    log();
    _ = io::stdout().write_all(&HELD.take().unwrap_or_default());
}

pub struct Writer;

impl Write for Writer {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        HELD.with_borrow_mut(|held| match held {
            Some(lines) => lines.write(line),
            None => io::stdout().write_all(line).map(|()| line.len()),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
