//! Prints and counts the results of `cargo xtask test`.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;

/// A flood of validation findings is no more telling than its start.
const MAX_DETAIL_LINES: usize = 80;

/// The results so far.
#[derive(Default)]
pub struct Report {
    pub passed: usize,
    pub failed: Vec<String>,
}

impl Report {
    /// Runs one check and records it.
    pub fn check(&mut self, name: &str, check: impl FnOnce() -> Result<()>) {
        let start = Instant::now();
        let problems = check().err().map(|error| format!("{error:#}"));
        self.record(name, start.elapsed(), problems.as_slice());
    }

    /// Runs a step that checks depend on. It counts only if it fails.
    pub fn step<T>(&mut self, name: &str, step: impl FnOnce(&mut Self) -> Result<T>) -> Option<T> {
        let start = Instant::now();
        step(self).map_err(|error| self.record(name, start.elapsed(), &[format!("{error:#}")])).ok()
    }

    /// Records a result, which is a pass if there are no problems.
    pub fn record(&mut self, name: &str, time: Duration, problems: &[String]) {
        let verdict = if problems.is_empty() { "ok" } else { "FAIL" };
        println!("{verdict:<4} {:6.1} s  {name}", time.as_secs_f32());
        let mut details = problems.iter().flat_map(|problem| problem.lines());
        details.by_ref().take(MAX_DETAIL_LINES).for_each(detail);
        match details.count() {
            0 => {}
            more => detail(&format!("and {more} more lines")),
        }
        if problems.is_empty() {
            self.passed += 1;
        } else {
            self.failed.push(name.to_owned());
        }
    }

    /// Prints the summary.
    pub fn finish(self) -> ExitCode {
        println!();
        for name in &self.failed {
            println!("failed: {name}");
        }
        println!("{} passed, {} failed", self.passed, self.failed.len());
        if self.failed.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

/// Prints a line under the last result.
pub fn detail(line: &str) {
    println!("{:16}{line}", "");
}
