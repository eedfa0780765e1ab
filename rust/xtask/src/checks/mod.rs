//! `cargo xtask test`.

mod lint;
mod rust;
mod standalone;
mod structure;

use std::process::ExitCode;
use std::str::FromStr;

use crate::engine::Engine;
use crate::flags::Test;
use crate::reference::{self, Extension};
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{addon, api, suites};

/// Cargo unifies features over the packages of one invocation. With xtask apart, the tests and Clippy
/// share the library's builds of wgpu, naga and the code generators instead of compiling their own.
const PACKAGE_SETS: [&[&str]; 2] = [&["--workspace", "--exclude", "xtask"], &["--package", "xtask"]];

/// A part of the checks that can run alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    Lint,
    Rust,
    Godot,
    Standalone,
}

/// The names that `--only` takes.
pub const STAGES: [(&str, Stage); 4] = [
    ("lint", Stage::Lint),
    ("rust", Stage::Rust),
    ("godot", Stage::Godot),
    ("standalone", Stage::Standalone),
];

impl FromStr for Stage {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let stage = STAGES.iter().find(|(known, _)| *known == name);
        stage.map(|(_, stage)| *stage).ok_or("the stages are lint, rust, godot and standalone")
    }
}

/// Runs the chosen stages. A failure stops only what depends on it.
pub fn run(workspace: &Workspace, flags: &Test) -> ExitCode {
    let wants = |stage| match flags.only.as_slice() {
        [] => flags.filter.is_none() || matches!(stage, Stage::Rust | Stage::Godot),
        only => only.contains(&stage),
    };
    if flags.long {
        workspace.shell.set_var("FLUID_FX_LONG", "1");
    }
    let mut report = Report::default();

    if wants(Stage::Lint) {
        lint::sources(workspace, &mut report);
    }
    if wants(Stage::Rust) {
        report.step("cargo test", |report| rust::run(workspace, flags, report));
    }
    if [Stage::Lint, Stage::Godot, Stage::Standalone].into_iter().any(wants)
        && let Some(engine) = report.step("set up Godot", |_| Engine::new(workspace))
        && report.step("build the add-on", |_| addon::provide(workspace, flags.no_build)).is_some()
    {
        if wants(Stage::Lint) {
            report.check("GDScript types", || lint::types(workspace, &engine));
            if let Some(extension) = report.step("list the classes", |_| Extension::new(workspace, &engine)) {
                report.check("help and reference", || reference::check(workspace, &extension));
                report.check("the public API is as recorded", || api::check(workspace, &extension));
            }
        }
        if wants(Stage::Godot) {
            report.step("Godot tests", |report| suites::run(workspace, &engine, flags, report));
        }
        if wants(Stage::Standalone) {
            report.step("standalone projects", |report| standalone::run(workspace, &engine, flags, report));
        }
    }
    if report.passed == 0 && report.failed.is_empty() {
        report.check("test selection", || anyhow::bail!("no test matches"));
    }
    report.finish()
}
