//! rustfmt, Clippy and gdlint.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{apt, install_once};

/// Pinned, since a new release brings new rules.
const GDTOOLKIT_VERSION: &str = "4.5.0";

/// Adds rustup's `component` unless `cargo subcommand` works.
pub fn ensure_cargo(shell: &Shell, subcommand: &str, component: &str) -> Result<()> {
    if cmd!(shell, "cargo {subcommand} --version").ignore_stderr().read().is_err() {
        println!("Installing {component} with rustup");
        cmd!(shell, "rustup component add {component}").run()?;
    }
    Ok(())
}

/// The path of gdlint, in a Python environment of its own.
pub fn gdlint(shell: &Shell) -> Result<PathBuf> {
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let folder = install_once(&format!("gdtoolkit-{GDTOOLKIT_VERSION}"), "gdlint", |folder| {
        if cmd!(shell, "{python} -c 'import ensurepip'").ignore_stderr().read().is_err() {
            apt::install("Python 3 with venv", &["python3-venv"])?;
        }
        cmd!(shell, "{python} -m venv {folder}").run()?;
        let pip = folder.join(programs).join("pip");
        Ok(cmd!(shell, "{pip} install --quiet gdtoolkit=={GDTOOLKIT_VERSION}").run()?)
    })?;
    Ok(folder.join(programs).join("gdlint"))
}
