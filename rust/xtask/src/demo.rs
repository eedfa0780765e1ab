//! `cargo xtask demo`.

use std::time::Duration;
use std::{env, fs};

use anyhow::{Result, ensure};

use crate::addon::{self, Profile};
use crate::engine::{self, Engine};
use crate::files;
use crate::workspace::Workspace;

/// The tour draws every frame on the processor.
const TOUR_TIMEOUT: Duration = Duration::from_secs(20 * 60);

/// Opens the sample game or, with no display, saves the frames of its tour.
pub fn run(workspace: &Workspace, profile: Profile) -> Result<()> {
    let engine = Engine::new(workspace)?;
    addon::build(workspace, profile)?;
    let project = workspace.root.join("godot_project");
    engine.import(&project)?;

    if has_display() {
        let status = engine.desktop(&project).status()?;
        ensure!(status.success(), "Godot ended with {status}");
        return Ok(());
    }

    println!("No display: playing the tour on the software GPU");
    let frames = workspace.target.join("demo");
    workspace.shell.remove_path(&frames)?;
    fs::create_dir_all(&frames)?;
    let mut tour = engine.windowed(&project)?;
    tour.args(["--fixed-fps", "60", "res://tour/tour.tscn", "--"]);
    tour.arg(format!("--frames-dir={}", frames.display()));
    engine::run_cleanly(tour, TOUR_TIMEOUT)?;
    let count = files::list(&frames)?.len();
    ensure!(count > 0, "the tour saved no frame");
    println!("{count} frames are in {}", frames.display());
    Ok(())
}

/// Whether a window can be opened on a real screen.
pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}
