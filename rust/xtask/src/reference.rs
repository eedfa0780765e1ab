//! `cargo xtask docs`: the written reference, made from what the library gives Godot for its F1 help.

use std::fs;

use anyhow::{Context, Result, ensure};

use crate::addon::{self, Profile};
use crate::engine::{self, Engine};
use crate::files;
use crate::workspace::Workspace;

const PAGE: &str = "docs/reference.md";
const WRITER: &str = "tests/editor/write_reference.gd";

/// Brings the page up to date.
pub fn write(workspace: &Workspace, no_build: bool) -> Result<()> {
    if no_build { addon::complete(workspace) } else { addon::build(workspace, Profile::Debug) }?;
    workspace.shell.write_file(PAGE, generate(workspace, &Engine::new(workspace)?)?)?;
    println!("Wrote {PAGE}");
    Ok(())
}

/// Fails if the page is out of date.
pub fn check(workspace: &Workspace, engine: &Engine) -> Result<()> {
    let current = generate(workspace, engine)?.lines().eq(workspace.shell.read_file(PAGE)?.lines());
    ensure!(current, "{PAGE} is out of date: run `cargo xtask docs`");
    Ok(())
}

/// Fails if anything public has no help, or a link in the help leads nowhere.
fn generate(workspace: &Workspace, engine: &Engine) -> Result<String> {
    let folder = tempfile::tempdir()?;
    let project = folder.path();
    files::copy_folder(&workspace.addon(), &project.join(addon::FOLDER))?;
    fs::write(project.join("project.godot"), "config_version=5\n")?;
    engine::list_extension(project)?;

    // Only this dump tells the public classes from the internal ones.
    let mut dump = engine.headless(project);
    dump.current_dir(project).arg("--dump-extension-api");
    engine::run_cleanly(dump, engine::TIMEOUT)?;
    let api: serde_json::Value = serde_json::from_slice(&fs::read(project.join("extension_api.json"))?)?;
    let classes = api["classes"].as_array().context("Godot's API lists no classes")?;
    let ours = classes.iter().filter(|class| class["api_type"] == "extension");

    let page = project.join("reference.md");
    let mut writer = engine.headless(project);
    writer.arg("--script").arg(workspace.root.join(WRITER)).arg("--").arg(&page);
    writer.args(ours.filter_map(|class| class["name"].as_str()));
    engine::run_cleanly(writer, engine::TIMEOUT)?;
    Ok(fs::read_to_string(page)?)
}
