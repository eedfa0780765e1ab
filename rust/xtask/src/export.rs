//! Exports a project as a release build for this machine.

use std::env::consts::OS;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::engine::{self, Engine};
use crate::workspace::Workspace;
use crate::{addon, files};

/// Copies the sample and the add-on into the folder `project`, with another main scene.
pub fn copy_sample(workspace: &Workspace, project: &Path, main_scene: &str) -> Result<()> {
    files::copy_folder(&workspace.root.join("godot_project"), project)?;
    files::copy_folder(&workspace.addon(), &project.join(addon::FOLDER))?;
    // A later value in the file replaces an earlier one. macOS exports only with ASTC textures allowed.
    let changes = format!(
        r#"
[application]
run/main_scene="{main_scene}"
run/flush_stdout_on_print=true
[rendering]
textures/vram_compression/import_etc2_astc=true
"#
    );
    let settings = project.join("project.godot");
    Ok(fs::write(&settings, fs::read_to_string(&settings)? + &changes)?)
}

/// Exports an imported project into the folder `output`, and returns the game's executable.
pub fn release(engine: &Engine, project: &Path, template: &Path, output: &Path) -> Result<PathBuf> {
    let (platform, architecture, export, executable) = match OS {
        "macos" => ("macOS", "universal", "game.app", "game.app/Contents/MacOS/game"),
        "windows" => ("Windows Desktop", addon::architecture(), "game.exe", "game.exe"),
        _ => ("Linux", addon::architecture(), "game", "game"),
    };
    let template = serde_json::to_string(template)?;
    let preset = format!(
        r#"[preset.0]
name="game"
platform="{platform}"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
custom_template/release={template}
binary_format/architecture="{architecture}"
application/bundle_identifier="org.example.game"
application/modify_resources=false
"#
    );
    fs::write(project.join("export_presets.cfg"), preset)?;
    let mut editor = engine.headless(project);
    editor.args(["--export-release", "game"]).arg(output.join(export));
    engine::run_cleanly(editor, engine::TIMEOUT)?;
    Ok(output.join(executable))
}
