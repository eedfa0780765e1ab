//! Zig, and the Cargo command that links with it.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use super::python;

/// Each is its makers' own package.
const PACKAGES: [&str; 2] = ["ziglang==0.15.2", "cargo-zigbuild==0.24.1"];

pub struct Zig {
    programs: PathBuf,
}

impl Zig {
    pub fn install() -> Result<Self> {
        Ok(Self { programs: python::install(&PACKAGES.join("-").replace("==", "-"), "Zig", &PACKAGES)? })
    }

    /// A `PATH` on which Cargo finds `zigbuild`, and that finds Zig.
    pub fn search_path(&self) -> Result<OsString> {
        let old = env::var_os("PATH").unwrap_or_default();
        Ok(env::join_paths([self.programs.clone()].into_iter().chain(env::split_paths(&old)))?)
    }

    /// A file of its `lib` folder.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let (shell, python) = (Shell::new()?, self.programs.join("python"));
        let package = cmd!(shell, "{python} -c 'import ziglang; print(ziglang.__path__[0])'").read()?;
        Ok(PathBuf::from(package).join("lib").join(name))
    }
}
