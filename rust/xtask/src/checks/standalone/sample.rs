//! The sample, exported with the release template.

use std::path::Path;

use anyhow::Result;

use super::Trial;
use crate::report::Report;
use crate::{engine, export};

pub fn run(trial: &Trial, report: &mut Report) {
    if let Some(template) = &trial.template {
        report.check("the exported sample runs every effect and example", || play(trial, template));
    }
}

fn play(trial: &Trial, template: &Path) -> Result<()> {
    let project = trial.folder.join("sample");
    export::copy_sample(trial.workspace, &project, "res://standalone/play_sample.tscn")?;
    trial.add_scenes(&project)?;
    let wanted = [
        super::for_each_scene("inked", &project, "effects")?,
        super::for_each_scene("opened", &project, "examples")?,
    ];
    // The export imports the project first.
    engine::list_extension(&project)?;
    let mut game = trial.export(&project, template)?;
    game.args(["--resolution", "256x144", "--fixed-fps", "10"]);
    let lines = engine::follow_cleanly(game, engine::TIMEOUT, |line| Ok(!is_container_noise(line)))?;
    super::require(&lines, &wanted.concat())
}

/// Debian's release template logs these two for each child that leaves a Container, also in an empty project.
fn is_container_noise(line: &str) -> bool {
    let is_about = |signal| line.ends_with(&format!("Signal: '{signal}', callable: ''."));
    line.starts_with("ERROR: Attempt to disconnect a nonexistent connection")
        && (is_about("size_flags_changed") || is_about("visibility_changed"))
}
