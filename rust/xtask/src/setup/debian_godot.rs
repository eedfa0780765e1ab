//! Godot from Debian's packages. Stable releases have only Godot 3, so a newer suite's Godot is unpacked
//! into the cache with every library that it needs, libc included. The system's packages do not change.
//!
//! The system's GPU drivers still load, since a newer libc runs libraries that were built for an older one.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{apt, install_once};
use crate::files;

/// The first suite with Godot 4.
const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PACKAGES: [&str; 9] = [
    "godot",
    "godot-template-release",
    "libvulkan1",
    "mesa-vulkan-drivers",
    "vulkan-validationlayers",
    "libgl1",
    "libegl1",
    "libglx-mesa0",
    "libgl1-mesa-dri",
];

/// Returns the folder that the packages are unpacked in.
pub fn install() -> Result<PathBuf> {
    install_once(&format!("godot-{SUITE}"), "Godot from Debian's packages (about 850 MB)", |prefix| {
        apt::ensure_program("patchelf")?;
        let shell = Shell::new()?;
        let state = prefix.join("apt");
        for package in download(&shell, &state)? {
            cmd!(shell, "dpkg-deb --extract {package} {prefix}").quiet().run()?;
        }
        shell.remove_path(state)?;
        relocate(&shell, prefix)
    })
}

/// The folder of the unpacked libraries.
pub fn libraries(prefix: &Path) -> PathBuf {
    prefix.join(format!("usr/lib/{ARCH}-linux-gnu"))
}

/// Runs apt on a state of its own in which nothing is installed, so that it fetches every dependency.
fn download(shell: &Shell, state: &Path) -> Result<Vec<PathBuf>> {
    shell.write_file(
        state.join("sources.list"),
        format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror(shell)?),
    )?;
    shell.write_file(state.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial", "sources.list.d"] {
        shell.create_dir(state.join(folder))?;
    }
    let options = &[
        ("Etc::SourceList", "sources.list"),
        ("Etc::SourceParts", "sources.list.d"),
        ("State::Lists", "lists"),
        ("State::status", "status"),
        ("Cache", ""),
    ]
    .map(|(key, name)| format!("-oDir::{key}={}", state.join(name).display()));
    // apt's download user cannot write into a home folder.
    let apt_get = || cmd!(shell, "apt-get -qq -oAPT::Sandbox::User=root {options...}").quiet();
    apt_get().arg("update").run()?;
    apt_get()
        .args(["install", "--yes", "--download-only", "--no-install-recommends"])
        .args(PACKAGES)
        .run()?;
    let mut packages = shell.read_dir(state.join("archives"))?;
    packages.retain(|path| path.extension().is_some_and(|extension| extension == "deb"));
    Ok(packages)
}

/// The Debian mirror that the system uses.
fn mirror(shell: &Shell) -> Result<String> {
    let find = || cmd!(shell, "apt-get indextargets --format '$(REPO_URI)' 'Label: Debian'").read();
    if find()?.is_empty() {
        apt::update()?;
    }
    Ok(find()?.lines().next().context("apt's sources name no Debian mirror")?.to_owned())
}

/// Points the executables at the unpacked loader and libraries. A wrapper that ran the loader would
/// hide Godot's own path from it, which it needs to run a scene, export, and find a game's data.
fn relocate(shell: &Shell, prefix: &Path) -> Result<()> {
    let libraries = libraries(prefix);
    let files: Vec<_> = files::list(&libraries)?.iter().map(|file| libraries.join(file)).collect();
    let folders = [libraries.clone(), libraries.join("pulseaudio")];
    // A library's own search path would override the executable's, and lead to the system's copies.
    for library in files.iter().filter(|file| folders.iter().any(|folder| file.parent() == Some(folder))) {
        let path = cmd!(shell, "patchelf --print-rpath {library}").ignore_stderr().ignore_status().read()?;
        if !path.is_empty() {
            cmd!(shell, "patchelf --remove-rpath {library}").quiet().run()?;
        }
    }
    let search_path = std::env::join_paths(folders)?;
    for name in ["godot", "godot-template-release"] {
        let executable = prefix.join("usr/bin").join(name);
        let loader = cmd!(shell, "patchelf --print-interpreter {executable}").read()?;
        let loader = libraries.join(Path::new(&loader).file_name().context("Godot names no loader")?);
        cmd!(
            shell,
            "patchelf --set-interpreter {loader} --force-rpath --set-rpath {search_path} {executable}"
        )
        .quiet()
        .run()?;
    }
    Ok(())
}
