//! Finds the tools that the commands need, and installs those that are missing.

pub mod apt;
mod debian_godot;
pub mod godot;
pub mod linters;
mod official_godot;
mod python;
pub mod vulkan;
pub mod xvfb;
pub mod zig;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use crate::{archive, files};

/// The folder `name` of the user's cache.
fn cached(name: &str) -> Result<PathBuf> {
    let named =
        ["XDG_CACHE_HOME", "LOCALAPPDATA"].iter().filter_map(env::var_os).find(|path| !path.is_empty());
    let cache = named.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(cache.context("no home folder: set XDG_CACHE_HOME")?.join("fluid-fx").join(name))
}

/// Fills the cache folder `name` unless an earlier run did. An interrupted install starts afresh.
fn install_once(name: &str, what: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let folder = cached(name)?;
    let marker = folder.join("installed");
    let _lock = files::lock(&cached("locks")?.join(name))?;
    if !marker.exists() {
        println!("Installing {what} into {}", folder.display());
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        fs::create_dir_all(&folder)?;
        install(&folder).with_context(|| format!("cannot install {what}"))?;
        fs::write(marker, "")?;
    }
    Ok(folder)
}

/// Downloads an archive and extracts it, or one member of it, into `folder`.
fn download(url: &str, member: Option<&str>, folder: &Path) -> Result<()> {
    let shell = Shell::new()?;
    let file = folder.join(url.rsplit('/').next().unwrap_or(url));
    apt::ensure_program("curl")?;
    cmd!(shell, "curl --fail --location --output {file} {url}").run()?;
    archive::unpack(&file, member, folder)?;
    Ok(shell.remove_path(file)?)
}
