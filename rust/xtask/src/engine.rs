//! The ways of starting Godot: on the desktop, headless, and on a virtual screen with the software GPU.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use crate::process::{Event, Process};
use crate::setup::godot::Godot;
use crate::setup::xvfb::Xvfb;
use crate::setup::{self, vulkan};
use crate::workspace::Workspace;
use crate::{addon, files, log};

/// Ample for an import, an export or a short scene on a busy machine.
pub const TIMEOUT: Duration = Duration::from_secs(300);

/// Godot, with the virtual screen that its windows share.
pub struct Engine {
    pub godot: Godot,
    /// Takes the place of the user's Godot settings and `user://` in unattended runs.
    home: PathBuf,
    screen: OnceCell<Xvfb>,
}

impl Engine {
    /// Finds or installs Godot.
    pub fn new(workspace: &Workspace) -> Result<Self> {
        let home = workspace.target.join("godot-home");
        Ok(Self { godot: setup::godot::ensure()?, home, screen: OnceCell::new() })
    }

    /// Godot as a person uses it. No driver is named, so it picks the machine's best GPU.
    pub fn desktop(&self, project: &Path) -> Command {
        let mut command = self.command(&self.godot.executable);
        command.arg("--path").arg(project);
        command
    }

    /// Godot with no window and no renderer.
    pub fn headless(&self, project: &Path) -> Command {
        let mut command = self.unattended(&self.godot.executable);
        command.arg("--headless").arg("--path").arg(project);
        command
    }

    /// Godot on the virtual screen.
    pub fn windowed(&self, project: &Path) -> Result<Command> {
        let mut command = self.offscreen(&self.godot.executable)?;
        command.arg("--path").arg(project);
        Ok(command)
    }

    /// Another Godot on the virtual screen, with the system's drivers. It starts in the project's folder, since an
    /// export template may refuse `--path`.
    pub fn player(&self, executable: &Path, project: &Path) -> Result<Command> {
        let mut command = self.offscreen(&which::which(executable)?)?;
        command.envs(vulkan::software_gpu(Path::new("/"))?).current_dir(project);
        if let Some((name, _)) = self.godot.environment() {
            command.env_remove(name);
        }
        Ok(command)
    }

    /// Godot or an exported game on the virtual screen and the software GPU. Only Linux has those.
    pub fn offscreen(&self, executable: &Path) -> Result<Command> {
        let mut command = self.unattended(executable);
        command.args(["--audio-driver", "Dummy"]);
        if cfg!(target_os = "linux") {
            let screen = match self.screen.get() {
                Some(screen) => screen,
                None => {
                    let started = Xvfb::start()?;
                    self.screen.get_or_init(|| started)
                }
            };
            command.env("DISPLAY", &screen.display).env_remove("WAYLAND_DISPLAY");
            command.envs(vulkan::software_gpu(self.godot.prefix())?).env("LIBGL_ALWAYS_SOFTWARE", "1");
        }
        Ok(command)
    }

    /// Imports a project that holds the add-on, and fails on anything that the editor complains of.
    pub fn import(&self, project: &Path) -> Result<()> {
        let _lock = files::lock(&project.join(".godot"))?;
        list_extension(project)?;
        let mut command = self.headless(project);
        command.arg("--import");
        run_cleanly(command, TIMEOUT).map(drop)
    }

    fn unattended(&self, executable: &Path) -> Command {
        let mut command = self.command(executable);
        command.env("FLUID_FX_SEED", std::env::var_os("FLUID_FX_SEED").unwrap_or("0".into()));
        let names: &[_] = match std::env::consts::OS {
            "windows" => &["APPDATA"],
            "macos" => &["HOME"],
            _ => &["XDG_CONFIG_HOME", "XDG_DATA_HOME"],
        };
        command.envs(names.iter().map(|name| (name, &self.home)));
        command
    }

    /// Godot or an exported game, on the desktop.
    pub fn command(&self, executable: &Path) -> Command {
        let mut command = Command::new(executable);
        command.env("GODOT_SILENCE_ROOT_WARNING", "1").envs(self.godot.environment());
        command
    }
}

/// Has Godot load the add-on's library, beside any others, before it has found it in an import.
pub fn list_extension(project: &Path) -> Result<()> {
    let cache = project.join(".godot");
    fs::create_dir_all(&cache)?;
    let (file, entry) =
        (cache.join("extension_list.cfg"), format!("res://{}/{}", addon::FOLDER, addon::MANIFEST));
    let list = if file.exists() { fs::read_to_string(&file)? } else { String::new() };
    if !list.lines().any(|line| line == entry) {
        fs::write(file, list.lines().chain([entry.as_str(), ""]).collect::<Vec<_>>().join("\n"))?;
    }
    Ok(())
}

/// Runs Godot to its end and returns its output. Godot exits with 0 after most errors, so the log decides.
pub fn run_cleanly(command: Command, timeout: Duration) -> Result<Vec<String>> {
    follow_cleanly(command, timeout, |_| Ok(true))
}

/// As [`run_cleanly`], and shows each line to `read` as it comes. A line for which that gives false is dropped.
pub fn follow_cleanly(
    command: Command,
    timeout: Duration,
    mut read: impl FnMut(&str) -> Result<bool>,
) -> Result<Vec<String>> {
    let deadline = Instant::now() + timeout;
    let mut process = Process::start(command)?;
    let mut lines = Vec::new();
    let failure = loop {
        match process.next(deadline)? {
            Event::Line(line) => lines.extend(read(&line)?.then_some(line)),
            Event::Ended(failure) => break failure,
        }
    };
    let mut problems = log::judge(&lines, &[], None);
    problems.extend(failure.map(|failure| log::abrupt_end(&failure, &lines)));
    if !problems.is_empty() {
        bail!(problems.join("\n"));
    }
    Ok(lines)
}
