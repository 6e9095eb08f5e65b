//! Starts and stops servers.

use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::http;

pub const BINARY: &str = env!("CARGO_BIN_EXE_idlewire");
pub const TOKEN: &str = "test-token";
/// Turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const ANY_PORT: &str = "127.0.0.1:0";
/// The stories in the edition, all of which are in each batch.
pub const STORIES: u64 = 20;

pub const UNREAD_LOG: &str = ": the log is not read";

/// Runs a command on a data folder, and gives its output or its error.
pub fn run(arguments: &[&str], data: &Path) -> Result<String, String> {
    let output = Command::new(BINARY).env_clear().args(arguments).arg("--data").arg(data).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// Writes a JSON Feed whose stories all have `title`, and a number.
pub fn write_feed(path: &Path, title: &str) {
    let item =
        |id| json!({ "id": format!("{id}"), "title": format!("{title} {id}"), "content_text": "Text." });
    let items = Vec::from_iter((0..STORIES).map(item));
    let feed =
        json!({ "version": "https://jsonfeed.org/version/1.1", "title": "Test Times", "items": items });
    std::fs::write(path, feed.to_string()).unwrap();
}

/// A running command, which is killed when this is dropped.
pub struct Process {
    child: Child,
    /// Its standard output and error, together.
    lines: Receiver<String>,
}

impl Process {
    /// Runs the server from a shell that has first run `setup`.
    pub fn spawn(setup: &str, data: &Path, address: &str) -> Self {
        Self::spawn_with(
            setup,
            data,
            &["--sample", &STORIES.to_string(), "--addr", address, "--stats-token", TOKEN],
        )
    }

    /// Its output is read only when a test asks for it, if `setup` is [`UNREAD_LOG`].
    pub fn spawn_with(setup: &str, data: &Path, options: &[&str]) -> Self {
        let (output, writer) = io::pipe().unwrap();
        let child = Command::new("/bin/sh")
            .env_clear()
            .args(["-c", &format!("{setup}\nexec \"$@\""), "sh", BINARY])
            .args(options)
            .arg("--data")
            .arg(data)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (send, lines) = mpsc::sync_channel(if setup == UNREAD_LOG { 0 } else { 100_000 });
        thread::spawn(move || {
            BufReader::new(output).lines().map_while(Result::ok).try_for_each(|line| send.send(line))
        });
        Self { child, lines }
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -s {name} {}", self.id());
        assert!(Command::new("/bin/sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for its end, and gives the output that has not been read yet.
    pub fn finish(mut self) -> (ExitStatus, String) {
        let mut output = String::new();
        while let Some(line) = self.line() {
            output += &(line + "\n");
        }
        (self.child.wait().unwrap(), output)
    }

    /// Waits for its end, and reads none of its output.
    pub fn wait(mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "the server did not end");
            thread::sleep(Duration::from_millis(10));
        }
        self.child.wait().unwrap()
    }

    fn line(&self) -> Option<String> {
        let line = self.lines.recv_timeout(PATIENCE);
        assert_ne!(line, Err(mpsc::RecvTimeoutError::Timeout), "the server neither spoke nor ended");
        line.ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Server {
    pub process: Process,
    pub address: SocketAddr,
    pub ids: Vec<String>,
    /// What it logged before it was ready.
    log: String,
}

impl Server {
    pub fn start(data: &Path) -> Self {
        Self::start_after("", data)
    }

    pub fn start_after(setup: &str, data: &Path) -> Self {
        Self::ready(Process::spawn(setup, data, ANY_PORT))
    }

    /// With only these options, an address and the data folder.
    pub fn start_with(data: &Path, options: &[&str]) -> Self {
        Self::ready(Process::spawn_with("", data, &[options, &["--addr", ANY_PORT]].concat()))
    }

    fn ready(process: Process) -> Self {
        let mut output = String::new();
        let address = loop {
            output += &process.line().unwrap_or_else(|| panic!("the server ended: {output}"));
            if let Some((_, url)) = output.split_once("stories at http://") {
                break url.split(['/', ' ']).next().unwrap().parse().unwrap();
            }
        };
        let page = http::get(address, "/").body;
        let cards = page.split("data-article-id=\"").skip(1);
        let ids: Vec<_> = cards.map(|card| card.split('"').next().unwrap().to_owned()).collect();
        assert_eq!(ids.len() as u64, STORIES);
        Self { process, address, ids, log: output }
    }

    /// Stops it cleanly, and gives its whole log.
    pub fn stop(self) -> String {
        self.process.signal("TERM");
        let (status, rest) = self.process.finish();
        assert!(status.success(), "{rest}");
        self.log + "\n" + &rest
    }

    /// A batch with an impression of every story.
    pub fn batch(&self, view: usize, seq: u64) -> String {
        batch(&self.ids, view, seq)
    }

    pub fn post(&self, batch: &str) -> http::Answer {
        http::post(self.address, batch).unwrap()
    }

    /// How many such batches are stored. Each must be stored whole.
    pub fn batches(&self) -> u64 {
        let stats: Value = serde_json::from_str(&http::get(self.address, "/api/stats").body).unwrap();
        let batches = stats["batches"].as_u64().unwrap();
        assert_eq!(stats["impressions"], batches * STORIES);
        batches
    }
}

pub fn batch(ids: &[String], view: usize, seq: u64) -> String {
    json!({ "view": format!("view-{view:04}"), "seq": seq, "reason": "idle", "ids": ids }).to_string()
}
