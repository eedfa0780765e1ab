//! Lets radii and areas be dragged in the 2D editor.

use glam::{Affine2, Vec2};
use godot::classes::{
    Control, EditorInterface, EditorPlugin, IEditorPlugin, InputEvent, InputEventMouse, InputEventMouseButton,
};
use godot::global::MouseButton;
use godot::prelude::*;

use crate::base::convert::{affine, vec2, vector2};
use crate::base::gizmo_lines::Handle;
use crate::base::properties::Checked;
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::ink::stain::FluidStain2D;
use crate::systems::liquid::{FluidLiquid2D, FluidLiquidEmitter2D};

/// How near the pointer must be to a handle, in pixels of the screen at an editor scale of 1.
const GRAB_RADIUS: f32 = 8.0;

/// Shows the handles of the selected node. The editor adds it by itself.
#[derive(GodotClass)]
#[class(tool, init, base = EditorPlugin)]
struct FluidEditorHandles {
    node: Option<Gd<Node2D>>,
    /// The handle that is dragged, and its property's value before that.
    drag: Option<(Handle, Variant)>,
    base: Base<EditorPlugin>,
}

fn handles_of(node: Gd<Object>) -> Option<Vec<Handle>> {
    match_class! { node,
        it @ FluidSimulationController => Some(it.bind().handles()),
        it @ FluidBrushNode => Some(it.bind().handles()),
        it @ FluidStain2D => Some(it.bind().handles()),
        it @ FluidLiquid2D => Some(it.bind().handles()),
        it @ FluidLiquidEmitter2D => Some(it.bind().handles()),
        _ => None,
    }
}

fn accepts(node: &Gd<Node2D>, property: &str, value: &Variant) -> bool {
    !node.is_class("FluidBrushNode") || FluidBrushNode::accepts(property, value).is_ok()
}

#[godot_api]
impl IEditorPlugin for FluidEditorHandles {
    fn handles(&self, object: Gd<Object>) -> bool {
        [
            "FluidSimulationController",
            "FluidBrushNode",
            "FluidStain2D",
            "FluidLiquid2D",
            "FluidLiquidEmitter2D",
        ]
        .into_iter()
        .any(|class| object.is_class(class))
    }

    fn edit(&mut self, object: Option<Gd<Object>>) {
        self.cancel();
        self.node = object.and_then(|object| object.try_cast().ok());
        self.base().update_overlays();
    }

    fn forward_canvas_draw_over_viewport(&mut self, overlay: Option<Gd<Control>>) {
        let (Some(mut overlay), Some((node, to_screen))) = (overlay, self.shown()) else { return };
        let Some(icon) = overlay.get_theme_icon_ex("EditorHandle").theme_type("EditorIcons").done() else {
            return;
        };
        for handle in handles_of(node.upcast()).unwrap_or_default() {
            let place = vector2((to_screen * handle.space).transform_point2(handle.place));
            if place.is_finite() {
                overlay.draw_texture(&icon, place - 0.5 * icon.get_size());
            }
        }
    }

    fn forward_canvas_gui_input(&mut self, event: Option<Gd<InputEvent>>) -> bool {
        let (Some(event), Some((mut node, to_screen))) = (event, self.shown()) else { return false };
        let Ok(mouse) = event.clone().try_cast::<InputEventMouse>() else {
            return event.is_action_pressed("ui_cancel") && self.cancel();
        };
        let pointer = vec2(mouse.get_position());
        let button =
            mouse.try_cast::<InputEventMouseButton>().ok().map(|it| (it.get_button_index(), it.is_pressed()));
        match (button, &self.drag) {
            (Some((MouseButton::LEFT, true)), None) => self.grab(&node, to_screen, pointer),
            (Some((MouseButton::LEFT, false)), _) => self.commit(&node),
            (Some((MouseButton::RIGHT, true)), _) => self.cancel(),
            (None, Some((handle, _))) => {
                let value = (handle.value)((to_screen * handle.space).inverse().transform_point2(pointer));
                if accepts(&node, handle.property, &value) {
                    node.set(handle.property, &value);
                }
                true
            }
            _ => false,
        }
    }
}

impl FluidEditorHandles {
    /// The selected node, and the way from global pixels to the screen.
    fn shown(&self) -> Option<(Gd<Node2D>, Affine2)> {
        let node =
            self.node.as_ref().filter(|node| node.is_instance_valid() && node.is_visible_in_tree())?.clone();
        let view = EditorInterface::singleton().get_editor_viewport_2d()?;
        let to_screen = affine(view.get_global_canvas_transform() * node.get_canvas_transform());
        (node.get_viewport() == Some(view.upcast())).then_some((node, to_screen))
    }

    fn grab(&mut self, node: &Gd<Node2D>, to_screen: Affine2, pointer: Vec2) -> bool {
        let reach = GRAB_RADIUS * EditorInterface::singleton().get_editor_scale();
        let is_near = |handle: &Handle| {
            let space = to_screen * handle.space;
            space.matrix2.determinant() != 0.0
                && space.transform_point2(handle.place).distance(pointer) < reach
        };
        let handle = handles_of(node.clone().upcast()).into_iter().flatten().find(is_near);
        self.drag =
            handle.map(|handle| (node.get(handle.property), handle)).map(|(old, handle)| (handle, old));
        self.drag.is_some()
    }

    fn commit(&mut self, node: &Gd<Node2D>) -> bool {
        let Some((Handle { property, .. }, old)) = self.drag.take() else { return false };
        let history = EditorInterface::singleton().get_editor_undo_redo();
        if let Some(mut history) = history.filter(|_| node.get(property) != old) {
            let _reentrant = self.base_mut();
            history.create_action_ex(&format!("Set {property}")).custom_context(node).done();
            history.add_do_property(node, property, &node.get(property));
            history.add_undo_property(node, property, &old);
            history.commit_action();
        }
        true
    }

    fn cancel(&mut self) -> bool {
        let dragged =
            self.drag.take().zip(self.node.as_ref().filter(|node| node.is_instance_valid()).cloned());
        dragged.map(|((handle, old), mut node)| node.set(handle.property, &old)).is_some()
    }
}
