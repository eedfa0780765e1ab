//! Formatting, lints and GDScript types.

use anyhow::{Result, ensure};
use xshell::cmd;

use super::PACKAGE_SETS;
use crate::engine::{self, Engine};
use crate::report::Report;
use crate::setup::linters;
use crate::workspace::Workspace;
use crate::{addon, files};

/// Godot exempts add-ons from warnings: by `exclude_addons` up to 4.5, and by `directory_rules` since.
const STRICT_SETTINGS: &str = "[debug]
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
";

/// The checks that need no Godot.
pub fn sources(workspace: &Workspace, report: &mut Report) {
    let shell = &workspace.shell;
    report.check("rustfmt", || {
        linters::ensure_cargo(shell, "fmt", "rustfmt")?;
        Ok(cmd!(shell, "cargo fmt --all --check").run()?)
    });
    report.check("the order of folders and crates", || super::structure::check(workspace));
    report.check("gdlint", || {
        let mut gdlint = shell.cmd(linters::gdlint()?).quiet().ignore_status();
        for folder in ["addons", "godot_project", "tests"] {
            let scripts = files::scripts(&workspace.root.join(folder))?;
            gdlint = gdlint.args(scripts.iter().map(|script| format!("{folder}/{script}")));
        }
        let output = gdlint.output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(())
    });
    report.check("actionlint", || {
        let (actionlint, workflows) = (linters::actionlint(shell)?, shell.read_dir(".github/workflows")?);
        // It would also run whichever of these two the machine has, in any version.
        Ok(cmd!(shell, "{actionlint} -shellcheck= -pyflakes= {workflows...}").quiet().run()?)
    });
    report.check("clippy", || {
        linters::ensure_cargo(shell, "clippy", "clippy")?;
        for packages in PACKAGE_SETS {
            cmd!(shell, "cargo clippy {packages...} --all-targets -- -D warnings").run()?;
        }
        Ok(())
    });
}

/// Compiles every script of the add-on and the sample, in a copy where an untyped declaration is an error.
pub fn types(workspace: &Workspace, engine: &Engine) -> Result<()> {
    let copy = tempfile::tempdir()?;
    let project = copy.path();
    files::copy_folder(&workspace.root.join("godot_project"), project)?;
    files::copy_folder(&workspace.addon(), &project.join(addon::FOLDER))?;
    engine.import(project)?;
    workspace.shell.write_file(project.join("override.cfg"), STRICT_SETTINGS)?;

    let mut godot = engine.headless(project);
    godot.arg("--script").arg(workspace.root.join("tests/harness/load_scripts.gd"));
    godot.arg("--").args(files::scripts(project)?);
    engine::run_cleanly(godot, engine::TIMEOUT).map(drop)
}
