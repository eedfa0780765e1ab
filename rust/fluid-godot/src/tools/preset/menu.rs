//! The Presets menu at the top of a controller's inspector.

use godot::classes::editor_file_dialog::FileMode;
use godot::classes::{
    EditorFileDialog, EditorFileSystemDirectory, EditorInspectorPlugin, EditorInterface, EditorPlugin,
    IEditorInspectorPlugin, IEditorPlugin, IMenuButton, MenuButton, ResourceSaver,
};
use godot::global::Error;
use godot::prelude::*;

use super::liquid::FluidLiquidPreset;
use super::volume::FluidVolumePreset;
use super::{Change, FluidPreset};

/// Each class that has the menu, and the class of its presets.
const KINDS: [(&str, &str); 4] = [
    ("FluidSimulationController", "FluidPreset"),
    ("FluidLiquid2D", "FluidLiquidPreset"),
    ("FluidLiquid3D", "FluidLiquidPreset"),
    ("FluidVolume3D", "FluidVolumePreset"),
];

fn preset_class(object: &Object) -> Option<&'static str> {
    KINDS.into_iter().find(|it| object.is_class(it.0)).map(|it| it.1)
}

/// Adds the Presets menu to the inspector. The editor adds it by itself.
#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin)]
struct FluidPresetPlugin {
    inspector: Option<Gd<FluidPresetInspector>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FluidPresetPlugin {
    fn enter_tree(&mut self) {
        let inspector = FluidPresetInspector::new_gd();
        self.base_mut().add_inspector_plugin(&inspector);
        self.inspector = Some(inspector);
    }

    fn exit_tree(&mut self) {
        if let Some(inspector) = self.inspector.take() {
            self.base_mut().remove_inspector_plugin(&inspector);
        }
    }
}

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorInspectorPlugin)]
struct FluidPresetInspector {
    base: Base<EditorInspectorPlugin>,
}

#[godot_api]
impl IEditorInspectorPlugin for FluidPresetInspector {
    fn can_handle(&self, object: Option<Gd<Object>>) -> bool {
        object.is_some_and(|object| preset_class(&object).is_some())
    }

    fn parse_begin(&mut self, object: Option<Gd<Object>>) {
        let mut menu = FluidPresetMenu::new_alloc();
        menu.bind_mut().node = object.and_then(|object| object.try_cast().ok());
        self.base_mut().add_custom_control(&menu);
    }
}

/// Lists every preset of the project, and saves new ones.
#[derive(GodotClass)]
#[class(tool, init, internal, base = MenuButton)]
struct FluidPresetMenu {
    /// A controller, a liquid or a volume.
    node: Option<Gd<Node>>,
    /// The files of the menu's first items.
    paths: Vec<GString>,
    base: Base<MenuButton>,
}

#[godot_api]
impl IMenuButton for FluidPresetMenu {
    fn ready(&mut self) {
        let (fill, choose) = (self.base().callable("_fill"), self.base().callable("_choose"));
        let mut button = self.base_mut();
        button.set_text("Presets");
        button.set_tooltip_text("Gives this effect a ready look, or saves the one that it has.");
        button.set_flat(false);
        button.set_theme_type_variation("InspectorActionButton");
        let icon = button.get_theme_icon_ex("GuiDropdown").theme_type("EditorIcons").done();
        button.set_button_icon(icon.as_ref());
        button.connect("about_to_popup", &fill);
        if let Some(mut popup) = button.get_popup() {
            popup.connect("index_pressed", &choose);
        }
    }
}

#[godot_api]
impl FluidPresetMenu {
    #[func]
    fn _fill(&mut self) {
        let Some(mut popup) = self.base().get_popup() else { return };
        let project = EditorInterface::singleton().get_resource_filesystem();
        let Some(class) =
            self.node.as_ref().filter(|it| it.is_instance_valid()).and_then(|it| preset_class(it))
        else {
            return;
        };
        self.paths = project
            .and_then(|files| files.get_filesystem())
            .map(|it| presets_in(it, class))
            .unwrap_or_default();
        let paths = self.paths.clone();
        let _reentrant = self.base_mut();
        popup.clear();
        for (index, path) in paths.iter().enumerate() {
            popup.add_item(&title(path));
            popup.set_item_tooltip(index as i32, path);
        }
        popup.add_separator();
        popup.add_item("Save This Look As...");
    }

    /// Takes no `self`, as a change of mode makes the inspector replace this menu.
    #[func(gd_self)]
    fn _choose(this: Gd<Self>, index: u32) {
        let Some(node) = this.bind().node.clone().filter(Gd::is_instance_valid) else { return };
        let path = this.bind().paths.get(index as usize).cloned();
        match path {
            Some(path) => apply_undoably(&path, node),
            None => ask_where_to_save(match node.try_cast() {
                Ok(controller) => FluidPreset::from_controller(Some(controller)).upcast(),
                Err(volume) if volume.is_class("FluidVolume3D") => {
                    FluidVolumePreset::from_volume(Some(volume)).upcast()
                }
                Err(liquid) => FluidLiquidPreset::from_liquid(Some(liquid)).upcast(),
            }),
        }
    }
}

fn title(path: &GString) -> GString {
    path.get_file().get_basename().capitalize()
}

fn presets_in(folder: Gd<EditorFileSystemDirectory>, class: &str) -> Vec<GString> {
    let own = (0..folder.get_file_count()).filter(|file| folder.get_file_type(*file) == class);
    let below = (0..folder.get_subdir_count()).filter_map(|index| folder.get_subdir(index));
    own.map(|file| folder.get_file_path(file)).chain(below.flat_map(|it| presets_in(it, class))).collect()
}

fn apply_undoably(path: &GString, target: Gd<Node>) {
    // Godot has said why a file does not load.
    let Ok(preset) = try_load::<Resource>(path) else { return };
    let changes = match_class! { preset,
        it @ FluidPreset => it.bind().changes(Some(target.clone())),
        it @ FluidLiquidPreset => it.bind().changes(Some(target.clone())),
        it @ FluidVolumePreset => it.bind().changes(Some(target.clone())),
        _ => return,
    };
    let history = EditorInterface::singleton().get_editor_undo_redo();
    let Some(mut history) = history.filter(|_| !changes.is_empty()) else { return };
    history.create_action_ex(&format!("Apply {} Preset", title(path))).custom_context(&target).done();
    for Change { node, setting, value } in changes {
        history.add_do_property(&node, setting, &value);
        history.add_undo_property(&node, setting, &node.get(setting));
    }
    history.commit_action();
}

fn ask_where_to_save(preset: Gd<Resource>) {
    let mut dialog = EditorFileDialog::new_alloc();
    dialog.set_file_mode(FileMode::SAVE_FILE);
    dialog.set_title("Save This Look as a Preset");
    dialog.set_filters(&PackedStringArray::from(["*.tres".into()]));
    let mut saver = FluidPresetSaver::new_alloc();
    saver.bind_mut().preset = Some(preset);
    dialog.add_child(&saver);
    dialog.connect("file_selected", &saver.callable("_save"));
    let close = dialog.callable("queue_free");
    dialog.connect("file_selected", &close.unbind(1));
    dialog.connect("canceled", &close);
    EditorInterface::singleton().get_base_control().iter_mut().for_each(|editor| editor.add_child(&dialog));
    dialog.popup_file_dialog();
}

/// Waits for the dialog. A closure would not survive a reload of the library.
#[derive(GodotClass)]
#[class(tool, init, internal, base = Node)]
struct FluidPresetSaver {
    preset: Option<Gd<Resource>>,
}

#[godot_api]
impl FluidPresetSaver {
    #[func]
    fn _save(&self, path: GString) {
        let Some(mut preset) = self.preset.clone() else { return };
        match ResourceSaver::singleton().save_ex(&preset).path(&path).done() {
            Error::OK => {
                // A preset that was loaded from that file before is out of date.
                preset.take_over_path(&path);
                let project = EditorInterface::singleton().get_resource_filesystem();
                project.into_iter().for_each(|mut files| files.update_file(&path));
            }
            error => {
                godot_error!("The preset could not be saved as \"{path}\" ({error:?}). Choose another place.")
            }
        }
    }
}
