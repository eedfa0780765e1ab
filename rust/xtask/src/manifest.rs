//! The `.gdextension` file, which names a library for each platform.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::addon::MANIFEST;

/// The text of a `.gdextension` file.
pub struct Manifest(String);

/// A line of the `[libraries]` section.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Library<'a> {
    /// Godot's feature tags, joined by dots.
    pub platform: &'a str,
    /// Relative to the add-on's folder.
    pub path: &'a str,
}

impl Manifest {
    /// Reads the one in `folder`.
    pub fn read(folder: &Path) -> Result<Self> {
        let file = folder.join(MANIFEST);
        fs::read_to_string(&file).map(Self).with_context(|| format!("cannot read {}", file.display()))
    }

    /// Every library that it names.
    pub fn libraries(&self) -> impl Iterator<Item = Library<'_>> {
        self.lines().filter_map(|(_, library)| library)
    }

    /// The first library whose feature tags all describe this platform.
    pub fn library_for(&self, os: &str, architecture: &str) -> Option<Library<'_>> {
        self.libraries()
            .find(|library| library.platform.split('.').all(|tag| tag == os || tag == architecture))
    }

    /// Its text with no libraries but those in `kept`. An export fails on one that is named and missing.
    pub fn with_only(&self, kept: &[Library]) -> String {
        let lines = self.lines().filter(|(_, library)| library.is_none_or(|library| kept.contains(&library)));
        lines.flat_map(|(line, _)| [line, "\n"]).collect()
    }

    fn lines(&self) -> impl Iterator<Item = (&str, Option<Library<'_>>)> {
        self.0.lines().scan("", |section, line| {
            if line.starts_with('[') {
                *section = line.trim();
            }
            let entry = line.split_once('=').filter(|_| *section == "[libraries]");
            let library = entry
                .map(|(tags, path)| Library { platform: tags.trim(), path: path.trim().trim_matches('"') });
            Some((line, library))
        })
    }
}

impl Library<'_> {
    /// The Rust targets that it is compiled for.
    pub fn targets(&self) -> Result<&'static [&'static str]> {
        Ok(match self.platform {
            "linux.x86_64" => &["x86_64-unknown-linux-gnu"],
            "linux.arm64" => &["aarch64-unknown-linux-gnu"],
            "windows.x86_64" => &["x86_64-pc-windows-msvc"],
            "macos" => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
            "android.arm64" => &["aarch64-linux-android"],
            "android.x86_64" => &["x86_64-linux-android"],
            other => bail!("{MANIFEST} names {other}, whose Rust target xtask's manifest.rs does not know"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "[libraries]\n\nlinux.x86_64 = \"a\"\nlinux.arm64 = \"b\"\nmacos = \"c\"\n\
                        [dependencies]\nwindows = \"d\"\n";

    #[test]
    fn the_library_is_chosen_by_system_and_processor() {
        let manifest = Manifest(TEXT.into());
        let path = |os, architecture| manifest.library_for(os, architecture).map(|library| library.path);
        assert_eq!(path("linux", "arm64"), Some("b"));
        assert_eq!(path("macos", "arm64"), Some("c"));
        assert_eq!(path("windows", "x86_64"), None);
    }

    #[test]
    fn dropping_libraries_leaves_the_other_sections() {
        let text = Manifest(TEXT.into()).with_only(&[Library { platform: "macos", path: "c" }]);
        assert_eq!(text, "[libraries]\n\nmacos = \"c\"\n[dependencies]\nwindows = \"d\"\n");
    }

    #[test]
    fn the_workflow_builds_every_library_for_its_targets() {
        let manifest = Manifest(include_str!("../../../fluid_fx.gdextension").into());
        let workflow = include_str!("../../../.github/workflows/build.yml").replace('\r', "");
        for library in manifest.libraries() {
            let targets = library.targets().unwrap().join(" ");
            let entry = format!("targets: {targets}\n            library: {}\n", library.path);
            assert!(workflow.contains(&entry), "the matrix lacks\n{entry}");
        }
        assert_eq!(workflow.matches("  library: bin/").count(), manifest.libraries().count());
    }
}
