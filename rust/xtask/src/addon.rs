//! Builds the library and puts the add-on together.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::files;
use crate::manifest::Manifest;
use crate::workspace::Workspace;

/// Where the add-on sits, in this repository and in a game.
pub const FOLDER: &str = "addons/fluid_fx";
/// The file that tells Godot which library to load.
pub const MANIFEST: &str = "fluid_fx.gdextension";
/// The Godot projects of this repository.
const PROJECTS: [&str; 2] = ["godot_project", "tests"];

/// How the library is compiled.
#[derive(Clone, Copy)]
pub enum Profile {
    Debug,
    Release,
}

impl Profile {
    /// What Cargo is told, and where it puts the result.
    pub fn flag_and_folder(self) -> (Option<&'static str>, &'static str) {
        match self {
            Self::Debug => (None, "debug"),
            Self::Release => (Some("--release"), "release"),
        }
    }
}

/// Compiles the library and leaves the add-on complete and linked into the projects.
pub fn build(workspace: &Workspace, profile: Profile) -> Result<()> {
    let (flag, folder) = profile.flag_and_folder();
    cmd!(workspace.shell, "cargo build --package fluid-godot {flag...}").run()?;
    let built = workspace.target.join(folder).join(format!("{DLL_PREFIX}fluid_fx{DLL_SUFFIX}"));
    files::replace(&built, &library(workspace)?)?;
    complete(workspace)?;
    println!("The add-on is ready in {}", workspace.addon().display());
    Ok(())
}

/// Builds the debug library, unless the add-on's own is to be used.
pub fn provide(workspace: &Workspace, no_build: bool) -> Result<()> {
    if no_build { complete(workspace) } else { build(workspace, Profile::Debug) }
}

/// Completes and links the add-on around the library that it already holds.
fn complete(workspace: &Workspace) -> Result<()> {
    let library = library(workspace)?;
    ensure!(library.exists(), "{} is missing: run `cargo xtask build --debug`", library.display());
    for name in [MANIFEST, "LICENSE"] {
        files::replace(&workspace.root.join(name), &workspace.addon().join(name))?;
    }
    PROJECTS.iter().try_for_each(|project| link(&workspace.root.join(project)))
}

/// Godot's name for this machine's processor.
pub fn architecture() -> &'static str {
    if ARCH == "aarch64" { "arm64" } else { ARCH }
}

/// Where the library for this machine goes.
pub fn library(workspace: &Workspace) -> Result<PathBuf> {
    let manifest = Manifest::read(&workspace.root)?;
    let library = manifest.library_for(OS, architecture());
    let library = library.with_context(|| format!("{MANIFEST} names no library for {OS} {ARCH}"))?;
    Ok(workspace.addon().join(library.path))
}

/// The link is relative, so that a copied checkout uses its own add-on.
#[cfg(unix)]
fn link(project: &Path) -> Result<()> {
    let (link, original) = (project.join(FOLDER), Path::new("../..").join(FOLDER));
    if !link.is_symlink() {
        fs::create_dir_all(project.join("addons"))?;
        std::os::unix::fs::symlink(original, &link)
            .with_context(|| format!("cannot link {}", link.display()))?;
    }
    Ok(())
}

/// Links need a privilege on Windows, so the project gets a copy.
#[cfg(not(unix))]
fn link(project: &Path) -> Result<()> {
    let copy = project.join(FOLDER);
    if copy.exists() {
        fs::remove_dir_all(&copy)
            .with_context(|| format!("cannot replace {}: close Godot", copy.display()))?;
    }
    files::copy_folder(&project.join("..").join(FOLDER), &copy)
}
