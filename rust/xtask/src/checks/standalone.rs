//! The add-on's folder, copied alone into a new project, must work in the editor and in an exported game.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::engine::{self, Engine};
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{addon, export, files};

/// What the scene prints once it has seen its ink in a frame.
const SUCCESS: &str = "ink on screen";

/// What it prints if the pool found the scene in its folder, and the controller took that scene's set.
const PREWARMED: &str = "sets: 1 prewarmed, 1 created, 1 in use";

const PROJECT: &str = r#"config_version=5
[application]
config/name="game"
run/main_scene="res://standalone/main.tscn"
run/flush_stdout_on_print=true
[autoload]
FluidBufferPool="*res://addons/fluid_fx/fluid_buffer_pool.tscn"
[editor_plugins]
enabled=PackedStringArray("res://addons/fluid_fx/plugin.cfg")
[fluid_fx]
pool/auto_scan_dirs=PackedStringArray("res://standalone/effects")
[display]
window/size/viewport_width=320
window/size/viewport_height=240
[rendering]
environment/defaults/default_clear_color=Color(0, 0, 0, 1)
textures/vram_compression/import_etc2_astc=true
"#;

/// Makes the project, imports it, exports it and runs the export.
pub fn run(workspace: &Workspace, engine: &Engine, report: &mut Report) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let project = folder.path().join("project");
    files::copy_folder(&workspace.addon(), &project.join(addon::FOLDER))?;
    files::copy_folder(&workspace.root.join("tests/standalone"), &project.join("standalone"))?;
    fs::write(project.join("project.godot"), PROJECT)?;

    report.check("the add-on alone loads in the editor", || engine.import(&project));
    let name = "the add-on alone paints in a release export";
    match engine.godot.release_template()? {
        Some(template) => report.check(name, || export_and_play(engine, &project, &template, folder.path())),
        None => println!("skipped: {name}. This Godot has no export template: install it from the editor."),
    }
    Ok(())
}

fn export_and_play(engine: &Engine, project: &Path, template: &Path, output: &Path) -> Result<()> {
    let mut game = engine.offscreen(&export::release(engine, project, template, output)?)?;
    game.current_dir(output).args(["--fixed-fps", "60"]);
    let lines = engine::run_cleanly(game, engine::TIMEOUT)?;
    for wanted in [SUCCESS, PREWARMED] {
        let printed = lines.iter().any(|line| line == wanted);
        ensure!(printed, "the game did not print {wanted:?}:\n{}", lines.join("\n"));
    }
    Ok(())
}
