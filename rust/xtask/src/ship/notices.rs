//! The licences of the crates that are linked into the libraries, from Cargo's dependency graph.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use xshell::cmd;

use crate::manifest::Library;
use crate::workspace::Workspace;

const INTRODUCTION: &str = "Third-party notices of Fluid FX

The libraries in bin/ hold the code below, unchanged. Ship this file and LICENSE with your game, or show
their text in it. Each crate's source code is at the address given for it. The numbers in brackets are
those of the licence texts, which follow the list.
";

/// For crates that name their licence and do not include its text, in the order of preference.
const STANDARD_TEXTS: [(&str, &str); 3] = [
    ("Apache-2.0", include_str!("../../licences/Apache-2.0.txt")),
    ("MIT", include_str!("../../licences/MIT.txt")),
    ("MPL-2.0", include_str!("../../licences/MPL-2.0.txt")),
];
/// How the names of a crate's legal files begin, in lower case.
const LEGAL_FILES: [&str; 5] = ["license", "licence", "copying", "copyright", "notice"];

struct Notice {
    heading: String,
    texts: Vec<String>,
}

/// The notices for these libraries. Fails on a crate whose licence text cannot be found.
pub fn text(workspace: &Workspace, libraries: &[Library]) -> Result<String> {
    let shell = &workspace.shell;
    let targets = &libraries.iter().map(Library::targets).collect::<Result<Vec<_>>>()?.concat();
    let each = |flag| targets.iter().map(move |target| format!("--{flag}={target}"));
    // The tree knows what one package links. The metadata mixes in tools and tests, but knows the files.
    let tree =
        cmd!(shell, "cargo tree --locked --package fluid-godot --edges normal,no-proc-macro --prefix none")
            .args(each("target"))
            .read()?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>()).collect();
    let metadata =
        cmd!(shell, "cargo metadata --locked --format-version 1").args(each("filter-platform")).read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut notices = vec![Notice {
        heading:
            "The Rust standard library\n  Licence: MIT OR Apache-2.0\n  By: The Rust Project Developers\n  \
                  Source: https://github.com/rust-lang/rust"
                .into(),
        texts: vec![standard_text("Apache-2.0")?.into()],
    }];
    for package in metadata["packages"].as_array().context("bad cargo metadata")? {
        let version = format!("v{}", field(package, "version"));
        if !package["source"].is_null() && linked.contains(&vec![field(package, "name"), &version]) {
            notices.push(notice(package).with_context(|| format!("no notice for {}", package["name"]))?);
        }
    }
    layout(&notices)
}

fn field<'a>(package: &'a Value, key: &str) -> &'a str {
    package[key].as_str().unwrap_or_default()
}

fn notice(package: &Value) -> Result<Notice> {
    let field = |key| field(package, key);
    let mut heading = format!("{} {}\n  Licence: {}", field("name"), field("version"), field("license"));
    let authors: Vec<_> =
        package["authors"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    if !authors.is_empty() {
        write!(heading, "\n  By: {}", authors.join(", "))?;
    }
    let source = ["repository", "homepage"].map(field).into_iter().find(|address| !address.is_empty());
    write!(heading, "\n  Source: {}", source.unwrap_or("Cargo's registry, under this name and version"))?;

    let folder = Path::new(field("manifest_path")).parent().context("a file has a folder")?;
    let mut texts = BTreeMap::new();
    for entry in fs::read_dir(folder)? {
        let (path, name) =
            entry.map(|entry| (entry.path(), entry.file_name().to_string_lossy().to_lowercase()))?;
        if path.is_file() && LEGAL_FILES.iter().any(|start| name.starts_with(start)) {
            texts.insert(name, String::from_utf8_lossy(&fs::read(path)?).into_owned());
        }
    }
    let mut texts: Vec<_> = texts.into_values().collect();
    if texts.is_empty() {
        texts.push(standard_text(field("license"))?.into());
    }
    Ok(Notice { heading, texts })
}

/// The text of one of the alternatives that an SPDX expression offers.
fn standard_text(expression: &str) -> Result<&'static str> {
    let offers = |id| !expression.contains(" AND ") && expression.split(" OR ").any(|choice| choice == id);
    let text = STANDARD_TEXTS.iter().find(|(id, _)| offers(*id)).map(|(_, text)| *text);
    text.with_context(|| {
        format!("it has no licence file, and rust/xtask/licences no text for {expression:?}")
    })
}

/// The list, then each different text once.
fn layout(notices: &[Notice]) -> Result<String> {
    let (mut list, mut appendix) = (INTRODUCTION.to_owned(), String::new());
    let mut numbers = BTreeMap::new();
    for notice in notices {
        write!(list, "\n{}\n  Texts:", notice.heading)?;
        for text in &notice.texts {
            let next = numbers.len() + 1;
            let number = *numbers.entry(text.split_whitespace().collect::<String>()).or_insert(next);
            if number == next {
                let text = text.replace('\r', "");
                writeln!(appendix, "\n{:=^80}\n\n{}", format!(" [{number}] "), text.trim_matches('\n'))?;
            }
            write!(list, " [{number}]")?;
        }
        list.push('\n');
    }
    Ok(list + &appendix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_standard_text_stands_in_only_for_a_licence_that_suffices() {
        assert!(standard_text("Zlib OR MIT").unwrap().contains("Permission is hereby granted"));
        for expression in ["GPL-3.0", "MIT-0", "Zlib AND ISC OR MIT", ""] {
            assert!(standard_text(expression).is_err(), "{expression}");
        }
    }

    #[test]
    fn crates_share_a_text_only_if_its_words_are_the_same() {
        let notice = |name: &str, text: &str| Notice { heading: name.into(), texts: vec![text.into()] };
        let text =
            layout(&[notice("a", "(c) Ann"), notice("b", "(c) Bo"), notice("c", "(c)\n Ann")]).unwrap();
        assert!(text.contains("a\n  Texts: [1]\n\nb\n  Texts: [2]\n\nc\n  Texts: [1]\n"));
        assert_eq!((text.matches("Ann").count(), text.matches("Bo").count()), (1, 1));
    }
}
