//! rustfmt, Clippy, gdlint and actionlint.

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::{download, install_once, python};

/// Pinned, since a new release brings new rules.
const GDTOOLKIT_VERSION: &str = "4.5.0";
const ACTIONLINT_VERSION: &str = "1.7.12";
const ACTIONLINT_DOWNLOADS: &str = "https://github.com/rhysd/actionlint/releases/download";

/// Adds rustup's `component` unless `cargo subcommand` works.
pub fn ensure_cargo(shell: &Shell, subcommand: &str, component: &str) -> Result<()> {
    if cmd!(shell, "cargo {subcommand} --version").ignore_stderr().read().is_err() {
        println!("Installing {component} with rustup");
        cmd!(shell, "rustup component add {component}").run()?;
    }
    Ok(())
}

/// The path of gdlint, in a Python environment of its own.
pub fn gdlint() -> Result<PathBuf> {
    let (name, package) =
        (format!("gdtoolkit-{GDTOOLKIT_VERSION}"), format!("gdtoolkit=={GDTOOLKIT_VERSION}"));
    Ok(python::install(&name, "gdlint", &[&package])?.join("gdlint"))
}

/// The path of actionlint: the user's own, conda-forge's where micromamba is at hand, or else its makers'.
pub fn actionlint(shell: &Shell) -> Result<PathBuf> {
    if let Ok(program) = which::which("actionlint") {
        return Ok(program);
    }
    let folder = install_once(&format!("actionlint-{ACTIONLINT_VERSION}"), "actionlint", |folder| {
        if cfg!(unix) && which::which("micromamba").is_ok() {
            let (prefix, package) = (folder.join("prefix"), format!("actionlint={ACTIONLINT_VERSION}"));
            let options =
                ["--quiet", "--yes", "--no-deps", "--override-channels", "--channel", "conda-forge"];
            cmd!(shell, "micromamba create {options...} --prefix {prefix} {package}").run()?;
            return Ok(shell.copy_file(prefix.join("bin/actionlint"), folder)?);
        }
        let system = if OS == "macos" { "darwin" } else { OS };
        let processor = if ARCH == "aarch64" { "arm64" } else { "amd64" };
        let extension = if cfg!(windows) { "zip" } else { "tar.gz" };
        let name = format!("actionlint_{ACTIONLINT_VERSION}_{system}_{processor}.{extension}");
        download(&format!("{ACTIONLINT_DOWNLOADS}/v{ACTIONLINT_VERSION}/{name}"), None, folder)
    })?;
    Ok(folder.join(format!("actionlint{EXE_SUFFIX}")))
}
