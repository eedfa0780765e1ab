//! A virtual screen.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::apt;
use crate::process::{Event, Process};

const START_TIMEOUT: Duration = Duration::from_secs(60);

/// A running X server, which ends on drop.
pub struct Xvfb {
    /// The value for `DISPLAY`.
    pub display: String,
    _server: Process,
}

impl Xvfb {
    /// Installs Xvfb if needed, and starts it on a free display.
    pub fn start() -> Result<Self> {
        if which::which("Xvfb").is_err() {
            // Godot loads the X11 client libraries at run time, and a server's system lacks them.
            let clients = ["libxcursor1", "libxi6", "libxinerama1", "libxkbcommon0", "libxrandr2"];
            apt::install("a virtual screen", &[&["xvfb"], &clients[..]].concat())?;
        }
        let mut command = std::process::Command::new("Xvfb");
        command.args(["-displayfd", "1", "-screen", "0", "1600x900x24", "-nolisten", "tcp", "-noreset"]);
        let mut server = Process::start(command)?;
        let deadline = Instant::now() + START_TIMEOUT;
        let mut output = String::new();
        while let Event::Line(line) = server.next(deadline)? {
            if let Ok(number) = line.parse::<u32>() {
                return Ok(Self { display: format!(":{number}"), _server: server });
            }
            output += &format!("\n{line}");
        }
        bail!("Xvfb did not start{output}")
    }
}
