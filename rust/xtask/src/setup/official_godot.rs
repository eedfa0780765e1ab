//! Godot and its export templates from the official release.

use std::env;
use std::env::consts::OS;
use std::path::PathBuf;

use anyhow::Result;

use super::{download, install_once};
use crate::addon::architecture;

const RELEASE: &str = "4.6.3-stable";
const DOWNLOADS: &str = "https://github.com/godotengine/godot/releases/download";

/// Returns the path of the editor.
pub fn install() -> Result<PathBuf> {
    let name = |platform: &str| format!("Godot_v{RELEASE}_{platform}");
    let (archive, executable) = match OS {
        "macos" => (name("macos.universal.zip"), "Godot.app/Contents/MacOS/Godot".to_owned()),
        "windows" => (name("win64.exe.zip"), name("win64_console.exe")),
        _ => (name(&format!("linux.{}.zip", architecture())), name(&format!("linux.{}", architecture()))),
    };
    let folder = install_once(&format!("godot-{RELEASE}"), "Godot's official release", |folder| {
        download(&format!("{DOWNLOADS}/{RELEASE}/{archive}"), None, folder)
    })?;
    Ok(folder.join(executable))
}

/// Returns the path of the release template that goes with [`install`]'s editor.
pub fn install_template() -> Result<PathBuf> {
    let member = format!("templates/{}", template_name());
    let what = "Godot's export template (a download of over 1 GB)";
    let folder = install_once(&format!("godot-template-{RELEASE}"), what, |folder| {
        download(
            &format!("{DOWNLOADS}/{RELEASE}/Godot_v{RELEASE}_export_templates.tpz"),
            Some(&member),
            folder,
        )
    })?;
    Ok(folder.join(member))
}

/// The release template that the user's editor has installed. `version` is what `--version` printed.
pub fn users_template(version: &str) -> Option<PathBuf> {
    let data = match OS {
        "macos" => env::home_dir()?.join("Library/Application Support/Godot"),
        "windows" => PathBuf::from(env::var_os("APPDATA")?).join("Godot"),
        _ => env::var_os("XDG_DATA_HOME")
            .map_or(env::home_dir()?.join(".local/share"), PathBuf::from)
            .join("godot"),
    };
    let folder = version.split(".official").next()?;
    Some(data.join("export_templates").join(folder).join(template_name())).filter(|path| path.exists())
}

fn template_name() -> String {
    match OS {
        "macos" => "macos.zip".to_owned(),
        "windows" => format!("windows_release_{}.exe", architecture()),
        _ => format!("linux_release.{}", architecture()),
    }
}
