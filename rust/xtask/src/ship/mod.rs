//! The add-on as users get it: in a zip file, or straight into their project.

pub mod install;
pub mod manual;
mod notices;
pub mod package;
mod update;

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::addon::{self, FOLDER, MANIFEST};
use crate::files;
use crate::manifest::{Library, Manifest};
use crate::workspace::Workspace;

/// The file with the licences of the code that the libraries hold.
pub const NOTICES: &str = "THIRD_PARTY_NOTICES.txt";
/// The examples' folder within the add-on.
pub const EXAMPLES: &str = "examples";
/// The sample's folders that ship as examples, with their places in the add-on.
const EXAMPLE_FOLDERS: [(&str, &str); 2] = [("examples", EXAMPLES), ("effects", "examples/effects")];

/// The libraries of `manifest` that lie in any of the add-on folders `addons`.
fn held<'a>(manifest: &'a Manifest, addons: &[&Path]) -> Vec<Library<'a>> {
    manifest
        .libraries()
        .filter(|library| addons.iter().any(|addon| addon.join(library.path).is_file()))
        .collect()
}

/// Fills `folder` with the add-on and the libraries that `built` holds. Its manifest and notices cover `libraries`.
fn assemble(workspace: &Workspace, built: &Path, libraries: &[Library], folder: &Path) -> Result<()> {
    let (source, manifest) = (workspace.addon(), Manifest::read(&workspace.root)?);
    let ours = held(&manifest, &[built]);
    ensure!(!ours.is_empty(), "{} holds no library: leave out --no-build", built.join("bin").display());
    ours.iter().try_for_each(|it| files::replace(&built.join(it.path), &folder.join(it.path)))?;
    // Godot leaves copies of loaded libraries in bin/, and gives the manifest a UID of this checkout's.
    let is_shipped = |name: &str| !(name.starts_with("bin/") || name.starts_with(MANIFEST));
    for name in files::names(&source)?.iter().filter(|name| is_shipped(name)) {
        files::replace(&source.join(name), &folder.join(name))?;
    }
    files::replace(&workspace.root.join("LICENSE"), &folder.join("LICENSE"))?;
    fs::write(folder.join(NOTICES), notices::text(workspace, libraries)?)?;
    Ok(fs::write(folder.join(MANIFEST), manifest.with_only(libraries))?)
}

/// Adds the examples to the add-on in `folder`, with their paths changed to where they now lie.
fn add_examples(workspace: &Workspace, folder: &Path) -> Result<()> {
    for (from, to) in EXAMPLE_FOLDERS {
        let source = workspace.root.join("godot_project").join(from);
        for name in files::list(&source)? {
            let bytes = match String::from_utf8(fs::read(source.join(&name))?) {
                Ok(text) => relocate(&text).into_bytes(),
                Err(binary) => binary.into_bytes(),
            };
            workspace.shell.write_file(folder.join(to).join(name), bytes)?;
        }
    }
    Ok(())
}

fn relocate(text: &str) -> String {
    EXAMPLE_FOLDERS.iter().fold(text.to_owned(), |text, (from, to)| {
        text.replace(&format!("res://{from}"), &format!("res://{FOLDER}/{to}"))
    })
}

fn build_if_asked(workspace: &Workspace, build: Option<addon::Profile>) -> Result<()> {
    build.map_or(Ok(()), |profile| addon::build(workspace, profile))
}

fn platforms(libraries: &[Library]) -> String {
    libraries.iter().map(|library| library.platform).collect::<Vec<_>>().join(", ")
}
