//! Mesa's software Vulkan driver (lavapipe) and the Khronos validation layer, on Linux.
//!
//! `prefix` is the folder that stands for `/` to the program: Debian's Godot brings its own copies.

use std::env::consts::ARCH;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::apt;

/// The environment that leaves a program the software GPU only. Empty on other systems.
pub fn software_gpu(prefix: &Path) -> Result<Vec<(&'static str, PathBuf)>> {
    if !cfg!(target_os = "linux") {
        return Ok(Vec::new());
    }
    let drivers = prefix.join("usr/share/vulkan/icd.d");
    let manifests = [drivers.join("lvp_icd.json"), drivers.join(format!("lvp_icd.{ARCH}.json"))];
    let find = || manifests.iter().find(|manifest| manifest.exists());
    if find().is_none() {
        apt::install("the software GPU (lavapipe)", &["libvulkan1", "mesa-vulkan-drivers"])?;
    }
    let manifest = find().with_context(|| format!("lavapipe is not in {}", drivers.display()))?;
    Ok(vec![("VK_DRIVER_FILES", manifest.clone())])
}

/// Makes Godot validate its use of Vulkan, synchronisation included.
pub fn validate(godot: &mut Command, prefix: &Path) -> Result<()> {
    if !cfg!(target_os = "linux") {
        return Ok(());
    }
    let layers = prefix.join("usr/share/vulkan/explicit_layer.d");
    if !layers.join("VkLayer_khronos_validation.json").exists() {
        apt::install("the Vulkan validation layers", &["vulkan-validationlayers"])?;
    }
    godot
        .arg("--gpu-validation")
        .env("VK_LAYER_PATH", layers)
        // The layer would stop at ten findings of a kind, and let later tests pass.
        .env("VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT", "false")
        .env("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true")
        .env("VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC", "true");
    Ok(())
}
