//! System packages.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Installs `packages`, which provide `what`.
pub fn install(what: &str, packages: &[&str]) -> Result<()> {
    let names = packages.join(" ");
    ensure!(which::which("apt-get").is_ok(), "install {what} and try again (Debian's packages: {names})");
    println!("Installing {what} with apt: {names}");
    update()?;
    apt_get(&[&["install", "--yes", "--no-install-recommends"], packages].concat())
}

/// Installs the package of the same name unless `program` is on the path.
pub fn ensure_program(program: &str) -> Result<()> {
    if which::which(program).is_ok() { Ok(()) } else { install(program, &[program]) }
}

/// Refreshes the system's package lists.
pub fn update() -> Result<()> {
    apt_get(&["update"])
}

fn apt_get(arguments: &[&str]) -> Result<()> {
    let shell = Shell::new()?;
    let sudo = (cmd!(shell, "id -u").read()? != "0").then_some("sudo");
    let quietly = ["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-oDPkg::Lock::Timeout=300"];
    Ok(cmd!(shell, "env {sudo...} env {quietly...} {arguments...}").quiet().ignore_stdout().run()?)
}
