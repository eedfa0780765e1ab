//! Builds the library for other systems, on Linux and with no maker's SDK.
//!
//! Zig links for Linux and Windows, as it brings its own C libraries. Rust's own linker does for macOS and Android,
//! against [stand-ins](stubs) for the system's libraries.

mod inspect;
mod stubs;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::cmd;

use crate::addon::Profile;
use crate::files;
use crate::manifest::{Library, Manifest};
use crate::setup::zig::Zig;
use crate::workspace::Workspace;

/// The oldest glibc that Godot's own builds run on.
const GLIBC: (u32, u32) = (2, 28);
/// The page size of newer Android devices.
const ANDROID_PAGE: u64 = 16 * 1024;
/// Its standard library comes with LLVM's unwinder, which Android's takes from the NDK.
const UNWINDER_TARGET: &str = "aarch64-unknown-linux-musl";

/// The folder that holds these libraries, at the paths that they have in the add-on.
pub fn folder(workspace: &Workspace) -> PathBuf {
    workspace.target.join("all-platforms")
}

/// The Rust targets of a library, unless it is left to the workflow.
fn targets(library: &Library) -> Result<&'static [&'static str]> {
    match library.platform {
        // Microsoft's libraries may not be passed on, so it links MinGW's.
        "windows.x86_64" => Ok(&["x86_64-pc-windows-gnullvm"]),
        "android.x86_64" => {
            anyhow::bail!("it serves only emulators, and the workflow builds it with the NDK")
        }
        _ => library.targets(),
    }
}

/// Fills the [`folder`] afresh. A library whose Rust target cannot be had is left out, with a line that says why.
pub fn build(workspace: &Workspace, profile: Profile) -> Result<()> {
    ensure!(cfg!(target_os = "linux"), "--all-platforms builds on Linux only");
    ensure!(
        matches!(profile, Profile::Release),
        "--all-platforms takes no --debug, as a debug library has more symbols than a DLL can export"
    );
    let (manifest, zig) = (Manifest::read(&workspace.root)?, Zig::install()?);
    workspace.shell.remove_path(folder(workspace))?;
    let mut left_out = Vec::new();
    for library in manifest.libraries() {
        match targets(&library).and_then(|it| add_targets(workspace, &library, it).map(|()| it)) {
            Ok(targets) => build_library(workspace, &zig, profile, &library, targets)?,
            Err(reason) => left_out.push(format!("Left out {}: {reason:#}", library.platform)),
        }
    }
    left_out.iter().for_each(|line| println!("{line}"));
    Ok(())
}

/// Fails unless each of the libraries in the [`folder`] would load on its system, and prints what each needs.
pub fn check(workspace: &Workspace, libraries: &[Library]) -> Result<()> {
    libraries.iter().try_for_each(|library| {
        let bytes = fs::read(folder(workspace).join(library.path))?;
        let needs =
            inspect::check(library.platform, &bytes).with_context(|| format!("{} is unfit", library.path))?;
        println!("{} ({:.1} MiB) {needs}", library.path, bytes.len() as f64 / f64::from(1 << 20));
        Ok(())
    })
}

fn add_targets(workspace: &Workspace, library: &Library, targets: &[&str]) -> Result<()> {
    let unwinder = library.platform.starts_with("android").then_some(UNWINDER_TARGET);
    let added = cmd!(workspace.shell, "rustup --quiet target add {targets...} {unwinder...}").run();
    added.context("rustup cannot get its target")
}

fn build_library(
    workspace: &Workspace,
    zig: &Zig,
    profile: Profile,
    library: &Library,
    targets: &[&str],
) -> Result<()> {
    let path = folder(workspace).join(library.path);
    let name = path.file_name().context("a library has a name")?;
    let built = targets.iter().map(|target| Ok(compile(workspace, zig, profile, target)?.join(name)));
    match &built.collect::<Result<Vec<_>>>()?[..] {
        [one] => files::replace(one, &path),
        several => join(several, &path),
    }
}

/// Returns the folder of the result.
fn compile(workspace: &Workspace, zig: &Zig, profile: Profile, target: &str) -> Result<PathBuf> {
    let (shell, (flag, folder)) = (&workspace.shell, profile.flag_and_folder());
    let common = [&["--locked", "--package", "fluid-godot"], flag.as_slice()].concat();
    let stand_ins = workspace.target.join(target).join("stubs");
    if target.contains("apple") {
        let flags = stubs::macos(shell, &stand_ins, zig)?;
        cmd!(shell, "cargo rustc {common...} --target {target} -- {flags...}")
            .env("SDKROOT", stand_ins)
            .run()?;
    } else if target.contains("android") {
        let flags = stubs::android(shell, &stand_ins, target)?;
        cmd!(shell, "cargo rustc {common...} --target {target} -- {flags...}").run()?;
    } else {
        let glibc =
            if target.contains("linux") { format!(".{}.{}", GLIBC.0, GLIBC.1) } else { String::new() };
        cmd!(shell, "cargo zigbuild {common...} --target {target}{glibc}")
            .env("PATH", zig.search_path()?)
            .run()?;
    }
    Ok(workspace.target.join(target).join(folder))
}

/// Writes macOS's universal library. Each part keeps its own signature.
fn join(parts: &[PathBuf], path: &Path) -> Result<()> {
    let mut universal = fat_macho::FatWriter::new();
    for part in parts {
        universal.add(fs::read(part)?)?;
    }
    fs::create_dir_all(path.parent().context("a file needs a folder")?)?;
    Ok(universal.write_to_file(path)?)
}
