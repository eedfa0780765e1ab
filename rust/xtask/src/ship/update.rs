//! Brings an installed add-on up to date without losing what its user added or changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::NOTICES;
use crate::addon::MANIFEST;
use crate::files;

/// Holds each file's checksum as it was installed, which tells the user's edits from an older version.
const RECEIPT: &str = ".installed.json";

type Receipt = BTreeMap<String, u32>;

/// Makes the folder `installed` hold what `new` holds. Returns what the user should know.
///
/// A file that is already right is not written, so that an open editor has nothing to reload.
pub fn apply(new: &Path, installed: &Path) -> Result<Vec<String>> {
    let receipt = fs::read(installed.join(RECEIPT)).unwrap_or_default();
    let mut before: Receipt = serde_json::from_slice(&receipt).unwrap_or_default();
    let (mut after, mut notes) = (Receipt::new(), Vec::new());
    let mut names = files::names(new)?;
    // An open editor loads the library as soon as it finds the manifest.
    names.sort_by_key(|name| name == MANIFEST);
    for name in names {
        let (from, to) = (new.join(&name), installed.join(&name));
        let (wanted, present) = (fs::read(&from)?, read_if_there(&to)?);
        let was = before.remove(&name);
        let is_built = name.starts_with("bin/") || name == NOTICES;
        if !is_built {
            after.insert(name.clone(), checksum(&wanted));
        }
        match present {
            None => {}
            Some(present) if present == wanted => continue,
            Some(_) if is_built => {}
            // Godot rewrites these, and keeps the project's import settings and references in them.
            Some(_) if is_godots(&name) => continue,
            Some(present) if was == Some(checksum(&present)) => {}
            Some(_) if was == Some(checksum(&wanted)) => {
                notes.push(format!("Kept your changes to {name}"));
                continue;
            }
            Some(present) if checksum(&present) == checksum(&wanted) => continue,
            Some(_) => {
                let backup = unused_backup(&to);
                fs::copy(&to, &backup)?;
                notes.push(format!("Replaced {name}. What it held is in {}", backup.display()));
            }
        }
        files::replace(&from, &to).context("close a game that is running, and try again")?;
    }

    // Only files that are really in the folder are matched, whatever the receipt says.
    for name in files::names(installed)? {
        let (Some(was), file) = (before.get(&name), installed.join(&name)) else { continue };
        if checksum(&fs::read(&file)?) == *was {
            fs::remove_file(file)?;
        } else if !is_godots(&name) {
            notes.push(format!("Kept {name}, which you changed and this version no longer has"));
        }
    }
    fs::write(installed.join(RECEIPT), serde_json::to_string_pretty(&after)? + "\n")?;
    Ok(notes)
}

fn is_godots(name: &str) -> bool {
    name.ends_with(".import") || name.ends_with(".uid")
}

/// Ignores line endings, which a checkout of the user's project may have changed.
fn checksum(bytes: &[u8]) -> u32 {
    crc32fast::hash(&bytes.iter().copied().filter(|byte| *byte != b'\r').collect::<Vec<_>>())
}

fn read_if_there(file: &Path) -> Result<Option<Vec<u8>>> {
    file.exists()
        .then(|| fs::read(file))
        .transpose()
        .with_context(|| format!("cannot read {}", file.display()))
}

fn unused_backup(file: &Path) -> PathBuf {
    let mut backups = (1..).map(|number| file.with_added_extension(format!("{number}.bak")));
    backups.find(|backup| !backup.exists()).expect("the numbers do not end")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(folder: &Path, files: &[(&str, &str)]) {
        let shell = xshell::Shell::new().unwrap();
        files.iter().for_each(|(name, text)| shell.write_file(folder.join(name), text).unwrap());
    }

    fn install(files: &[(&str, &str)], installed: &Path) -> Vec<String> {
        let new = tempfile::tempdir().unwrap();
        write(new.path(), files);
        apply(new.path(), installed).unwrap()
    }

    /// Installs `old`, makes the user's `edits`, installs `new`, and lists the result as `name=text`.
    fn update(old: &[(&str, &str)], edits: &[(&str, &str)], new: &[(&str, &str)]) -> (String, usize) {
        let folder = tempfile::tempdir().unwrap();
        install(old, folder.path());
        write(folder.path(), edits);
        let notes = install(new, folder.path());
        let names = files::names(folder.path()).unwrap().into_iter().filter(|name| name != RECEIPT);
        let entry = |name| format!("{name}={}", fs::read_to_string(folder.path().join(&name)).unwrap());
        (names.map(entry).collect::<Vec<String>>().join(" "), notes.len())
    }

    #[test]
    fn untouched_files_follow_the_new_version_in_silence() {
        let result = update(&[("a", "1"), ("gone", "1")], &[], &[("a", "2"), ("b", "2")]);
        assert_eq!(result, ("a=2 b=2".into(), 0));
    }

    #[test]
    fn the_users_own_and_edited_files_stay() {
        let edits = [("a", "edit"), ("gone", "edit"), ("own", "mine"), ("i.import", "edit")];
        let result =
            update(&[("a", "1"), ("gone", "1"), ("i.import", "1")], &edits, &[("a", "1"), ("i.import", "2")]);
        assert_eq!(result, ("a=edit gone=edit i.import=edit own=mine".into(), 2));
    }

    #[test]
    fn an_edit_that_a_new_version_overtakes_is_backed_up_beside_earlier_backups() {
        let result = update(&[("a", "1")], &[("a", "edit"), ("a.1.bak", "earlier")], &[("a", "2")]);
        assert_eq!(result, ("a=2 a.1.bak=earlier a.2.bak=edit".into(), 1));
    }

    #[test]
    fn a_copy_from_the_zip_is_backed_up_except_for_its_library() {
        let result = update(&[], &[("a", "1"), ("bin/l", "1")], &[("a", "2"), ("bin/l", "2")]);
        assert_eq!(result, ("a=2 a.1.bak=1 bin/l=2".into(), 1));
    }

    #[test]
    fn other_line_endings_are_no_edit() {
        assert_eq!(update(&[("a", "1\n")], &[("a", "1\r\n")], &[("a", "2\n")]), ("a=2\n".into(), 0));
    }
}
