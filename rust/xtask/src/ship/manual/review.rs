//! Finds what a manual names and its zip does not hold.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::SOURCE_ONLY;
use crate::addon::FOLDER;
use crate::files;

/// What only a clone of the repository has.
const SOURCE_WORDS: [&str; 3] = ["cargo ", "xtask", "godot_project"];
/// The endings by which a word in code is known as a file's name.
const ENDINGS: [&str; 16] = [
    ".cfg",
    ".gd",
    ".gdextension",
    ".gdshader",
    ".gdshaderinc",
    ".jpg",
    ".json",
    ".md",
    ".png",
    ".rs",
    ".toml",
    ".tres",
    ".tscn",
    ".txt",
    ".wgsl",
    ".yml",
];

/// Fails if a page of the unpacked zip in `root` has a dead link, a missing file's name or a command of the source.
pub fn review(root: &Path) -> Result<()> {
    let names = files::names(root)?;
    let mut faults = Vec::new();
    for page in names.iter().filter(|name| name.ends_with(".md")) {
        let text = fs::read_to_string(root.join(page))?;
        let words = SOURCE_WORDS.into_iter().filter(|word| text.contains(word));
        let links = links(&text).filter(|link| !leads_somewhere(root, page, link));
        let paths = paths(&text).filter(|path| !is_held(&names, path));
        faults.extend(words.chain(links).chain(paths).map(|fault| format!("\n  {page}: {fault}")));
    }
    let [begin, end] = SOURCE_ONLY;
    ensure!(
        faults.is_empty(),
        "the zip's manual names what the zip does not hold. Correct each, start a file of the reader's own with \
         res://, or put the passage between the lines {begin} and {end}{}",
        faults.concat()
    );
    Ok(())
}

/// The targets of links and pictures, other than the web's.
fn links(text: &str) -> impl Iterator<Item = &str> {
    let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', ' ']).next());
    targets.filter(|target| !target.contains("://"))
}

fn leads_somewhere(root: &Path, page: &str, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { root.join(page) } else { root.join(page).with_file_name(file) };
    let has_anchor = |text: String| text.lines().filter_map(anchor_of).any(|known| known == anchor);
    target.exists() && (anchor.is_empty() || fs::read_to_string(target).is_ok_and(has_anchor))
}

/// What GitHub calls a line that is a heading.
fn anchor_of(line: &str) -> Option<String> {
    let title =
        line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?.to_lowercase().replace(' ', "-");
    Some(title.chars().filter(|letter| letter.is_alphanumeric() || "-_".contains(*letter)).collect())
}

/// The files and folders that are named in code, other than those of the reader's project.
fn paths(text: &str) -> impl Iterator<Item = &str> {
    let code = text.split('`').skip(1).step_by(2);
    let words =
        code.flat_map(|code| code.split(|letter: char| letter.is_whitespace() || "\"()[],".contains(letter)));
    words
        .map(|word| word.strip_prefix("res://").filter(|path| path.starts_with(FOLDER)).unwrap_or(word))
        .filter(|word| word.starts_with(char::is_alphabetic) && !word.contains("://"))
        .filter(|word| word.ends_with('/') || ENDINGS.iter().any(|ending| word.ends_with(ending)))
}

/// A page may leave out the folders that lead to `path`.
fn is_held(names: &[String], path: &str) -> bool {
    let path = format!("/{path}");
    let mut names = names.iter().map(|name| format!("/{name}"));
    names.any(|name| name.ends_with(&path) || path.ends_with('/') && name.contains(&path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_fault_is_found() {
        let root = tempfile::tempdir().unwrap();
        let docs = root.path().join(FOLDER).join("docs");
        fs::create_dir_all(&docs).unwrap();
        fs::write(docs.join("b.md"), "## Two `words`").unwrap();
        let passes = |text: &str| {
            fs::write(docs.join("a.md"), text).unwrap();
            review(root.path()).is_ok()
        };
        assert!(passes(
            "[a](b.md#two-words) [b](https://godotengine.org) `docs/` `b.md` `res://mine.tscn` `px/s`"
        ));
        for fault in [
            "[a](c.md)",
            "[a](b.md#three)",
            "[a](#two-words)",
            "![a](../b.md)",
            "`tests/`",
            "`player.tscn`",
            "```\nload(\"res://addons/fluid_fx/a.tres\")\n```",
            "Run `cargo test`.",
        ] {
            assert!(!passes(fault), "{fault}");
        }
    }
}
