//! The manual as the zip holds it: the repository's pages, for a reader who has only the add-on.

mod review;

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use self::review::review;
use super::EXAMPLE_FOLDERS;
use crate::addon::FOLDER;
use crate::files;
use crate::workspace::Workspace;

/// Takes the place of what the README has before its first section.
const START: &str = include_str!("start.md");
/// The pages for those who work on the source.
const LEFT_OUT: [&str; 2] = ["docs/architecture.md", "CONTRIBUTING.md"];
/// The lines around a passage that needs the source. A rendered page does not show them.
const SOURCE_ONLY: [&str; 2] = ["<!-- source only -->", "<!-- end of source only -->"];

/// Adds the manual to the add-on in `addon`, which has its examples already.
pub fn add(workspace: &Workspace, addon: &Path) -> Result<()> {
    let examples = sample_files(workspace)?;
    let write = |name: &str, text: &str| -> Result<()> {
        let text = without_source(text).with_context(|| format!("in {name}"))?;
        Ok(workspace.shell.write_file(addon.join(name), relocate(&text, &examples))?)
    };
    let readme = workspace.shell.read_file("README.md")?;
    let sections = readme.find("\n## ").context("README.md has no section")?;
    write("README.md", &[START, &readme[sections..]].concat())?;
    for name in files::names(&workspace.root.join("docs"))?.iter().map(|name| format!("docs/{name}")) {
        if !name.ends_with(".md") {
            files::replace(&workspace.root.join(&name), &addon.join(&name))?;
        } else if !LEFT_OUT.contains(&name.as_str()) {
            write(&name, &workspace.shell.read_file(&name)?)?;
        }
    }
    // Or Godot would import the manual's pictures, and export them with the game.
    Ok(fs::write(addon.join("docs/.gdignore"), "")?)
}

/// The `res://` paths of the sample's files that ship. Any other such path in a page is the reader's own.
fn sample_files(workspace: &Workspace) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    for (folder, _) in EXAMPLE_FOLDERS {
        let names = files::names(&workspace.root.join("godot_project").join(folder))?;
        paths.extend(names.iter().map(|name| format!("res://{folder}/{name}")));
    }
    Ok(paths)
}

/// `text` without its marked passages, and without the rows of a table that lead to a page that is left out.
fn without_source(text: &str) -> Result<String> {
    let (mut kept, mut is_marked) = (String::new(), false);
    for line in text.lines() {
        if let Some(mark) = SOURCE_ONLY.iter().position(|mark| *mark == line.trim()) {
            ensure!(is_marked == (mark == 1), "{line} is out of turn");
            is_marked = !is_marked;
            continue;
        }
        let leads_out =
            line.starts_with("| [") && LEFT_OUT.iter().any(|page| line.contains(&format!("({page})")));
        let is_second_gap = line.is_empty() && kept.ends_with("\n\n");
        if !(is_marked || leads_out || is_second_gap) {
            kept.extend([line, "\n"]);
        }
    }
    ensure!(!is_marked, "{} is missing", SOURCE_ONLY[1]);
    Ok(kept)
}

/// Changes the sample's paths, in links and in prose, to where the examples lie.
fn relocate(text: &str, sample_files: &[String]) -> String {
    let text =
        sample_files.iter().fold(text.to_owned(), |text, path| text.replace(path, &super::relocate(path)));
    EXAMPLE_FOLDERS.iter().fold(text, |text, (from, to)| {
        text.replace(&format!("](../godot_project/{from}"), &format!("](../{to}"))
            .replace(&format!("](godot_project/{from}"), &format!("]({to}"))
            .replace(&format!("godot_project/{from}"), &format!("{FOLDER}/{to}"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::addon::MANIFEST;
    use crate::ship::{NOTICES, add_examples};

    #[test]
    fn the_manual_names_only_what_the_zip_holds() {
        let (workspace, zip) = (Workspace::find().unwrap(), tempfile::tempdir().unwrap());
        let addon = zip.path().join(FOLDER);
        let built = ["LICENSE", NOTICES, MANIFEST, "bin/library"].map(String::from);
        for name in files::names(&workspace.addon()).unwrap().iter().chain(&built) {
            workspace.shell.write_file(addon.join(name), "").unwrap();
        }
        add_examples(&workspace, &addon).unwrap();
        add(&workspace, &addon).unwrap();
        review(zip.path()).unwrap();
    }

    #[test]
    fn marked_passages_are_left_out_and_marks_must_pair() {
        let [begin, end] = SOURCE_ONLY;
        assert_eq!(without_source(&format!("a\n\n{begin}\nb\n{end}\n\nc\n")).unwrap(), "a\n\nc\n");
        assert!(without_source(&format!("a\n{begin}\nb\n")).is_err());
        assert!(without_source(&format!("a\n{end}\n")).is_err());
    }

    #[test]
    fn the_samples_paths_move_and_the_readers_stay() {
        let text = "![](../godot_project/examples/a.png) godot_project/effects/ res://effects/b.tscn res://effects/c.tscn";
        assert_eq!(
            relocate(text, &["res://effects/b.tscn".into()]),
            "![](../examples/a.png) addons/fluid_fx/examples/effects/ \
             res://addons/fluid_fx/examples/effects/b.tscn res://effects/c.tscn"
        );
    }
}
