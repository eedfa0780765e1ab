//! When and where a brush emits, and its methods for scripts.

use fluid_sim::ink::{BrushInput, Contact};
use glam::{Affine2, Vec2};
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::FluidBrushNode;
use super::pointer::{MOUSE, Pointer, Pointers};
use super::snapshot::Spot;
use crate::base::convert::{affine, vec2};
use crate::base::diagnostics::find_node;
use crate::base::properties::FAR;
use crate::runtime::preview::{self, PreviewState};
use crate::scene::drawn::{self, Arrival, Placement};
use crate::systems::ink::controller::{Domain, MAX_WAITING, Space};

/// Frame lengths are rounded, and must not add a frame to a duration that they divide.
const ROUNDING: f64 = 1e-5;

/// A brush's running state.
#[derive(Default)]
pub(super) struct Emission {
    pub pointers: Pointers,
    /// Counts the breaks between strokes.
    pub stroke: u32,
    /// What it followed in the last frame. Following something else is a new stroke.
    followed: Option<(Option<InstanceId>, i64)>,
    arrival: Arrival,
    stopped: bool,
    elapsed: f64,
    /// Whether no frame has run since it entered the tree.
    spawned: bool,
    /// Where each waiting `emit_once()` was called, in the stamps' space, if that was known.
    pub stamps: Vec<Option<Vec2>>,
    /// The last round of the preview in which a Signal brush has stamped.
    pub stamped_round: Option<u32>,
}

#[godot_api(secondary)]
impl FluidBrushNode {
    /// Lays one stamp where the brush is now, whatever [member emit_trigger] is. It does nothing while
    /// [member emitting] is off.
    #[func]
    pub(super) fn emit_once(&mut self) {
        if self.emission.stamps.len() >= MAX_WAITING {
            let message = format!(
                "was called over {MAX_WAITING} times before a frame ran. Spread the calls over frames."
            );
            return self.diagnostics.report(&self.base(), "emit_once()", "too many", message);
        }
        if self.emitting {
            let place = self.position_now();
            self.emission.stamps.push(place);
            self.schedule();
        }
    }

    /// Starts a new stroke in the next frame, so that a jump leaves no streak and no push.
    #[func]
    pub(super) fn break_stroke(&mut self) {
        self.emission.stroke = self.emission.stroke.wrapping_add(1);
        self.emission.arrival = Arrival::default();
        self.schedule();
    }
}

impl FluidBrushNode {
    /// Starts a new stroke and `duration` if `emitting` has just been turned on.
    pub(super) fn note_emitting(&mut self) {
        if std::mem::replace(&mut self.emission.stopped, !self.emitting) && self.emitting {
            self.emission.elapsed = 0.0;
            self.break_stroke();
        }
    }

    /// Whether it was `duration` that turned `emitting` off.
    pub(super) fn has_run_out(&self) -> bool {
        self.duration > 0.0 && self.emission.elapsed >= self.duration - ROUNDING
    }

    /// Starts anew in the tree. Where waiting stamps were called means nothing there.
    pub(super) fn note_spawning(&mut self) {
        self.emission.spawned = true;
        self.emission.stamped_round = None;
        self.emission.stamps.fill(None);
        self.break_stroke();
    }

    /// Where the node that it follows stands at this moment, unless only the frame can tell.
    fn position_now(&self) -> Option<Vec2> {
        let this = self.base();
        let settled = this.is_node_ready()
            && this.is_inside_tree()
            && !this.get_tree().is_physics_interpolation_enabled();
        let item = match self.emit_mode {
            Self::EMIT_MODE_NODE_CENTER if settled => self.to_gd().upcast(),
            Self::EMIT_MODE_TARGET_NODE if settled => find_node::<CanvasItem>(&this, &self.emit_target_path)?,
            _ => return None,
        };
        // While their parent moves, one of them is in the tree before the other.
        item.is_inside_tree().then_some(())?;
        let place =
            drawn::inverse(self.stamp_space()).transform_point2(vec2(item.get_global_transform().origin));
        (item.get_canvas() == this.get_canvas() && place.is_finite()).then_some(place)
    }

    /// From the space of waiting stamps to global pixels. An effect is often put in place after its `_ready`
    /// has called `emit_once()`, so the stamps of its first frame go with the brush's parent. Later ones go with its
    /// parallax node, which the camera may yet move.
    fn stamp_space(&self) -> Affine2 {
        let parent = self.base().get_parent().filter(|_| self.emission.spawned);
        let parent = parent.and_then(|parent| parent.try_cast::<CanvasItem>().ok());
        let space = parent.or_else(|| Some(drawn::parallax_placement(&self.to_gd().upcast())?.0));
        space.map_or(Affine2::IDENTITY, |space| affine(space.get_global_transform()))
    }

    /// Outside the editor this asks nothing of the engine.
    pub(super) fn preview(&self) -> Option<PreviewState> {
        preview::current().and_then(|_| preview::state_for(&self.base()))
    }

    fn is_pressed(&self) -> bool {
        self.emission.pointers.all.iter().any(Pointer::is_down)
    }

    /// Whether it paints in this frame, stamps aside.
    pub(super) fn is_triggered(&self) -> bool {
        match self.emit_trigger {
            Self::EMIT_TRIGGER_CLICK => self.is_pressed(),
            trigger => trigger == Self::EMIT_TRIGGER_ALWAYS,
        }
    }

    /// Whether its movement between strokes matters, as the aim of its next spray.
    pub(super) fn aims_by_motion(&self) -> bool {
        self.spray_force > 0.0
            && matches!(self.spray_direction_mode, Self::SPRAY_MOTION | Self::SPRAY_VELOCITY)
    }

    /// Where the item at `path`, the property `subject`, is drawn in the domain.
    pub(super) fn locate(
        &self,
        domain: &Domain,
        subject: &'static str,
        path: &NodePath,
    ) -> Option<(Gd<CanvasItem>, Placement)> {
        let item = self.diagnostics.find::<CanvasItem>(&self.base(), subject, path)?;
        let placed = domain.place(&item, &self.base());
        Some((item, placed))
    }

    /// Whether it gives ink or fuel, which wakes the areas of other scenes.
    pub fn lays_something(&self) -> bool {
        self.fuel > 0.0 || (self.emit_dye && self.inject_strength > 0.0)
    }

    /// Whether it has anything to tell a controller in this frame.
    pub(super) fn has_input(&self, is_previewed: bool) -> bool {
        self.emitting
            && (is_previewed
                || self.is_triggered()
                || !self.emission.stamps.is_empty()
                || self.aims_by_motion())
    }

    /// Adds what it gives the controller of `domain` in this frame.
    pub fn emit(&mut self, domain: &Domain, inputs: &mut Vec<BrushInput>) -> Option<()> {
        let preview = self.preview();
        (self.has_input(preview.is_some()) && domain.from_global.is_finite()).then_some(())?;
        let own = domain.place_member(self.tie(), &self.base(), || self.to_gd().upcast())?;
        let (target, placed) = match self.emit_mode {
            Self::EMIT_MODE_TARGET_NODE => self
                .locate(domain, "emit_target_path", &self.emit_target_path)
                .map(|(item, placed)| (Some(item), placed))?,
            _ => (None, own),
        };
        if !(own.transform.is_finite() && placed.transform.is_finite()) {
            let message = "is not finite, or its target's is not. Check what sets the position and scale.";
            self.diagnostics.report(&self.base(), "transform", "not finite", message);
            return None;
        }
        let followed = (target.as_ref().map(Gd::instance_id), self.emit_mode);
        if self.emission.followed.replace(followed).is_some_and(|known| known != followed) {
            self.break_stroke();
        }
        let template = self.template_for(domain, own.transform)?;
        let followed = self.spot_of(domain, target.as_ref(), placed.transform, template.radius());
        let stroke = self.emission.stroke.wrapping_add(placed.resets);
        let mut add = |finger: u32, contact: Contact, spot: Spot| {
            let position = spot.position.clamp(Vec2::splat(-FAR as f32), Vec2::splat(FAR as f32));
            inputs.extend(
                position.is_finite().then(|| template.at(finger, contact, Spot { position, ..spot })),
            );
        };
        let here = match preview {
            Some(preview) => {
                let (contact, position) = self.rehearse(&preview, domain, followed.position, stroke);
                add(MOUSE, contact, Spot::at(position));
                position
            }
            None => self.add_strokes(domain, stroke, followed, &mut add),
        };
        if !self.emission.stamps.is_empty() {
            let to_domain = domain.from_global * self.stamp_space();
            for place in &self.emission.stamps {
                add(
                    MOUSE,
                    Contact::Stamp,
                    Spot::at(place.map_or(here, |place| to_domain.transform_point2(place))),
                );
            }
        }
        Some(())
    }

    /// Where a stamp of `radius` emits for `target`, or else for the brush, which is drawn at `placed` in the domain.
    fn spot_of(
        &mut self,
        domain: &Domain,
        target: Option<&Gd<CanvasItem>>,
        placed: Affine2,
        radius: f32,
    ) -> Spot {
        let mut arrival = self.emission.arrival;
        let item = || target.cloned().unwrap_or_else(|| self.to_gd().upcast());
        let arrived = || domain.place_undrawn(&item(), &self.base()).translation;
        // A shorter way is no streak, and there the stamp stays on the drawn sprite.
        let jumped = arrival.has_jumped(|| arrived().distance(placed.translation) > 2.0 * radius);
        let position = if jumped { arrived() } else { placed.translation };
        // The brush itself is in its controller's layer.
        let may_be_apart = domain.space == Space::Screen || target.is_some();
        let bearing = may_be_apart.then(|| domain.item_bearing(&item(), &self.base())).flatten();
        let came_from =
            self.way.came_from.filter(|_| !jumped).map(|place| domain.from_global.transform_point2(place));
        self.emission.arrival = arrival;
        Spot { position, bearing, mirrored: placed.matrix2.determinant() < 0.0, came_from }
    }

    /// Adds a stroke for the followed node, or for each pointer, and returns the last one's position.
    fn add_strokes(
        &self,
        domain: &Domain,
        stroke: u32,
        followed: Spot,
        add: &mut impl FnMut(u32, Contact, Spot),
    ) -> Vec2 {
        let clicks = self.emit_trigger == Self::EMIT_TRIGGER_CLICK;
        let contact = |paints: bool, presses: u32| {
            if paints { Contact::Stroke(stroke.wrapping_add(presses)) } else { Contact::Lifted }
        };
        let mut position = followed.position;
        if self.emit_mode != Self::EMIT_MODE_MOUSE {
            let presses = self.emission.pointers.all.iter().map(|pointer| pointer.presses).max().unwrap_or(0);
            add(MOUSE, contact(self.is_triggered(), if clicks { presses } else { 0 }), followed);
            return position;
        }
        let to_domain = match domain.space {
            Space::Screen => Affine2::IDENTITY,
            _ => domain.from_global * drawn::inverse(drawn::canvas_transform(&self.base())),
        };
        for pointer in &self.emission.pointers.all {
            position = to_domain.transform_point2(pointer.position);
            let bearing = domain.screen_bearing(pointer.position, &self.base());
            let spot =
                Spot { position, bearing, mirrored: to_domain.matrix2.determinant() < 0.0, came_from: None };
            let paints = if clicks { pointer.is_down() } else { self.is_triggered() };
            // A finger that lands again is a new stroke under any trigger.
            let presses = if clicks || pointer.id != MOUSE { pointer.presses } else { 0 };
            add(pointer.id, contact(paints, presses), spot);
        }
        position
    }

    /// Ends a frame in which its controllers, if it has any, simulated `elapsed` seconds.
    /// Returns whether it needs the next frame.
    pub fn end_frame(&mut self, elapsed: Option<f32>) -> bool {
        let runs = self.emitting && (self.duration == 0.0 || self.base().can_process());
        if self.emission.stamps.is_empty() || !self.emitting || self.base().can_process() {
            self.emission.stamps.clear();
            self.emission.spawned = false;
        }
        let triggered = self.is_triggered();
        self.emission.pointers.end_frame();
        self.way.came_from = None;
        let Some(elapsed) = elapsed else { return false };
        if let Some(preview) = self.preview() {
            // The preview times the brush itself, so that `emitting` stays as it is to be saved.
            if preview.delta > 0.0 {
                self.emission.stamped_round = Some(preview.round);
            }
            return self.emitting;
        }
        if runs && self.duration > 0.0 {
            self.emission.elapsed += f64::from(elapsed);
            self.emitting = !self.has_run_out();
            self.note_emitting();
        }
        self.emitting
            && (triggered || self.duration > 0.0 || !self.emission.stamps.is_empty() || self.aims_by_motion())
    }
}
