//! `cargo xtask package`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::addon::{FOLDER, Profile};
use crate::manifest::Manifest;
use crate::setup::zig::Zig;
use crate::workspace::Workspace;
use crate::{archive, cross, files};

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Lies beside `addons/`. The Asset Library's installer strips a folder that is alone at the top of a zip
/// and the editor's Import button does not, so only a zip without one unpacks rightly in both.
pub const NOTE: &str = "fluid_fx_readme.txt";
const NOTE_TEXT: &str = "Fluid FX belongs in your project's addons/fluid_fx/ folder.

Enable it under Project > Project Settings > Plugins. Scenes to try are in addons/fluid_fx/examples/,
and the manual starts at addons/fluid_fx/README.md. You can delete this file.
";

const MINGW_HEADING: &str =
    "\nThe Windows library also holds start-up code of the MinGW-w64 project, under this licence.\n\n";

/// The zip file of the checkout in `root`.
pub fn path(root: &Path) -> PathBuf {
    root.join(format!("dist/fluid_fx-{VERSION}.zip"))
}

/// Zips the add-on, the examples and the manual, with every library that the add-on holds or those of `all_platforms`.
pub fn run(workspace: &Workspace, build: Option<Profile>, all_platforms: bool) -> Result<()> {
    let plugin = workspace.shell.read_file(workspace.addon().join("plugin.cfg"))?;
    ensure!(
        plugin.contains(&format!("version=\"{VERSION}\"")),
        "{FOLDER}/plugin.cfg has another version than Cargo.toml's {VERSION}: make them equal"
    );
    let built = if all_platforms {
        build.map_or(Ok(()), |profile| cross::build(workspace, profile))?;
        cross::folder(workspace)
    } else {
        super::build_if_asked(workspace, build)?;
        workspace.addon()
    };

    let scratch = tempfile::tempdir()?;
    let (contents, zip) = (scratch.path().join("contents"), scratch.path().join("contents.zip"));
    let addon = contents.join(FOLDER);
    let manifest = Manifest::read(&workspace.root)?;
    let libraries = super::held(&manifest, &[&built]);
    super::assemble(workspace, &built, &libraries, &addon)?;
    if all_platforms {
        cross::check(workspace, &libraries)?;
        let licence = fs::read_to_string(Zig::install()?.file("libc/mingw/COPYING")?)?;
        let notices = addon.join(super::NOTICES);
        fs::write(&notices, fs::read_to_string(&notices)? + MINGW_HEADING + &licence)?;
    }
    super::add_examples(workspace, &addon)?;
    super::manual::add(workspace, &addon)?;
    fs::write(contents.join(NOTE), NOTE_TEXT)?;

    archive::pack(&contents, &zip)?;
    let path = path(&workspace.root);
    files::replace(&zip, &path)?;
    let mebibytes = path.metadata()?.len() as f64 / f64::from(1 << 20);
    println!("Wrote {} ({mebibytes:.1} MiB) for {}", path.display(), super::platforms(&libraries));
    Ok(())
}
