//! `cargo xtask install`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{EXAMPLES, update};
use crate::addon::{FOLDER, Profile};
use crate::engine;
use crate::manifest::Manifest;
use crate::workspace::Workspace;

const SETTINGS: &str = "project.godot";
/// Godot 4's `config_version`.
const SETTINGS_FORMAT: u32 = 5;

/// Installs or updates the add-on in a project. It writes only the add-on's folder and Godot's cache.
pub fn run(workspace: &Workspace, project: &Path, build: Option<Profile>, examples: bool) -> Result<()> {
    let project = find_project(project)?;
    let addon = project.join(FOLDER);
    if let Ok(original) = addon.read_link() {
        bail!("{} is a link to {}. Remove the link to install a copy.", addon.display(), original.display());
    }
    ensure!(!addon.is_file(), "{} is a file. Move it out of the way.", addon.display());
    ensure!(
        addon.canonicalize().ok() != Some(workspace.addon().canonicalize()?),
        "{} is this checkout's own add-on. Run `cargo xtask build` to complete it.",
        addon.display()
    );
    super::build_if_asked(workspace, build)?;

    let manifest = Manifest::read(&workspace.root)?;
    let ours = super::held(&manifest, &[&workspace.addon()]);
    // A project that came from the zip keeps its libraries for other platforms.
    let mut libraries = super::held(&manifest, &[&workspace.addon(), &addon]);
    let new = tempfile::tempdir()?;
    super::assemble(workspace, &workspace.addon(), &libraries, new.path())?;
    if examples || addon.join(EXAMPLES).is_dir() {
        super::add_examples(workspace, new.path())?;
    }
    update::apply(new.path(), &addon)?.iter().for_each(|note| println!("{note}"));
    engine::list_extension(&project)?;

    println!("Installed Fluid FX for {} in {}", super::platforms(&ours), addon.display());
    libraries.retain(|library| !ours.contains(library));
    if !libraries.is_empty() {
        println!("The libraries for {} are as they were, and may be older.", super::platforms(&libraries));
    }
    if !fs::read_to_string(project.join(SETTINGS))?.contains(&format!("res://{FOLDER}/plugin.cfg")) {
        println!("For the buffer pool, enable Fluid FX under Project > Project Settings > Plugins.");
    }
    Ok(())
}

/// The folder of the Godot 4 project that `path` names, by its folder or its settings file.
fn find_project(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path).context("give the folder that holds your game's project.godot")?;
    let settings = if path.ends_with(SETTINGS) { path } else { path.join(SETTINGS) };
    let folder = settings.parent().context("a file has a folder")?;
    ensure!(
        settings.is_file(),
        "{} is no Godot project. Give the folder that holds your game's {SETTINGS}.",
        folder.display()
    );
    let text =
        fs::read_to_string(&settings).with_context(|| format!("cannot read {}", settings.display()))?;
    let format = text.lines().find_map(|line| line.strip_prefix("config_version=")?.trim().parse().ok());
    ensure!(
        format.is_none_or(|format: u32| format >= SETTINGS_FORMAT),
        "{} is a project of Godot 3 or earlier. Convert it with Godot 4.4 or later first.",
        folder.display()
    );
    Ok(folder.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_godot_4_project_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let (project, settings) = (folder.path(), folder.path().join(SETTINGS));
        let refusal = |path: &Path| find_project(path).unwrap_err().to_string();
        assert!(refusal(project).contains("is no Godot project"));
        assert!(refusal(&project.join("missing")).contains("is no Godot project"));
        fs::write(&settings, "config_version=4\n").unwrap();
        assert!(refusal(project).contains("Godot 3"));
        // Godot takes an empty file too.
        for text in ["config_version=5\r\n", ""] {
            fs::write(&settings, text).unwrap();
            assert_eq!(find_project(project).unwrap(), project);
            assert_eq!(find_project(&settings).unwrap(), project);
        }
    }
}
