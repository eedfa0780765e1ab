//! Runs the suites under `tests/` in Godot, and judges each test by its checks and its part of the log.

mod planted;
mod suite;
mod transcript;

use std::collections::{BTreeMap, VecDeque};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::engine::{self, Engine};
use crate::flags::Test;
use crate::process::{Event, Process};
use crate::report::{self, Report};
use crate::setup::vulkan;
use crate::workspace::Workspace;
use crate::{files, log};
use suite::{Launch, Suite};
use transcript::{Boundary, Transcript};

/// How many times longer a test may take under `--long`.
const LONG_TIMEOUT_FACTOR: u32 = 10;

/// A test that waits for its turn.
struct Case {
    /// `area/test_file.gd::test_name`.
    name: String,
    timeout: Duration,
}

/// How a test went, or what lies outside the tests of one process.
struct Outcome {
    name: String,
    transcript: Transcript,
    /// How Godot ended, if that was a crash or a hang.
    failure: Option<String>,
    time: Duration,
}

/// Starts Godot in the test project.
struct Runner<'a> {
    workspace: &'a Workspace,
    engine: &'a Engine,
    long: bool,
    /// Runs the tests in place of the engine's Godot, without validation.
    player: Option<&'a Path>,
}

/// Runs the tests that match the filter, with one Godot for each kind of launch.
pub fn run(workspace: &Workspace, engine: &Engine, flags: &Test, report: &mut Report) -> Result<()> {
    let filter = flags.filter.as_deref().unwrap_or_default();
    let launches = discover(workspace, flags, report)?;
    if launches.is_empty() && !planted::is_chosen(filter) {
        return Ok(());
    }
    engine.import(&workspace.root.join("tests"))?;
    let runner = Runner { workspace, engine, long: flags.long, player: flags.player.as_deref() };
    for (launch, cases) in launches {
        runner.run(&launch, cases, &mut |outcome| outcome.record(report))?;
    }
    if runner.player.is_none() {
        planted::run(&runner, filter, report);
    }
    Ok(())
}

impl Runner<'_> {
    fn run(
        &self,
        launch: &Launch,
        mut cases: VecDeque<Case>,
        conclude: &mut dyn FnMut(Outcome),
    ) -> Result<()> {
        let project = self.workspace.root.join("tests");
        // A crash or a hang costs one test: the rest go on in a new process.
        while !cases.is_empty() {
            let mut plan = tempfile::NamedTempFile::new()?;
            cases.iter().try_for_each(|case| writeln!(plan, "{}", case.name))?;
            let mut godot = self.command(&project, launch)?;
            if launch.has("--editor") {
                // The editor would reopen the scenes of its last run.
                self.workspace.shell.remove_path(project.join(".godot/editor/editor_layout.cfg"))?;
            }
            godot.env("FLUID_FX_TEST_PLAN", plan.path());
            godot.env("FLUID_FX_TEST_FRAMES", self.workspace.target.join("test-frames"));
            godot.envs(self.long.then_some(("FLUID_FX_LONG", "1")));
            follow(Process::start(godot)?, launch, &mut cases, conclude)?;
        }
        Ok(())
    }

    fn command(&self, project: &Path, launch: &Launch) -> Result<Command> {
        let mut godot = match self.player {
            Some(player) => self.engine.player(player, project)?,
            None => self.engine.windowed(project)?,
        };
        // Under both, a Godot with a separate render thread aborts as it quits, before it lists its leaks.
        if launch.validation && !launch.has("--verbose") && self.player.is_none() {
            vulkan::validate(&mut godot, self.engine.godot.prefix())?;
        }
        if !launch.has("--fixed-fps") {
            godot.args(["--fixed-fps", "60"]);
        }
        godot.args(&launch.arguments);
        Ok(godot)
    }
}

fn discover(
    workspace: &Workspace,
    flags: &Test,
    report: &mut Report,
) -> Result<BTreeMap<Launch, VecDeque<Case>>> {
    let project = workspace.root.join("tests");
    let filter = flags.filter.as_deref().unwrap_or_default();
    let factor = if flags.long { LONG_TIMEOUT_FACTOR } else { 1 };
    let mut launches: BTreeMap<_, VecDeque<_>> = BTreeMap::new();
    for file in files::scripts(&project)? {
        if !file.rsplit('/').next().is_some_and(|name| name.starts_with("test_")) {
            continue;
        }
        match Suite::parse(&fs::read_to_string(project.join(&file))?) {
            Ok(suite) => {
                let names = suite.tests.iter().map(|test| format!("{file}::{test}"));
                for name in names.filter(|name| name.contains(filter)) {
                    for launch in
                        suite.launches.iter().filter(|it| flags.player.is_none() || !it.has("--editor"))
                    {
                        let case = Case { name: name.clone(), timeout: suite.timeout * factor };
                        launches.entry(launch.clone()).or_default().push_back(case);
                    }
                }
            }
            Err(error) if file.contains(filter) => report.check(&file, || Err(error)),
            Err(_) => {}
        }
    }
    Ok(launches)
}

/// Follows one process to its end, and takes the tests that it began from `cases`.
fn follow(
    mut godot: Process,
    launch: &Launch,
    cases: &mut VecDeque<Case>,
    conclude: &mut dyn FnMut(Outcome),
) -> Result<()> {
    let (label, planned, launched) = (launch.label(), cases.len(), Instant::now());
    let mut outside = Transcript::default();
    let mut running: Option<(Case, Transcript)> = None;
    let (mut since, mut testing) = (launched, Duration::ZERO);
    let failure = loop {
        let timeout = running.as_ref().map_or(engine::TIMEOUT, |(case, _)| case.timeout);
        let line = match godot.next(since + timeout)? {
            Event::Line(line) => line,
            Event::Ended(failure) => break failure,
        };
        let transcript = running.as_mut().map_or(&mut outside, |(_, transcript)| transcript);
        let Some(boundary) = transcript.read(&line) else { continue };
        if let Some((case, transcript)) = running.take() {
            testing += since.elapsed();
            let name = format!("{}{label}", case.name);
            conclude(Outcome { name, transcript, failure: None, time: since.elapsed() });
        }
        if boundary == Boundary::Begin {
            running = cases.pop_front().map(|case| (case, Transcript::default()));
        }
        since = Instant::now();
    };

    let unfinished = running.is_some() || !cases.is_empty();
    let mut failure = failure.or_else(|| unfinished.then(|| "quit early".to_owned()));
    if let Some((case, transcript)) = running {
        testing += since.elapsed();
        let name = format!("{}{label}", case.name);
        conclude(Outcome { name, transcript, failure: failure.take(), time: since.elapsed() });
    }
    if cases.len() == planned {
        failure = failure.map(|how| format!("{how} before the first of {planned} test(s)"));
        cases.clear();
    }
    let name = format!("start-up and exit{label}");
    conclude(Outcome { name, transcript: outside, failure, time: launched.elapsed() - testing });
    Ok(())
}

impl Outcome {
    fn record(self, report: &mut Report) {
        let mut problems =
            Vec::from_iter(self.failure.map(|how| log::abrupt_end(&how, &self.transcript.lines)));
        problems.extend(self.transcript.problems());
        report.record(&self.name, self.time, &problems);
        self.transcript.notes.iter().for_each(|note| report::detail(note));
    }
}
