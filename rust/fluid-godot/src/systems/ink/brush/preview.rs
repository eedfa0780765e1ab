//! What stands in for the player and the game's scripts, in the editor's preview and in a bake.

use fluid_sim::ink::Contact;
use glam::Vec2;
use godot::prelude::*;

use super::FluidBrushNode;
use crate::base::convert::vec2;
use crate::runtime::preview::{Motion, PreviewState};
use crate::scene::drawn;
use crate::systems::ink::controller::Domain;

impl FluidBrushNode {
    /// How long it emits; 0 without end.
    pub fn emission_time(&self) -> f64 {
        self.duration
    }

    /// How it touches the domain in the preview, and where on it. It stands at `place`.
    pub(super) fn rehearse(
        &self,
        preview: &PreviewState,
        domain: &Domain,
        place: Vec2,
        stroke: u32,
    ) -> (Contact, Vec2) {
        let by_mouse = self.emit_mode == Self::EMIT_MODE_MOUSE;
        let sway = preview.sway(domain.area.size);
        let position = match preview.motion {
            Motion::Auto | Motion::All if by_mouse => domain.area.origin + 0.5 * domain.area.size + sway,
            Motion::All => place + sway,
            Motion::Pointer => {
                let on_screen = self.base().get_canvas_transform() * self.base().get_global_mouse_position();
                let to_global = drawn::inverse(drawn::canvas_transform(&self.base()));
                (domain.from_global * to_global).transform_point2(vec2(on_screen))
            }
            Motion::Auto | Motion::Still => place,
        };
        let contact = if self.emit_trigger == Self::EMIT_TRIGGER_SIGNAL {
            if self.emission.stamped_round == Some(preview.round) || preview.delta == 0.0 {
                Contact::Lifted
            } else {
                Contact::Stamp
            }
        } else if self.duration > 0.0 && preview.into_round >= self.duration {
            Contact::Lifted
        } else {
            // Choosing another motion is a jump.
            Contact::Stroke(stroke.wrapping_add(preview.motion as u32))
        };
        (contact, position)
    }

    /// Makes this copy of `original` emit from its node and without a player. `stamps` has a Signal brush stamp once.
    pub fn stand_in(&mut self, original: &Self, stamps: bool) {
        self.emitting |= original.has_run_out();
        self.note_emitting();
        if self.emit_mode == Self::EMIT_MODE_MOUSE {
            self.emit_mode = Self::EMIT_MODE_NODE_CENTER;
        }
        match self.emit_trigger {
            Self::EMIT_TRIGGER_CLICK => self.emit_trigger = Self::EMIT_TRIGGER_ALWAYS,
            Self::EMIT_TRIGGER_SIGNAL if stamps => self.emit_once(),
            _ => {}
        }
    }
}
