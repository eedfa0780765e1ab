//! Keeps the autoload's settings in the project's, where an update of the add-on cannot overwrite them.

use godot::classes::{Engine, ProjectSettings, ResourceLoader, ResourceUid};
use godot::obj::{EngineBitfield, EngineEnum};
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo, PropertyUsageFlags as Usage};

use super::FluidPool;

const PROPERTIES: [&str; 6] =
    ["pool_enabled", "quality", "max_idle_memory_mib", "auto_scan_dirs", "prewarm_scenes", "prewarm_count"];

fn setting(property: &str) -> String {
    format!("fluid_fx/pool/{property}")
}

/// Lists the settings in the editor's Project Settings. Only changed ones are saved.
pub fn declare_settings() {
    let mut project = ProjectSettings::singleton();
    let defaults = FluidPool::new_alloc();
    let paths = |hint: PropertyHint, filter: &str| {
        (PropertyHint::TYPE_STRING, format!("{}/{}:{filter}", VariantType::STRING.ord(), hint.ord()))
    };
    for property in PROPERTIES {
        let (name, default) = (&setting(property), defaults.bind().as_setting(property));
        let (hint, text) = match property {
            "auto_scan_dirs" => paths(PropertyHint::DIR, ""),
            "prewarm_scenes" => paths(PropertyHint::FILE, "*.tscn,*.scn"),
            "quality" => (PropertyHint::RANGE, "0.25,1,0.05".into()),
            "max_idle_memory_mib" => (PropertyHint::RANGE, "0,2048,1,or_greater,suffix:MiB".into()),
            "prewarm_count" => (PropertyHint::RANGE, format!("0,{}", FluidPool::MAX_FREE_PER_KEY)),
            _ => (PropertyHint::NONE, String::new()),
        };
        if !project.has_setting(name) {
            project.set_setting(name, &default);
        }
        project.set_initial_value(name, &default);
        project.set_as_basic(name, true);
        let info = vdict! {
            "name" => name.as_str(),
            "type" => default.get_type().ord(),
            "hint" => hint.ord(),
            "hint_string" => text.as_str(),
        };
        project.add_property_info(&info);
    }
    defaults.free();
}

/// A name for a scene that still finds it after its file is moved.
fn lasting_path(scene: Option<Gd<PackedScene>>) -> GString {
    let Some(path) = scene.map(|scene| scene.get_path()) else { return GString::new() };
    match ResourceLoader::singleton().get_resource_uid(&path) {
        -1 => path,
        id => ResourceUid::singleton().id_to_text(id),
    }
}

impl FluidPool {
    fn as_setting(&self, property: &str) -> Variant {
        match property {
            "pool_enabled" => self.pool_enabled.to_variant(),
            "quality" => self.quality.to_variant(),
            "max_idle_memory_mib" => self.max_idle_memory_mib.to_variant(),
            "auto_scan_dirs" => self.auto_scan_dirs.iter_shared().collect::<PackedStringArray>().to_variant(),
            "prewarm_scenes" => self
                .prewarm_scenes
                .iter_shared()
                .map(lasting_path)
                .collect::<PackedStringArray>()
                .to_variant(),
            _ => self.prewarm_count.to_variant(),
        }
    }

    fn project_values() -> Vec<Variant> {
        let project = ProjectSettings::singleton();
        let value =
            |name: String| project.has_setting(&name).then(|| project.get_setting_with_override(&name));
        PROPERTIES.map(|property| value(setting(property)).unwrap_or_default()).into()
    }

    /// Takes over the project's settings, if they have changed since it last did.
    pub(super) fn read_project(&mut self) {
        let values = Self::project_values();
        if !self.use_project_settings || values == self.project_values {
            return;
        }
        // With the flag off, the setters do not write back.
        self.use_project_settings = false;
        for (property, value) in PROPERTIES.into_iter().zip(&values).filter(|(_, value)| !value.is_nil()) {
            let value = match value.try_to_relaxed::<PackedStringArray>() {
                Ok(paths) if property == "prewarm_scenes" => paths
                    .as_slice()
                    .iter()
                    .map(|path| self.load_listed(path))
                    .collect::<Array<_>>()
                    .to_variant(),
                _ => value.clone(),
            };
            self.base_mut().set(property, &value);
        }
        (self.use_project_settings, self.project_values) = (true, values);
    }

    fn load_listed(&mut self, path: &GString) -> Option<Gd<PackedScene>> {
        let known = !path.begins_with("uid://") || {
            let ids = ResourceUid::singleton();
            ids.has_id(ids.text_to_id(path))
        };
        let exists = !path.is_empty() && known && ResourceLoader::singleton().exists(path);
        let scene = {
            // Loading runs the static initialisers of scripts, which may call the pool.
            let _reentrant = self.base_mut();
            exists.then(|| try_load(path).ok()).flatten()
        };
        if scene.is_none() && !path.is_empty() {
            let message =
                format!("lists \"{path}\", which is no scene. Remove it in Project Settings > Fluid FX.");
            self.diagnostics.report(&self.base(), "prewarm_scenes", "missing", message);
        }
        scene
    }

    /// Saves an edit that was made in the inspector.
    pub(super) fn write_project(&mut self, property: &str) {
        if self.use_project_settings && Engine::singleton().is_editor_hint() && self.base().is_inside_tree() {
            let mut project = ProjectSettings::singleton();
            project.set_setting(&setting(property), &self.as_setting(property));
            project.save();
            self.project_values = Self::project_values();
        }
    }

    pub(super) fn keep_out_of_scene(&self, property: &mut PropertyInfo) {
        if self.use_project_settings && PROPERTIES.iter().any(|name| property.property_name == *name) {
            property.usage = Usage::from_ord(property.usage.ord() & !Usage::STORAGE.ord());
        }
    }
}
