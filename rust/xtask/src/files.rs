//! Walking, copying and locking folders.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use walkdir::WalkDir;

/// The files under `folder`, relative to it and sorted. Leaves out links and Godot's cache.
pub fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in
        WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(|e| e.file_name() != ".godot")
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(folder)?.to_owned());
        }
    }
    Ok(files)
}

/// What [`list`] finds, with `/` on every platform.
pub fn names(folder: &Path) -> Result<Vec<String>> {
    Ok(list(folder)?.into_iter().map(|path| path.to_string_lossy().replace('\\', "/")).collect())
}

/// The [`names`] of the GDScript files under `folder`.
pub fn scripts(folder: &Path) -> Result<Vec<String>> {
    Ok(names(folder)?.into_iter().filter(|name| name.ends_with(".gd")).collect())
}

/// Copies the files that [`list`] finds.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    list(from)?.iter().try_for_each(|file| replace(&from.join(file), &to.join(file)))
}

/// Copies a file by renaming a new one into place: writing into a loaded library crashes its user.
pub fn replace(from: &Path, to: &Path) -> Result<()> {
    let folder = to.parent().context("a file needs a folder")?;
    fs::create_dir_all(folder)?;
    let staged = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
    fs::copy(from, &staged).with_context(|| format!("cannot copy {}", from.display()))?;
    staged.persist(to).with_context(|| format!("cannot replace {}", to.display()))
}

/// Creates `folder` and waits until no other command works in it. Dropping the result lets the next in.
pub fn lock(folder: &Path) -> Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("xtask.lock"))?;
    file.lock()?;
    Ok(file)
}
