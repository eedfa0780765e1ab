//! `cargo xtask install`, from the clone into a project that is open in the editor.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::{INK, Trial};
use crate::manifest::Manifest;
use crate::report::Report;
use crate::ship::NOTICES;
use crate::{addon, engine, files};

const PROJECT: &str = "my game";
/// As a user types it in the clone.
const INSTALL: [&str; 2] = ["install", "../my game"];
const EDITOR_PROBE: &str = "[autoload]\nEditorProbe=\"res://standalone/editor_probe.gd\"\n";
const OWN_FILE: &str = "presets/mine.txt";
const EDITED_FILE: &str = "presets/fire.tres";

pub fn run(trial: &Trial, report: &mut Report) -> Result<()> {
    let project = trial.fresh_project(PROJECT, EDITOR_PROBE)?;
    report.check("install refuses a folder that is no project, before it builds", || refuse(trial));
    report.check("install from a clone can be repeated, and keeps the user's files", || {
        repeat(trial, &project)
    });
    report
        .check("install updates a project that is open in the editor", || update_while_open(trial, &project));
    report.check("install keeps the examples and other platforms' libraries", || keep_extras(trial));
    report.check("the installed add-on paints", || {
        let mut game = trial.engine.windowed(&project)?;
        game.args(["--fixed-fps", "60"]);
        super::play(game, &[INK])
    });
    Ok(())
}

fn refuse(trial: &Trial) -> Result<()> {
    let folder = trial.folder.join("empty");
    fs::create_dir(&folder)?;
    let output = trial.checkout.try_xtask(&["install", "../empty"])?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(!output.status.success() && message.contains("is no Godot project"), "it said: {message}");
    ensure!(!message.contains("cargo build"), "it built first: {message}");
    ensure!(fs::read_dir(folder)?.next().is_none(), "it wrote into the folder");
    Ok(())
}

fn repeat(trial: &Trial, project: &Path) -> Result<()> {
    let (addon, bare) = (project.join(addon::FOLDER), snapshot(project)?);
    trial.checkout.xtask(&INSTALL)?;
    fs::write(addon.join(OWN_FILE), "mine")?;
    append(&addon.join(EDITED_FILE), b"; my edit\n")?;
    let installed = snapshot(project)?;
    ensure!(bare.iter().all(|file| installed.contains(file)), "it changed a file of the project");
    trial.checkout.xtask(&INSTALL)?;
    ensure!(snapshot(project)? == installed, "the second install changed a file");
    Ok(())
}

fn update_while_open(trial: &Trial, project: &Path) -> Result<()> {
    let original = addon::library(trial.workspace)?;
    let library = project.join(original.strip_prefix(&trial.workspace.root)?);
    // Stands for an older version. A signed library, as on macOS, loads only unchanged.
    if !cfg!(target_os = "macos") {
        append(&library, b"old")?;
    }
    let mut editor = trial.engine.headless(project);
    editor.arg("--editor");
    let lines = engine::follow_cleanly(editor, engine::TIMEOUT, |line| {
        if line == "the editor is open" {
            trial.checkout.xtask(&INSTALL)?;
            fs::write(project.join("installed"), "")?;
        }
        Ok(true)
    })?;
    ensure!(fs::read(library)? == fs::read(original)?, "the library is still the old one");
    super::require(&lines, &["the node lives on"])
}

fn keep_extras(trial: &Trial) -> Result<()> {
    let addon = trial.fresh_project("extras", "")?.join(addon::FOLDER);
    let (example, library) = (addon.join("examples/heat/heat.tscn"), "bin/android-arm64/libfluid_fx.so");
    trial.checkout.xtask(&["install", "../extras", "--examples"])?;
    fs::remove_file(&example)?;
    trial.workspace.shell.write_file(addon.join(library), "")?;
    trial.checkout.xtask(&["install", "../extras"])?;
    ensure!(example.exists(), "the examples were not updated");
    ensure!(Manifest::read(&addon)?.libraries().any(|named| named.path == library), "{library} is not named");
    let notices = fs::read_to_string(addon.join(NOTICES))?;
    ensure!(
        notices.contains("\nandroid_system_properties "),
        "the notices leave out what only Android links"
    );
    Ok(())
}

/// Each file with the time of its last change, except for the installer's hidden receipt.
fn snapshot(project: &Path) -> Result<Vec<(String, SystemTime)>> {
    let names = files::names(project)?.into_iter().filter(|name| !name.contains("/."));
    names.map(|name| Ok((name.clone(), project.join(name).metadata()?.modified()?))).collect()
}

fn append(file: &Path, bytes: &[u8]) -> Result<()> {
    Ok(File::options().append(true).open(file)?.write_all(bytes)?)
}
