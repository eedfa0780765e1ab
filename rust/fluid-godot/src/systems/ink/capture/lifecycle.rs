//! What the capture does when the engine or a script calls, and how it comes by its layers.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::classes::{Engine, SubViewport};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::layers::{FluidCaptureLayers, NAMES, new_layer, new_layers};
use super::{GroupNoiseCaptureViewport, Offscreen};
use crate::base::convert::vec2;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::ink::pool;
use crate::systems::ink::{Member, Membership};

#[godot_api]
impl INode2D for GroupNoiseCaptureViewport {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin()
            }
            Notification::EDITOR_PRE_SAVE => self.restore_layers(),
            Notification::EXIT_TREE => {
                self.membership = None;
                self.restore_layers();
                self.state.forget_nodes();
            }
            Notification::PREDELETE => self.return_layers(),
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        crate::base::properties::hide_if(property, |name| self.ignores(name));
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings().iter().map(GString::from).collect()
    }
}

#[godot_api(secondary)]
impl GroupNoiseCaptureViewport {
    /// Captures the nodes as they are drawn at the end of this frame. In the Manual [member update_mode] the
    /// layers keep that picture until the next call.
    #[func]
    fn refresh_capture(&mut self) {
        self.state.refresh = true;
        self.schedule();
    }

    /// Adds the children [code]MaskLayer[/code] and [code]FinalLayer[/code], if they are missing. In a game this
    /// happens by itself when the node enters the tree.
    #[func]
    pub(super) fn setup_children(&mut self) {
        let (size, missing) = (self.size(), self.missing_layers());
        let pooled = self.pool_subviewports && !Engine::singleton().is_editor_hint();
        let layers = if pooled && missing.len() == NAMES.len() && self.state.bundle.is_none() {
            let mut bundle =
                pool::take_layers(size).unwrap_or_else(|| new_layers(size)).cast::<FluidCaptureLayers>();
            let layers: Vec<_> = bundle.get_children().iter_shared().collect();
            layers.iter().for_each(|layer| bundle.remove_child(layer));
            self.state.replace_offscreen(bundle.bind_mut().offscreen.take());
            self.state.bundle = Some(bundle);
            layers
        } else {
            missing.into_iter().map(|name| new_layer(name, size).upcast()).collect()
        };
        layers.iter().for_each(|layer| self.base_mut().add_child(layer));
        self.schedule();
    }
}

impl GroupNoiseCaptureViewport {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        self.membership = None;
        self.restore_layers();
        self.membership = Membership::join(Member::Capture(self.to_gd()), false);
        if self.membership.is_some() || self.pool_subviewports {
            self.note_layers();
            self.setup_children();
        }
    }

    pub(super) fn changed(&mut self, property: &str) {
        if Engine::singleton().is_editor_hint() && self.base().is_node_ready() && self.base().is_inside_tree()
        {
            self.edited(property);
        }
        self.schedule();
    }

    pub(super) fn schedule(&self) {
        self.membership.iter().for_each(Membership::schedule);
    }

    /// The size of the layers that it takes from the pool, beside a controller with ink of that size.
    pub fn pooled_size(&self, simulation_ink: Option<Vector2i>) -> Option<Vector2i> {
        self.pool_subviewports.then(|| self.size_beside(simulation_ink))
    }

    pub(super) fn controller(&self) -> Option<Gd<FluidSimulationController>> {
        let parent = self.base().get_parent()?;
        (0..parent.get_child_count()).find_map(|index| parent.get_child(index)?.try_cast().ok())
    }

    /// The layers' size.
    pub(super) fn size(&self) -> Vector2i {
        let view = Some(vec2(self.view_size().to_vector2()));
        let ink = self.controller().map(|controller| controller.bind().layout_in(view).ink.as_ivec2());
        self.size_beside(ink.map(|ink| Vector2i::new(ink.x, ink.y)))
    }

    fn size_beside(&self, ink: Option<Vector2i>) -> Vector2i {
        let (chosen, auto) = (self.capture_size, ink.unwrap_or_else(|| self.view_size()));
        let pick = |chosen: i32, auto: i32| {
            if chosen > 0 { chosen } else { auto.min(fluid_sim::ink::MAX_SIDE as i32) }
        };
        Vector2i::new(pick(chosen.x, auto.x), pick(chosen.y, auto.y)).coord_max(Offscreen::MIN_SIZE)
    }

    /// The size of its viewport, or of the main one while it has none.
    fn view_size(&self) -> Vector2i {
        let main = || Some(crate::base::engine::scene_tree()?.get_root()?.upcast());
        let viewport = self.base().get_viewport().or_else(main);
        let size = viewport.map_or(Vector2::ONE, |viewport| viewport.get_visible_rect().size);
        size.round().to_vector2i().coord_max(Vector2i::ONE)
    }

    pub(super) fn layer(&self, name: &str) -> Option<Gd<SubViewport>> {
        self.base().get_node_or_null(name)?.try_cast().ok()
    }

    pub(super) fn missing_layers(&self) -> Vec<&'static str> {
        NAMES.into_iter().filter(|name| !self.base().has_node(*name)).collect()
    }

    /// Gives borrowed layers back, unless a script has removed them or put nodes in them.
    fn return_layers(&mut self) {
        let offscreen = self.state.replace_offscreen(None);
        let Some(mut bundle) = self.state.bundle.take() else { return };
        let intact =
            |layer: &Gd<SubViewport>| layer.get_child_count() == 0 && !layer.is_queued_for_deletion();
        let [Some(mask), Some(last)] = NAMES.map(|name| self.layer(name).filter(intact)) else {
            return bundle.free();
        };
        let size = last.get_size();
        for mut layer in [mask, last] {
            self.base_mut().remove_child(&layer);
            layer.set_owner(Gd::null_arg());
            bundle.add_child(&layer);
        }
        bundle.bind_mut().offscreen = offscreen;
        pool::give_layers(size, bundle.upcast());
    }
}
