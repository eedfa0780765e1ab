//! Tests the log check itself: runs the real faults of `tests/harness/planted.gd`, and requires each to fail.

use anyhow::{Result, ensure};

use super::suite::{DEFAULT_TIMEOUT, Launch};
use super::{Case, Outcome, Runner};
use crate::report::Report;

const FILE: &str = "harness/planted.gd";

/// One start of Godot, with what the problems that it gives must say.
struct Trial {
    name: &'static str,
    arguments: &'static [&'static str],
    methods: &'static [&'static str],
    findings: &'static [&'static str],
}

const TRIALS: [Trial; 3] = [
    Trial {
        name: "hazards_and_leaks_fail",
        arguments: &[],
        methods: &[
            "two_dispatches_without_a_barrier",
            "uploads_that_nothing_reads",
            "a_leaked_texture",
            "a_leaked_object",
        ],
        findings: &[
            "vkCmdDispatch(): WRITE_AFTER_WRITE hazard detected",
            "size = 272",
            "size = 144",
            "1 RID of type \"Texture\" was leaked",
            "ObjectDB instances leaked",
        ],
    },
    Trial {
        name: "a_leaked_texture_fails_beside_a_render_thread",
        arguments: &["--render-thread", "separate"],
        methods: &["a_leaked_texture"],
        findings: &["VkImage 0x"],
    },
    Trial {
        name: "a_leaked_object_fails_beside_a_render_thread",
        arguments: &["--render-thread", "separate", "--verbose"],
        methods: &["a_leaked_object"],
        findings: &["ObjectDB instances leaked"],
    },
];

/// Whether `filter` chooses any trial.
pub fn is_chosen(filter: &str) -> bool {
    chosen(filter).next().is_some()
}

/// Runs the trials whose names contain `filter`.
pub fn run(runner: &Runner, filter: &str, report: &mut Report) {
    for (name, trial) in chosen(filter) {
        report.check(&name, || trial.run(runner));
    }
}

fn chosen(filter: &str) -> impl Iterator<Item = (String, &'static Trial)> {
    let trials = TRIALS.iter().map(|trial| (format!("{FILE}::{}", trial.name), trial));
    // Only Linux runs under validation.
    trials.filter(move |(name, _)| cfg!(target_os = "linux") && name.contains(filter))
}

impl Trial {
    fn run(&self, runner: &Runner) -> Result<()> {
        let launch =
            Launch { arguments: self.arguments.iter().map(|&word| word.into()).collect(), validation: true };
        let case = |method| Case { name: format!("{FILE}::{method}"), timeout: DEFAULT_TIMEOUT };
        let mut problems = Vec::new();
        // A crash is a problem too, but quotes the log with what the check has excused.
        let mut note = |outcome: Outcome| problems.extend(outcome.transcript.problems());
        runner.run(&launch, self.methods.iter().map(case).collect(), &mut note)?;
        let problems = problems.join("\n");
        let missed: Vec<_> = self.findings.iter().filter(|&finding| !problems.contains(finding)).collect();
        ensure!(missed.is_empty(), "the log check did not report {missed:?}, but only:\n{problems}");
        Ok(())
    }
}
