//! Follows the mouse and the fingers for a brush.

use glam::Vec2;
use godot::classes::node::ProcessMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{
    InputEvent, InputEventMouse, InputEventMouseButton, InputEventScreenDrag, InputEventScreenTouch,
};
use godot::global::MouseButton;
use godot::prelude::*;

use super::FluidBrushNode;
use crate::base::convert::vec2;
use crate::base::internal_child;

/// Godot's device id for mouse events made from touches, and the reverse.
const EMULATED: i32 = -1;
/// The mouse's id. Fingers follow from 1.
pub const MOUSE: u32 = 0;

/// The mouse or a finger.
#[derive(Clone, Copy)]
pub struct Pointer {
    pub id: u32,
    /// In the viewport's pixels.
    pub position: Vec2,
    held: bool,
    /// It went down, or came up from a stroke, since the last frame. A tap shorter than a frame still paints.
    pending: bool,
    /// Counts its presses, each of which is a new stroke.
    pub presses: u32,
}

impl Pointer {
    pub fn is_down(&self) -> bool {
        self.held || self.pending
    }
}

/// The pointers that are over the viewport.
#[derive(Default)]
pub struct Pointers {
    pub all: Vec<Pointer>,
    presses: u32,
    listener: Option<Gd<FluidPointerListener>>,
}

impl Pointers {
    fn update(&mut self, id: u32, position: Vector2, pressed: Option<bool>) {
        let position = vec2(position);
        let index = self.all.iter().position(|pointer| pointer.id == id).unwrap_or_else(|| {
            self.all.push(Pointer { id, position, held: false, pending: false, presses: 0 });
            self.all.len() - 1
        });
        let pointer = &mut self.all[index];
        // What moves on after its release, within the same frame, is no part of the stroke.
        if pressed.is_some() || pointer.held || !pointer.pending {
            pointer.pending |= pointer.held && pointer.position != position;
            pointer.position = position;
        }
        if pressed == Some(true) {
            self.presses += 1;
            (pointer.presses, pointer.pending) = (self.presses, true);
        }
        pointer.held = pressed.unwrap_or(pointer.held);
    }

    fn hear(&mut self, event: Gd<InputEvent>) {
        if event.get_device() == EMULATED {
            return;
        }
        if let Ok(touch) = event.clone().try_cast::<InputEventScreenTouch>() {
            // A mouse that lies idle, or does not exist, stops painting once fingers do.
            self.all.retain(|pointer| pointer.id != MOUSE || pointer.is_down());
            self.update(touch.get_index().unsigned_abs() + 1, touch.get_position(), Some(touch.is_pressed()));
        } else if let Ok(drag) = event.clone().try_cast::<InputEventScreenDrag>() {
            self.update(drag.get_index().unsigned_abs() + 1, drag.get_position(), None);
        } else if let Ok(mouse) = event.try_cast::<InputEventMouse>() {
            let button = mouse.clone().try_cast::<InputEventMouseButton>().ok();
            let pressed = button
                .filter(|button| button.get_button_index() == MouseButton::LEFT)
                .map(|button| button.is_pressed());
            self.update(MOUSE, mouse.get_position(), pressed);
        }
    }

    fn release_all(&mut self) {
        self.all.iter_mut().for_each(|pointer| pointer.held = false);
    }

    pub fn end_frame(&mut self) {
        self.all.retain_mut(|pointer| {
            pointer.pending = false;
            pointer.held || pointer.id == MOUSE
        });
    }
}

/// A hidden child of a brush. It hears input before Controls do, even in a pause, and whatever `_input`
/// a script on the brush defines.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
struct FluidPointerListener {
    base: Base<Node>,
}

impl FluidPointerListener {
    fn tell(&self, news: impl FnOnce(&mut Pointers)) {
        if let Some(mut brush) =
            self.base().get_parent().and_then(|parent| parent.try_cast::<FluidBrushNode>().ok())
        {
            let mut brush = brush.bind_mut();
            news(&mut brush.emission.pointers);
            brush.schedule();
        }
    }
}

#[godot_api]
impl INode for FluidPointerListener {
    fn input(&mut self, event: Gd<InputEvent>) {
        self.tell(|pointers| pointers.hear(event));
    }

    fn on_notification(&mut self, what: NodeNotification) {
        if what == NodeNotification::PARENTED {
            internal_child::discard_if_copied(&mut self.base_mut());
        }
        // In either case the release will not be heard.
        if matches!(what, NodeNotification::WM_WINDOW_FOCUS_OUT | NodeNotification::EXIT_TREE) {
            self.tell(Pointers::release_all);
        }
    }
}

impl FluidBrushNode {
    /// Whether its modes need the pointers, and it does not hear them yet.
    pub(super) fn lacks_listener(&self) -> bool {
        let needed = self.emit_mode == Self::EMIT_MODE_MOUSE || self.emit_trigger == Self::EMIT_TRIGGER_CLICK;
        needed
            && self.membership.is_some()
            && self.emission.pointers.listener.is_none()
            && !godot::classes::Engine::singleton().is_editor_hint()
    }

    /// Starts listening if it has to.
    pub(super) fn listen_to_pointers(&mut self) {
        if !self.lacks_listener() {
            return;
        }
        if let Some(viewport) = self.base().get_viewport() {
            self.emission.pointers.update(MOUSE, viewport.get_mouse_position(), None);
        }
        let mut listener = FluidPointerListener::new_alloc();
        listener.set_process_mode(ProcessMode::ALWAYS);
        self.emission.pointers.listener = Some(listener.clone());
        internal_child::add(&mut self.base_mut(), &listener);
    }
}
