//! Finds out what scenes will need, from their saved values alone.

use std::collections::BTreeSet;

use godot::classes::{DirAccess, ResourceLoader};
use godot::prelude::*;

use super::{DEFAULT_FOLDER, FluidPool};
use crate::base::convert::vec2;
use crate::systems::ink::capture::GroupNoiseCaptureViewport;
use crate::systems::ink::controller::FluidSimulationController;

/// Folders nested deeper than this are a loop of links.
const MAX_DEPTH: u32 = 24;

/// A bare controller or capture with the saved values of the one at `path`.
struct StandIn {
    path: Vec<StringName>,
    node: Gd<Node>,
}

impl StandIn {
    fn is_beside(&self, other: &Self) -> bool {
        self.path.split_last().map(|(_, parent)| parent) == other.path.split_last().map(|(_, parent)| parent)
    }
}

impl Drop for StandIn {
    fn drop(&mut self) {
        self.node.clone().free();
    }
}

/// Adds the stand-ins of a scene whose root is at `root`. An inherited scene is an instance at its own root.
fn read_scene(scene: &PackedScene, root: &[StringName], found: &mut Vec<StandIn>) {
    let Some(state) = scene.get_state() else { return };
    for index in 0..state.get_node_count() {
        let relative = state.get_node_path(index);
        let names = (0..relative.get_name_count()).map(|at| relative.get_name(at));
        let path: Vec<_> = root.iter().cloned().chain(names.filter(|name| *name != ".")).collect();
        if let Some(instance) = state.get_node_instance(index) {
            read_scene(&instance, &path, found);
        }
        let class = state.get_node_type(index).to_string();
        crate::runtime::warm_up_first_kernels(&class);
        let node = match class.as_str() {
            "FluidSimulationController" => Some(FluidSimulationController::new_alloc().upcast()),
            "GroupNoiseCaptureViewport" => Some(GroupNoiseCaptureViewport::new_alloc().upcast()),
            _ => None,
        };
        found.extend(node.map(|node| StandIn { path: path.clone(), node }));
        let Some(stand_in) = found.iter_mut().find(|stand_in| stand_in.path == path) else { continue };
        for property in 0..state.get_node_property_count(index) {
            let value = state.get_node_property_value(index, property);
            // Sizes depend on no object, and one of the objects is the script.
            if value.get_type() != VariantType::OBJECT {
                stand_in.node.set(&state.get_node_property_name(index, property), &value);
            }
        }
    }
}

/// Unlike the file system, the loader lists an exported game's scenes by their original names.
fn find_scenes(folder: &GString, depth: u32, found: &mut BTreeSet<String>) {
    for name in ResourceLoader::singleton().list_directory(folder).as_slice() {
        let path = folder.path_join(name).simplify_path();
        if name.ends_with("/") && depth < MAX_DEPTH {
            find_scenes(&path, depth + 1, found);
        } else if name.ends_with(".tscn") || name.ends_with(".scn") {
            found.insert(path.to_string());
        }
    }
}

impl FluidPool {
    /// Prewarms each scene of `prewarm_scenes` and `auto_scan_dirs` once.
    pub(super) fn stock_listed_scenes(&mut self) {
        let mut paths = BTreeSet::new();
        for folder in self.auto_scan_dirs.iter_shared().filter(|folder| !folder.is_empty()) {
            let folder =
                if folder.is_relative_path() { GString::from("res://").path_join(&folder) } else { folder };
            if DirAccess::dir_exists_absolute(&folder) {
                find_scenes(&folder, 0, &mut paths);
            } else if folder.simplify_path() != GString::from(DEFAULT_FOLDER).simplify_path() {
                let message = format!("lists \"{folder}\", but no such folder exists. Correct or remove it.");
                self.diagnostics.report(&self.base(), "auto_scan_dirs", "missing", message);
            }
        }
        let mut scenes: Vec<_> = self.prewarm_scenes.iter_shared().flatten().collect();
        {
            // Loading runs the static initialisers of scripts, which may call the pool.
            let _reentrant = self.base_mut();
            scenes.extend(paths.iter().flat_map(try_load::<PackedScene>));
        }
        let mut seen = BTreeSet::new();
        for scene in scenes.iter().filter(|scene| seen.insert(scene.instance_id())) {
            self.stock_for(scene, self.prewarm_count);
        }
    }

    pub(super) fn stock_for(&self, scene: &PackedScene, count: i64) {
        let mut found = Vec::new();
        read_scene(scene, &[], &mut found);
        let tree = crate::base::engine::scene_tree();
        let view = tree.and_then(|tree| tree.get_root()).map(|window| vec2(window.get_visible_rect().size));
        let key_of = |stand_in: &StandIn| {
            let controller = stand_in.node.clone().try_cast::<FluidSimulationController>().ok()?;
            let iterations = controller.get("pressure_iterations").to();
            Some((controller.bind().layout_in(view), iterations))
        };
        let mut store = self.store.borrow_mut();
        for stand_in in &found {
            if let Some(key) = key_of(stand_in) {
                store.stock_sets(key, count);
            } else if let Ok(capture) = stand_in.node.clone().try_cast::<GroupNoiseCaptureViewport>() {
                let sibling = found.iter().filter(|other| other.is_beside(stand_in)).find_map(key_of);
                let ink = sibling.map(|(layout, _)| Vector2i::new(layout.ink.x as i32, layout.ink.y as i32));
                if let Some(size) = capture.bind().pooled_size(ink) {
                    store.stock_layers(size, count);
                }
            }
        }
    }
}
