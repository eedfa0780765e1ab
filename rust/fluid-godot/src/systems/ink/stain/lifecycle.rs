//! What a stain does when the engine or the editor calls, and how it is drawn.

use godot::classes::notify::CanvasItemNotification as Notification;
use godot::classes::{CanvasItem, Engine, RenderingServer};
use godot::prelude::*;

use super::FluidStain2D;
use super::coat::KERNELS;
use super::stains::{Listed, Listing};
use crate::base::convert::{affine, vector2};
use crate::base::gizmo_lines::{GizmoLines, Handle, Pen};
use crate::base::relay::Relay;
use crate::runtime;
use crate::systems::ink::ink;
use crate::systems::ink::material::{Look, Material, users_material};
use crate::systems::ink::roaming::Scope;

/// What its canvas item is drawn with, and the signals after which that is out of date.
pub(super) struct Drawn {
    _material: Material,
    _changes: Vec<Relay>,
}

#[godot_api]
impl INode2D for FluidStain2D {
    fn on_notification(&mut self, what: Notification) {
        match what {
            Notification::ENTER_TREE | Notification::EXTENSION_RELOADED if self.base().is_inside_tree() => {
                self.rejoin()
            }
            Notification::EXIT_TREE => self.listing = None,
            Notification::DRAW => self.draw_coat(),
            Notification::PREDELETE => self.clear(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warnings = [
            (
                self.collision_mask == 0,
                "It meets no layer, so nothing stains it. Tick one in collision_mask.",
            ),
            (
                self.style.is_some() && users_material(&self.to_gd().upcast()).is_some(),
                "Its material replaces its Style. Remove one of the two.",
            ),
        ];
        warnings.into_iter().filter(|it| it.0).map(|it| GString::from(it.1)).collect()
    }
}

impl FluidStain2D {
    /// Starts or stops running, on entering the tree and with the editor's preview.
    pub fn rejoin(&mut self) {
        if Engine::singleton().is_editor_hint() {
            self.clear();
        }
        self.listing = None;
        if runtime::clock::runs(&self.base()) {
            runtime::start(&self.base());
            KERNELS.warm_up();
            self.list();
        }
    }

    fn list(&mut self) {
        let scope = Scope::of(&self.base(), self.collision_mask | self.wash_mask);
        self.listing = Some(Listed::new(Listing { node: self.to_gd(), area: self.area(), scope }));
    }

    pub(super) fn changed(&mut self, property: &str) {
        self.state.is_unmeasured |= property == "mask";
        if self.listing.take().is_some() {
            self.list();
        }
        self.base_mut().queue_redraw();
    }

    /// Draws its memory in this very frame, which `queue_redraw` would be too late for.
    pub(super) fn show_memory(&mut self) {
        self.draw_coat();
        // What a script's `_draw` drew was cleared too.
        self.base_mut().queue_redraw();
    }

    /// The ink's material draws it, with settings that change nothing.
    fn draw_coat(&mut self) {
        let (mut server, item) = (RenderingServer::singleton(), self.base().get_canvas_item());
        // Godot only clears what was drawn through the node.
        server.canvas_item_clear(item);
        let Some((memory, viewport)) = self.state.memory.as_ref().zip(self.base().get_viewport()) else {
            if let Some(_old) = self.drawn.take() {
                server.canvas_item_set_material(
                    item,
                    self.base().get_material().map_or(Rid::Invalid, |it| it.get_rid()),
                );
            }
            return;
        };
        let (area, blending) = (self.area(), f32::from(ink().stains.target_of(&viewport).blending as u8));
        let uniforms =
            [[1.0, 1.0, 0.0, 1.0], [0.0, -1.0, 0.0, 0.0], [1e6, 1e6, blending, 0.0]].map(Vector4::from_array);
        let style = self.style.as_ref().map(|style| style.bind().drawing());
        let material = Material::new(Look::new(uniforms, None, style, (area.size, Vector4::ZERO)));
        let this = self.to_gd().upcast::<CanvasItem>();
        let users = users_material(&this).map(|it| it.get_rid());
        server.canvas_item_set_use_parent_material(item, users.is_some() && this.get_use_parent_material());
        server.canvas_item_set_material(item, users.unwrap_or(material.rid()));
        server.canvas_item_add_texture_rect(
            item,
            Rect2::new(vector2(area.origin), vector2(area.size)),
            memory.view.rid(),
        );

        let id = this.instance_id();
        let redraw = move || {
            Gd::<CanvasItem>::try_from_instance_id(id).into_iter().for_each(|mut it| it.queue_redraw())
        };
        // Godot emits the first whenever `material` is set, which also takes ours off the canvas item.
        let mut changes = vec![Relay::new(&this, "property_list_changed", redraw)];
        changes.extend(self.style.iter().map(|style| Relay::new(style, "changed", redraw)));
        self.drawn = Some(Drawn { _material: material, _changes: changes });
    }

    pub fn gizmo(&self) -> GizmoLines {
        let mut lines = GizmoLines::default();
        lines.area(Pen::Solid, affine(self.base().get_global_transform()), self.area(), 0.0);
        lines
    }

    pub fn handles(&self) -> Vec<Handle> {
        Handle::of_size(affine(self.base().get_global_transform()), self.area(), "size")
    }
}
