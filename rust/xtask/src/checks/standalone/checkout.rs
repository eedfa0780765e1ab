//! A clone of the working tree from a git URL, as a user would have it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Output;

use anyhow::{Result, ensure};
use walkdir::WalkDir;
use xshell::cmd;

use crate::flags::Test;
use crate::setup::apt;
use crate::workspace::Workspace;
use crate::{addon, files};

/// The clone, and how to run its commands.
pub struct Checkout<'a> {
    pub root: PathBuf,
    workspace: &'a Workspace,
    flags: &'a Test,
}

impl<'a> Checkout<'a> {
    /// Commits what git does not ignore to a new repository in `folder`, and clones that.
    pub fn new(workspace: &'a Workspace, flags: &'a Test, folder: &Path) -> Result<Self> {
        apt::ensure_program("git")?;
        let (shell, tree) = (&workspace.shell, &workspace.root);
        let (origin, root) = (folder.join("origin.git"), folder.join("clone"));
        let settings =
            ["user.name=test", "user.email=test@example.org", "commit.gpgsign=false", "core.autocrlf=false"];
        let git = || cmd!(shell, "git").args(settings.iter().flat_map(|setting| ["-c", setting])).quiet();
        let in_origin = || git().arg("--git-dir").arg(&origin).arg("--work-tree").arg(tree);
        git().args(["init", "--quiet", "--bare"]).arg(&origin).run()?;
        in_origin().args(["add", "--all"]).run()?;
        in_origin().args(["commit", "--quiet", "--no-verify", "--message", "The working tree"]).run()?;
        git().args(["clone", "--quiet", &format!("file://{}", origin.display())]).arg(&root).run()?;
        copy_times(tree, &root)?;
        if flags.no_build {
            let library = addon::library(workspace)?;
            files::replace(&library, &root.join(library.strip_prefix(tree)?))?;
        }
        Ok(Self { root, workspace, flags })
    }

    /// Runs `cargo xtask` in the clone, with the library that the test's flags choose.
    pub fn try_xtask(&self, arguments: &[&str]) -> Result<Output> {
        let shell = &self.workspace.shell;
        let _folder = shell.push_dir(&self.root);
        let command = if self.flags.no_build {
            shell.cmd(std::env::current_exe()?).args(arguments).arg("--no-build")
        } else {
            cmd!(shell, "cargo xtask {arguments...}").args((!self.flags.long).then_some("--debug"))
        };
        Ok(command.env("CARGO_TARGET_DIR", &self.workspace.target).quiet().ignore_status().output()?)
    }

    /// As [`Self::try_xtask`], and fails if the command does.
    pub fn xtask(&self, arguments: &[&str]) -> Result<()> {
        let Output { status, stderr, .. } = self.try_xtask(arguments)?;
        ensure!(status.success(), "{arguments:?} ended with {status}\n{}", String::from_utf8_lossy(&stderr));
        Ok(())
    }
}

/// Cargo knows a workspace's sources by their relative paths and their times. With both the same, the clone
/// shares the target folder as an equal: it finds the build fresh, and leaves it fresh for the original.
fn copy_times(original: &Path, clone: &Path) -> Result<()> {
    for entry in
        WalkDir::new(clone).min_depth(1).into_iter().filter_entry(|entry| entry.file_name() != ".git")
    {
        let path = entry?.into_path();
        let time = fs::metadata(original.join(path.strip_prefix(clone)?))?.modified()?;
        // Windows opens no folder, which costs a build of the shaders there.
        if cfg!(unix) || path.is_file() {
            File::options().read(true).write(cfg!(windows)).open(&path)?.set_modified(time)?;
        }
    }
    Ok(())
}
