//! The Rust tests.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use super::PACKAGE_SETS;
use crate::flags::Test;
use crate::report::Report;
use crate::setup::{apt, vulkan};
use crate::workspace::Workspace;

/// Runs `cargo test` on the software GPU, and counts each of its tests.
pub fn run(workspace: &Workspace, flags: &Test, report: &mut Report) -> Result<()> {
    let software_gpu = vulkan::software_gpu(Path::new("/"))?;
    report.step("set up SPIRV-Cross", |_| apt::ensure_program("spirv-cross"));
    let (filter, ignored) = (&flags.filter, flags.long.then_some("--include-ignored"));
    for packages in PACKAGE_SETS {
        let cargo =
            cmd!(workspace.shell, "cargo test {packages...} --no-fail-fast -- {filter...} {ignored...}");
        let mut cargo = Command::from(cargo).envs(software_gpu.clone()).stdout(Stdio::piped()).spawn()?;
        let failed_before = report.failed.len();
        for line in BufReader::new(cargo.stdout.take().context("cargo has no output")?).lines() {
            let line = line?;
            println!("{line}");
            if let Some(counts) = line.strip_prefix("test result: ") {
                report.passed += counts.split(' ').nth(1).context("no count of passes")?.parse::<usize>()?;
            } else if let Some(name) = line.strip_prefix("test ").and_then(|l| l.strip_suffix(" ... FAILED"))
            {
                report.failed.push(name.to_owned());
            }
        }
        // A compile error or a crash names no test.
        let status = cargo.wait()?;
        ensure!(status.success() || report.failed.len() > failed_before, "cargo ended with {status}");
    }
    Ok(())
}
