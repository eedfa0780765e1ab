//! The add-on outside this checkout: from the zip, through `install`, and in exported games.
//!
//! The scenes and scripts are in `tests/standalone/`, and each project here gets a copy of that folder.

mod checkout;
mod installed;
mod packaged;
mod sample;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::engine::{self, Engine};
use crate::flags::Test;
use crate::report::Report;
use crate::workspace::Workspace;
use crate::{export, files};
use checkout::Checkout;

/// What the fresh project's scene prints once it has seen its ink in a frame.
const INK: &str = "ink on screen";

/// A new project, whose main scene paints one red spot.
const FRESH_PROJECT: &str = r#"config_version=5
[application]
config/name="game"
run/main_scene="res://standalone/main.tscn"
run/flush_stdout_on_print=true
[display]
window/size/viewport_width=320
window/size/viewport_height=240
[rendering]
environment/defaults/default_clear_color=Color(0, 0, 0, 1)
textures/vram_compression/import_etc2_astc=true
"#;

/// What the checks share.
struct Trial<'a> {
    workspace: &'a Workspace,
    engine: &'a Engine,
    checkout: Checkout<'a>,
    folder: &'a Path,
    template: Option<PathBuf>,
}

/// Runs the checks, in a temporary folder.
pub fn run(workspace: &Workspace, engine: &Engine, flags: &Test, report: &mut Report) -> Result<()> {
    if flags.long && !flags.no_build {
        addon::build(workspace, Profile::Release)?;
    }
    let folder = tempfile::tempdir()?;
    let checkout = Checkout::new(workspace, flags, folder.path())?;
    let template = engine.godot.release_template()?;
    if template.is_none() {
        println!("skipped: the exports. This Godot has no export template: install it from the editor.");
    }
    let trial = Trial { workspace, engine, checkout, folder: folder.path(), template };
    installed::run(&trial, report)?;
    packaged::run(&trial, report)?;
    sample::run(&trial, report);
    Ok(())
}

impl Trial<'_> {
    /// Makes a project without the add-on, with more `settings`.
    fn fresh_project(&self, name: &str, settings: &str) -> Result<PathBuf> {
        let project = self.folder.join(name);
        self.add_scenes(&project)?;
        fs::write(project.join("project.godot"), [FRESH_PROJECT, settings].concat())?;
        Ok(project)
    }

    fn add_scenes(&self, project: &Path) -> Result<()> {
        files::copy_folder(&self.workspace.root.join("tests/standalone"), &project.join("standalone"))
    }

    /// Exports a project, deletes it so that the game cannot lean on it, and returns how to start the game.
    fn export(&self, project: &Path, template: &Path) -> Result<Command> {
        let output = project.with_extension("export");
        fs::create_dir(&output)?;
        let mut game = self.engine.offscreen(&export::release(self.engine, project, template, &output)?)?;
        fs::remove_dir_all(project)?;
        game.current_dir(output);
        Ok(game)
    }
}

/// Runs a game, which must log no complaint and print each of the lines `wanted`.
fn play(game: Command, wanted: &[impl AsRef<str>]) -> Result<()> {
    require(&engine::run_cleanly(game, engine::TIMEOUT)?, wanted)
}

fn require(lines: &[String], wanted: &[impl AsRef<str>]) -> Result<()> {
    for wanted in wanted.iter().map(AsRef::as_ref) {
        let printed = lines.iter().any(|line| line == wanted);
        ensure!(printed, "Godot did not print {wanted:?}:\n{}", lines.join("\n"));
    }
    Ok(())
}

/// The line `verb res://FOLDER/NAME` for each scene under `folder` of a project.
fn for_each_scene(verb: &str, project: &Path, folder: &str) -> Result<Vec<String>> {
    let names = files::names(&project.join(folder))?.into_iter().filter(|name| name.ends_with(".tscn"));
    let lines: Vec<_> = names.map(|name| format!("{verb} res://{folder}/{name}")).collect();
    ensure!(!lines.is_empty(), "{folder} holds no scene");
    Ok(lines)
}
