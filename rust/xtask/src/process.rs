//! A child process whose output is read line by line, against a deadline.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result};

/// What a process did next.
pub enum Event {
    Line(String),
    /// It is over. Holds what went wrong, unless it exited with success.
    Ended(Option<String>),
}

/// A running process, which is killed on drop.
pub struct Process {
    child: Child,
    lines: Receiver<String>,
}

impl Process {
    /// Both output streams share one pipe, so that errors stay in order with what was printed.
    pub fn start(mut command: Command) -> Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let child = command.spawn().with_context(|| format!("cannot start {:?}", command.get_program()))?;
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            let mut lines = BufReader::new(reader).split(b'\n').map_while(Result::ok);
            lines.try_for_each(|line| sender.send(String::from_utf8_lossy(&line).trim_end().to_owned()))
        });
        Ok(Self { child, lines })
    }

    /// Waits for a line or the end. The deadline also ends a process that never stops printing.
    pub fn next(&mut self, deadline: Instant) -> Result<Event> {
        let left = deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout);
        Ok(match left.and_then(|left| self.lines.recv_timeout(left)) {
            Ok(line) => Event::Line(line),
            Err(RecvTimeoutError::Timeout) => Event::Ended(Some("timed out".into())),
            Err(RecvTimeoutError::Disconnected) => {
                let status = self.child.wait()?;
                Event::Ended((!status.success()).then(|| format!("ended with {status}")))
            }
        })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
