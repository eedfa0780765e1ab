//! What the weather does when the engine calls.

use godot::classes::notify::NodeNotification as Notification;
use godot::classes::{Engine, ICanvasLayer, RenderingServer, Viewport};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::VfxWeather;
use super::system::follow_frames;
use crate::base::engine::is_headless;
use crate::runtime::clock;

/// A place within a layer that no node's index reaches.
const BEYOND_SIBLINGS: i32 = 1 << 30;
const OF_WORLD: [&str; 6] =
    ["wind_heading", "layers", "roof_layers", "roof_update_interval", "ground_materials", "ground_cover"];

#[godot_api]
impl ICanvasLayer for VfxWeather {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::POSTINITIALIZE => self.base.to_init_gd().set_layer(0),
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.in_tree = true;
                let update = self.base().callable("_update");
                if !self.base().is_connected("visibility_changed", &update) {
                    self.base_mut().connect("visibility_changed", &update);
                }
                // By then the rest of the scene has entered the tree.
                self.base_mut().call_deferred("_update", &[]);
            }
            Notification::EXIT_TREE => {
                self.in_tree = false;
                self.update();
            }
            Notification::INTERNAL_PROCESS => self.tick(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let in_world = self.space == Self::SPACE_WORLD;
        crate::base::properties::hide_if(property, |name| {
            if in_world { name == "haze" } else { OF_WORLD.contains(&name) }
        });
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

impl VfxWeather {
    pub(super) fn changed(&mut self, property: &str) {
        if property == "wind_controller_path" {
            self.diagnostics.withdraw("wind_controller_path", "missing");
        }
        if self.base().is_node_ready() {
            self.update();
        }
    }

    /// Brings everything in line with the settings. It also runs before each frame is drawn, when the game has made
    /// its changes to the viewport and the Environment.
    pub(super) fn update(&mut self) {
        let viewport = self.viewport().filter(|_| !is_headless());
        let in_world = self.space == Self::SPACE_WORLD && viewport.is_some();
        self.update_curtain(viewport.as_ref().filter(|_| !in_world));
        self.update_air(viewport.as_ref());
        self.update_downpour(viewport.as_ref().filter(|_| in_world));
        if let Some(viewport) = viewport.filter(|_| self.curtain.is_some()) {
            self.stack(&viewport);
        }
        self.calm_if_off();
        let ticks = self.curtain.is_some() || in_world || self.blows();
        self.base_mut().set_process_internal(ticks);
        follow_frames(
            &self.to_gd().upcast(),
            self.curtain.is_some() || in_world || self.is_on() && self.shift().is_some(),
        );
    }

    pub(super) fn is_on(&self) -> bool {
        self.in_tree && self.enabled && self.base().is_visible()
    }

    fn tick(&mut self) {
        self.blow();
        let in_editor = Engine::singleton().is_editor_hint();
        let delta = clock::staged_delta(&self.base())
            .unwrap_or_else(|| if in_editor { 0.0 } else { self.base().get_process_delta_time() });
        if self.downpour.is_some() && delta > 0.0 {
            self.let_fall(delta);
            crate::base::engine::redraw();
        }
        if let Some(viewport) = self.viewport().filter(|_| self.curtain.is_some() && delta > 0.0) {
            self.advance(&viewport, delta);
        }
    }

    /// The viewport that it covers, while it is on.
    fn viewport(&self) -> Option<Gd<Viewport>> {
        let base = self.is_on().then(|| self.base())?;
        base.get_custom_viewport().and_then(|node| node.try_cast().ok()).or_else(|| base.get_viewport())
    }

    /// Layer 0 is also the viewport's own canvas, which holds a 2D game's world but a 3D game's UI.
    fn stack(&self, viewport: &Gd<Viewport>) {
        if self.base().get_layer() == 0 {
            let is_3d = viewport.get_camera_3d().is_some() && !viewport.is_3d_disabled();
            let place = self.base().get_index() + if is_3d { -BEYOND_SIBLINGS } else { BEYOND_SIBLINGS };
            let (viewport, canvas) = (viewport.get_viewport_rid(), self.base().get_canvas());
            RenderingServer::singleton().viewport_set_canvas_stacking(viewport, canvas, 0, place);
        }
    }
}
