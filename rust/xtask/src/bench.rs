//! `cargo xtask bench`.

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Profile};
use crate::engine::Engine;
use crate::workspace::Workspace;
use crate::{demo, export, flags};

/// Exports the sample with the benchmark as its main scene, and runs that release build.
pub fn run(workspace: &Workspace, flags: &flags::Bench) -> Result<()> {
    let engine = Engine::new(workspace)?;
    let template = engine
        .godot
        .release_template()?
        .context("this Godot has no export template: install it from the editor")?;
    addon::build(workspace, Profile::Release)?;

    let folder = tempfile::tempdir()?;
    let project = folder.path().join("project");
    export::copy_sample(workspace, &project, "res://bench/bench.tscn")?;
    engine.import(&project)?;
    let game = export::release(&engine, &project, &template, folder.path())?;

    let mut bench = if demo::has_display() {
        engine.command(&game)
    } else {
        println!("No display: this runs on the software GPU, and says nothing about a real one");
        engine.offscreen(&game)?
    };
    let json = workspace.target.join("bench.json");
    workspace.shell.remove_path(&json)?;
    bench.args(["--fixed-fps", "60", "--"]).arg(format!("--json={}", json.display()));
    bench.args(flags.filter.iter().map(|filter| format!("--only={filter}")));
    bench.args(flags.frames.iter().map(|frames| format!("--frames={frames}")));
    let status = bench.status()?;
    ensure!(status.success() && json.exists(), "the benchmark ended with {status} before it was done");
    println!("The figures are in {}", json.display());
    Ok(())
}
