//! Starts and stops servers.

use std::io::{self, BufRead, BufReader};
use std::net::SocketAddr;
use std::path::Path;
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::http;

pub const BINARY: &str = env!("CARGO_BIN_EXE_idlewire");
pub const TOKEN: &str = "test-token";
/// Turns a hang into a failure.
pub const PATIENCE: Duration = Duration::from_secs(60);
pub const ANY_PORT: &str = "127.0.0.1:0";
/// The stories in the edition, all of which are in each batch.
pub const STORIES: u64 = 20;

/// A running command, which is killed when this is dropped.
pub struct Process {
    child: Child,
    /// Its standard output and error, together.
    lines: Receiver<String>,
}

impl Process {
    /// Runs the server from a shell that has first run `setup`.
    pub fn spawn(setup: &str, data: &Path, address: &str) -> Self {
        let (output, writer) = io::pipe().unwrap();
        let child = Command::new("/bin/sh")
            .env_clear()
            .args(["-c", &format!("{setup}\nexec \"$@\""), "sh", BINARY])
            .args(["--sample", &STORIES.to_string(), "--addr", address, "--stats-token", TOKEN, "--data"])
            .arg(data)
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (send, lines) = mpsc::channel();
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
}

impl Server {
    pub fn start(data: &Path) -> Self {
        Self::start_after("", data)
    }

    pub fn start_after(setup: &str, data: &Path) -> Self {
        let process = Process::spawn(setup, data, ANY_PORT);
        let mut output = String::new();
        let address = loop {
            output += &process.line().unwrap_or_else(|| panic!("the server ended: {output}"));
            if let Some((_, url)) = output.split_once("http://") {
                break url.split(['/', ' ']).next().unwrap().parse().unwrap();
            }
        };
        let page = http::get(address, "/").body;
        let cards = page.split("data-article-id=\"").skip(1);
        let ids: Vec<_> = cards.map(|card| card.split('"').next().unwrap().to_owned()).collect();
        assert_eq!(ids.len() as u64, STORIES);
        Self { process, address, ids }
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
