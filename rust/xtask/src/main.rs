//! The project's commands: `cargo xtask --help` lists them. Each installs what it needs.

mod addon;
mod api;
mod archive;
mod bench;
mod checks;
mod cross;
mod demo;
mod engine;
mod export;
mod files;
mod flags;
mod log;
mod manifest;
mod process;
mod reference;
mod report;
mod setup;
mod ship;
mod suites;
mod workspace;

use std::process::ExitCode;

use addon::Profile;
use flags::{Xtask, XtaskCmd};
use workspace::Workspace;

fn main() -> anyhow::Result<ExitCode> {
    let command = Xtask::from_env_or_exit().subcommand;
    let workspace = Workspace::find()?;
    let profile = |debug| if debug { Profile::Debug } else { Profile::Release };
    match command {
        XtaskCmd::Api(flags) => api::write(&workspace, &flags)?,
        XtaskCmd::Bench(flags) => bench::run(&workspace, &flags)?,
        XtaskCmd::Build(flags) => addon::build(&workspace, profile(flags.debug))?,
        XtaskCmd::Demo(flags) => demo::run(&workspace, profile(flags.debug))?,
        XtaskCmd::Docs(flags) => reference::write(&workspace, flags.no_build)?,
        XtaskCmd::Install(flags) => {
            let build = (!flags.no_build).then(|| profile(flags.debug));
            ship::install::run(&workspace, &flags.project_dir, build, flags.examples)?
        }
        XtaskCmd::Package(flags) => {
            let build = (!flags.no_build).then(|| profile(flags.debug));
            ship::package::run(&workspace, build, flags.all_platforms)?
        }
        XtaskCmd::Test(flags) => return Ok(checks::run(&workspace, &flags)),
    }
    Ok(ExitCode::SUCCESS)
}
