//! Tools that come as Python packages.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{apt, install_once};

/// Installs `packages` in a Python environment `name` of their own, and returns the folder of its programs.
pub fn install(name: &str, what: &str, packages: &[&str]) -> Result<PathBuf> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let shell = Shell::new()?;
    let folder = install_once(name, what, |folder| {
        if cmd!(shell, "{python} -c 'import ensurepip'").ignore_stderr().read().is_err() {
            apt::install("Python 3 with venv", &["python3-venv"])?;
        }
        cmd!(shell, "{python} -m venv {folder}").run()?;
        let pip = folder.join(programs).join("pip");
        Ok(cmd!(shell, "{pip} install --quiet {packages...}").run()?)
    })?;
    Ok(folder.join(programs))
}
