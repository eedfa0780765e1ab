//! Zip and tar files, through the system's own programs.

use std::path::Path;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::setup::apt;

/// Writes everything in `folder` to the new zip file `archive`, which is an absolute path.
pub fn pack(folder: &Path, archive: &Path) -> Result<()> {
    let shell = Shell::new()?;
    shell.change_dir(folder);
    let entries = shell.read_dir(".")?;
    let names = entries.iter().filter_map(|entry| entry.file_name());
    let command = if cfg!(windows) {
        cmd!(shell, "tar -a -cf {archive} {names...}")
    } else {
        apt::ensure_program("zip")?;
        cmd!(shell, "zip -q -r -X {archive} {names...}")
    };
    Ok(command.quiet().run()?)
}

/// Extracts `archive`, or one member of it, into `folder`.
pub fn unpack(archive: &Path, member: Option<&str>, folder: &Path) -> Result<()> {
    let shell = Shell::new()?;
    let command = if cfg!(windows) || archive.extension().is_some_and(|extension| extension == "gz") {
        cmd!(shell, "tar -xf {archive} -C {folder} {member...}")
    } else {
        apt::ensure_program("unzip")?;
        cmd!(shell, "unzip -q {archive} {member...} -d {folder}")
    };
    Ok(command.quiet().run()?)
}
