//! Chooses the Godot to use.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use super::{debian_godot, official_godot};

/// The oldest Godot that loads the extension.
const MINIMUM_VERSION: (u32, u32) = (4, 4);

/// A Godot editor.
pub struct Godot {
    pub executable: PathBuf,
    origin: Origin,
}

enum Origin {
    /// The user's own, with what `--version` printed.
    User {
        version: String,
    },
    /// Debian's packages, unpacked under a folder of their own.
    Debian {
        prefix: PathBuf,
    },
    Official,
}

/// Godot from `$GODOT4_BIN`, the path or the cache, where it is installed if need be.
pub fn ensure() -> Result<Godot> {
    if let Some(name) = env::var_os("GODOT4_BIN").filter(|name| !name.is_empty()) {
        return users(Path::new(&name)).with_context(|| format!("cannot use GODOT4_BIN={}", name.display()));
    }
    if let Some(godot) = ["godot4", "godot"].iter().find_map(|name| users(Path::new(name)).ok()) {
        return Ok(godot);
    }
    if fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|line| line == "ID=debian")) {
        let prefix = debian_godot::install()?;
        return Ok(Godot { executable: prefix.join("usr/bin/godot"), origin: Origin::Debian { prefix } });
    }
    Ok(Godot { executable: official_godot::install()?, origin: Origin::Official })
}

fn users(name: &Path) -> Result<Godot> {
    let executable = which::which(name)?;
    let shell = Shell::new()?;
    let output = cmd!(shell, "{executable} --version").ignore_stderr().read()?;
    let version = output.lines().last().unwrap_or_default().to_owned();
    let (major, minor) = MINIMUM_VERSION;
    ensure!(is_supported(&version), "its version is {version:?}, and {major}.{minor} or later is needed");
    Ok(Godot { executable, origin: Origin::User { version } })
}

fn is_supported(version: &str) -> bool {
    let mut numbers = version.split('.').map_while(|part| part.parse().ok());
    numbers.next().zip(numbers.next()).is_some_and(|version| version >= MINIMUM_VERSION)
}

impl Godot {
    /// The folder that holds the `usr` of this Godot's libraries.
    pub fn prefix(&self) -> &Path {
        match &self.origin {
            Origin::Debian { prefix } => prefix,
            _ => Path::new("/"),
        }
    }

    /// What this Godot, and a game exported with it, needs in its environment.
    pub fn environment(&self) -> Option<(&'static str, PathBuf)> {
        let Origin::Debian { prefix } = &self.origin else { return None };
        Some(("LIBGL_DRIVERS_PATH", debian_godot::libraries(prefix).join("dri")))
    }

    /// The release export template of this Godot for this platform, if one can be had.
    pub fn release_template(&self) -> Result<Option<PathBuf>> {
        let packaged = self.executable.with_file_name("godot-template-release");
        Ok(match &self.origin {
            _ if packaged.exists() => Some(packaged),
            Origin::User { version } => official_godot::users_template(version),
            Origin::Official => Some(official_godot::install_template()?),
            Origin::Debian { .. } => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::is_supported;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert!(is_supported("4.4.stable.official.4c311cbee"));
        assert!(is_supported("4.10.1.stable"));
        assert!(!is_supported("4.3.stable"));
        assert!(!is_supported("3.6.2.stable"));
        assert!(!is_supported("command not found"));
    }
}
