//! `cargo xtask package`, unpacked into a fresh project.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{INK, Trial};
use crate::addon::FOLDER;
use crate::manifest::Manifest;
use crate::report::Report;
use crate::ship::{EXAMPLES, NOTICES, manual, package};
use crate::{archive, engine, files};

const WITH_PLUGIN: &str = r#"[autoload]
FluidBufferPool="*res://addons/fluid_fx/fluid_buffer_pool.tscn"
[editor_plugins]
enabled=PackedStringArray("res://addons/fluid_fx/plugin.cfg")
[fluid_fx]
pool/auto_scan_dirs=PackedStringArray("res://standalone/effects")
"#;
/// What the scene prints if the pool found the scene in its folder, and the controller took that scene's set.
const PREWARMED: &str = "sets: 1 prewarmed, 1 created, 1 in use";

/// Crates that are linked in, and a licence that only one of their own files or a standard text holds.
const CREDITED: [&str; 5] =
    ["\ngodot-core ", "\nwgpu ", "\nlibloading ", "Simonas Kazlauskas", "Mozilla Public License Version 2.0"];
/// What only builds the library, and the project's own code.
const NOT_CREDITED: [&str; 3] = ["\nxshell ", "\nwesl ", "\nfluid-sim "];

pub fn run(trial: &Trial, report: &mut Report) -> Result<()> {
    let project = trial.fresh_project("unzipped", WITH_PLUGIN)?;
    report.check("the zip holds the add-on, its licences and no missing library", || unpack(trial, &project));
    report.check("the zip's manual names only what the zip holds", || review_manual(trial));
    report.check("the first headless import of the zip ends cleanly", || import_first(trial));
    report.check("the zip's examples open in a fresh project", || open_examples(trial, &project));
    let name = if trial.template.is_some() { "paints in a release export" } else { "paints" };
    report.check(&format!("the zip's add-on {name}"), || {
        let mut game = match &trial.template {
            Some(template) => trial.export(&project, template)?,
            None => trial.engine.windowed(&project)?,
        };
        game.args(["--fixed-fps", "60"]);
        super::play(game, &[INK, PREWARMED])
    });
    Ok(())
}

fn unpack(trial: &Trial, project: &Path) -> Result<()> {
    trial.checkout.xtask(&["package"])?;
    let before = files::names(project)?;
    archive::unpack(&package::path(&trial.checkout.root), None, project)?;
    let mut outside = files::names(project)?;
    outside.retain(|name| !before.contains(name) && !name.starts_with(&format!("{FOLDER}/")));
    ensure!(outside == [package::NOTE], "beside the add-on it holds {outside:?}");

    let addon = project.join(FOLDER);
    let manifest = Manifest::read(&addon)?;
    let named: Vec<_> = manifest.libraries().map(|library| library.path).collect();
    let held: Vec<_> = files::names(&addon)?.into_iter().filter(|name| name.starts_with("bin/")).collect();
    ensure!(named == held, "it names {named:?} and holds {held:?}");
    ensure!(fs::read_to_string(addon.join("LICENSE"))?.contains("MIT"), "the licence is wrong");
    let notices = fs::read_to_string(addon.join(NOTICES))?;
    for (texts, wanted) in [(&CREDITED[..], true), (&NOT_CREDITED[..], false)] {
        let wrong = texts.iter().find(|text| notices.contains(*text) != wanted);
        ensure!(wrong.is_none(), "the notices are wrong about {wrong:?}");
    }
    Ok(())
}

/// On its own, where no file of a project can stand in for one that is missing.
fn review_manual(trial: &Trial) -> Result<()> {
    let folder = trial.folder.join("manual");
    fs::create_dir(&folder)?;
    archive::unpack(&package::path(&trial.checkout.root), None, &folder)?;
    ensure!(folder.join(FOLDER).join("README.md").is_file(), "it has no first page");
    manual::review(&folder)
}

/// As on a user's build server, where Godot comes upon the library in the middle of the import.
fn import_first(trial: &Trial) -> Result<()> {
    let project = trial.fresh_project("first-import", "")?;
    archive::unpack(&package::path(&trial.checkout.root), None, &project)?;
    fs::remove_dir_all(project.join(FOLDER).join(EXAMPLES))?;
    let mut editor = trial.engine.headless(&project);
    editor.arg("--import");
    engine::run_cleanly(editor, engine::TIMEOUT).map(drop)
}

/// In the editor's own binary, since a release template does not report a script's errors.
fn open_examples(trial: &Trial, project: &Path) -> Result<()> {
    trial.engine.import(project)?;
    let folder = format!("{FOLDER}/{EXAMPLES}");
    let mut game = trial.engine.headless(project);
    game.args(["--fixed-fps", "60", "res://standalone/open_scenes.tscn", "--", &format!("res://{folder}")]);
    super::play(game, &super::for_each_scene("opened", project, &folder)?)
}
