//! `cargo xtask docs`: the written reference, made from what the library gives Godot for its F1 help.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::engine::{self, Engine};
use crate::workspace::Workspace;
use crate::{addon, files};

const PAGE: &str = "docs/reference.md";
const WRITER: &str = "tests/editor/write_reference.gd";

/// Brings the page up to date.
pub fn write(workspace: &Workspace, no_build: bool) -> Result<()> {
    addon::provide(workspace, no_build)?;
    let engine = Engine::new(workspace)?;
    let page = Extension::new(workspace, &engine)?.describe(&workspace.root.join(WRITER))?;
    workspace.shell.write_file(PAGE, page)?;
    println!("Wrote {PAGE}");
    Ok(())
}

/// Fails if the page is out of date, anything public has no help, or a link in the help leads nowhere.
pub fn check(workspace: &Workspace, extension: &Extension) -> Result<()> {
    let page = extension.describe(&workspace.root.join(WRITER))?;
    let current = page.lines().eq(workspace.shell.read_file(PAGE)?.lines());
    ensure!(current, "{PAGE} is out of date: run `cargo xtask docs`");
    Ok(())
}

/// The add-on in an empty project, where a script can ask Godot about its public classes.
pub struct Extension<'a> {
    engine: &'a Engine,
    project: TempDir,
    classes: Vec<String>,
}

impl<'a> Extension<'a> {
    /// Makes the project, and finds the classes.
    pub fn new(workspace: &Workspace, engine: &'a Engine) -> Result<Self> {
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
        let classes = ours.filter_map(|class| class["name"].as_str()).map(String::from).collect();
        Ok(Self { engine, project: folder, classes })
    }

    /// Runs a script whose arguments are a file and the classes, and returns what it wrote to that file.
    pub fn describe(&self, script: &Path) -> Result<String> {
        let file = self.project.path().join("description.txt");
        let mut writer = self.engine.headless(self.project.path());
        writer.arg("--script").arg(script).arg("--").arg(&file).args(&self.classes);
        engine::run_cleanly(writer, engine::TIMEOUT)?;
        Ok(fs::read_to_string(file)?)
    }
}
