//! A running program that prints one JSON event a line.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use serde_json::Value;

/// Only a test that is failing waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// The program is killed when this is dropped.
pub struct Live {
    child: Child,
    lines: Receiver<String>,
    /// Every event read so far.
    pub seen: Vec<Value>,
}

impl Live {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines, seen: Vec::new() }
    }

    /// Sends it signals by their names, such as `TERM`.
    #[cfg(unix)]
    pub fn signal(&self, names: &[&str]) {
        let script: String = names.iter().map(|name| format!("kill -{name} {};", self.child.id())).collect();
        Command::new("sh").args(["-c", &script]).status().unwrap();
    }

    /// Waits until the program has ended.
    #[track_caller]
    pub fn wait(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it never ended");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Reads on to the next event of this kind whose `message`, if it has one, starts with `prefix`.
    #[track_caller]
    pub fn until(&mut self, kind: &str, prefix: &str) -> Value {
        let deadline = Instant::now() + PATIENCE;
        while let Some(line) =
            deadline.checked_duration_since(Instant::now()).and_then(|left| self.lines.recv_timeout(left).ok())
        {
            let event: Value = serde_json::from_str(&line).unwrap();
            self.seen.push(event.clone());
            if event["event"] == kind && event["message"].as_str().unwrap_or("").starts_with(prefix) {
                return event;
            }
        }
        panic!("no {kind} {prefix:?}; the last events were {:?}", &self.seen[self.seen.len().saturating_sub(3)..]);
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
