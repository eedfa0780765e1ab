//! The checkout that a command runs in.

use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// The folders of a checkout, and a shell that starts in its root.
pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's output folder, wherever `CARGO_TARGET_DIR` or its configuration puts it.
    pub target: PathBuf,
    pub shell: Shell,
}

impl Workspace {
    /// Asks Cargo at run time, since a copied target folder holds a binary built in another checkout.
    pub fn find() -> Result<Self> {
        let shell = Shell::new()?;
        let metadata = cmd!(shell, "cargo metadata --no-deps --format-version 1").read()?;
        let metadata: serde_json::Value = serde_json::from_str(&metadata)?;
        let path = |key: &str| metadata[key].as_str().map(PathBuf::from).context("bad cargo metadata");
        let root = path("workspace_root")?;
        shell.change_dir(&root);
        Ok(Self { root, target: path("target_directory")?, shell })
    }

    /// The folder that users install.
    pub fn addon(&self) -> PathBuf {
        self.root.join(crate::addon::FOLDER)
    }
}
