//! What scripts can do with a surface.

use fluid_sim::surface::{MAX_SOURCES, Snapshot};
use glam::Vec3;
use godot::global::Error;
use godot::prelude::*;

use super::frame::Touch;
use super::{FluidSurface3D, HUGE};
use crate::base::convert::{vec3, vec4};
use crate::base::properties::{Each, FAR, MAX_COLOR, Rule};
use crate::runtime::pace::SECONDS;
use crate::runtime::state::{FluidState, Kind};

#[godot_api(secondary)]
impl FluidSurface3D {
    /// Presses a hollow of `radius` and `depth` metres into the water at a global position, whose height does not
    /// matter. A ring spreads from there. A negative depth raises the water.
    #[func]
    fn ripple(&mut self, position: Vector3, radius: f64, depth: f64) {
        let checks = [
            ("ripple()'s position", Each(-FAR..=FAR).check(&position)),
            ("ripple()'s radius", (0.0..=HUGE).check(&radius)),
            ("ripple()'s depth", (-100.0..=100.0).check(&depth)),
        ];
        if self.diagnostics.accepts(&self.base(), checks) {
            self.touch(vec3(position), radius as f32, Touch::Ripple { depth: depth as f32 });
        }
    }

    /// Pours mud, blood or foam onto it at a global position, which then drifts and swirls. The colour's alpha is how
    /// much. In fog it tints the fog, and an alpha of 0 clears that.
    #[func]
    fn add_ink(&mut self, position: Vector3, radius: f64, color: Color) {
        let checks = [
            ("add_ink()'s position", Each(-FAR..=FAR).check(&position)),
            ("add_ink()'s radius", (0.0..=HUGE).check(&radius)),
            ("add_ink()'s color", Each(0.0..=MAX_COLOR).check(&color)),
        ];
        if self.diagnostics.accepts(&self.base(), checks) {
            self.touch(vec3(position), radius as f32, Touch::Ink { color: vec4(color) });
        }
    }

    /// The global Y of the water above or below a global position. Beside the plane it is that of still water. It
    /// answers at once, from waves that are at most three frames old.
    #[func]
    fn get_height_at(&self, position: Vector3) -> f64 {
        let checks = [("get_height_at()'s position", Each(-FAR..=FAR).check(&position))];
        let Some(plane) = self.diagnostics.accepts(&self.base(), checks).then(|| self.plane()).flatten()
        else {
            return if self.base().is_inside_tree() {
                self.base().get_global_position().y
            } else {
                self.base().get_position().y
            }
            .into();
        };
        let slant = Some(plane.up().y).filter(|it| it.abs() > 1e-3).unwrap_or(1.0);
        let still = vec3(position).with_y(plane.placed.w_axis.y);
        let still = still - Vec3::Y * plane.own(still).y / slant;
        (still.y + self.depth_at(&plane, still).unwrap_or(0.0) * slant).into()
    }

    /// Whether it is flat and clean, and so costs the GPU nothing but its drawing.
    #[func]
    fn is_sleeping(&self) -> bool {
        self.running.is_sleeping() && self.running.touches.is_empty()
    }

    /// Removes all waves, foam and ink, and gives its video memory back. Fog starts afresh.
    #[func]
    fn clear(&mut self) {
        self.running.replace(None);
    }

    /// Runs it ahead by up to 30 `seconds` now, while obstacles stand still. Outside the tree it waits until this node
    /// enters.
    #[func]
    fn advance(&mut self, seconds: f64) {
        if self.diagnostics.accepts(&self.base(), [("advance()'s seconds", SECONDS.check(&seconds))]) {
            self.follow_kind();
            self.running.behind = (self.running.behind + seconds).min(*SECONDS.end());
            self.run_now();
        }
    }

    /// All that it holds, for [method set_state]. It waits for the GPU, so call it when the game saves.
    #[func]
    fn get_state(&mut self) -> Gd<FluidState> {
        FluidState::pack(self.state_kind(), &self.snapshot())
    }

    /// Goes on from a [FluidState] of a surface of this [member kind], whatever its [member resolution]. Any other,
    /// or one that is damaged, gives an [code]Error[/code], and changes nothing.
    #[func]
    fn set_state(&mut self, state: Option<Gd<Resource>>) -> Error {
        self.follow_kind();
        let unpacked = FluidState::unpack(
            (&self.base(), &self.diagnostics),
            (state, self.state_kind()),
            Snapshot::from_bytes,
        );
        unpacked.map(|snapshot| self.running.replace(snapshot)).err().unwrap_or(Error::OK)
    }

    /// Call it after moving the whole world by `offset` global metres, as large games do. The waves move along, and the
    /// move makes none.
    #[func]
    fn shift_origin(&mut self, offset: Vector3) {
        if self
            .diagnostics
            .accepts(&self.base(), [("shift_origin()'s offset", Each(-FAR..=FAR).check(&offset))])
        {
            let (running, offset) = (&mut self.running, vec3(offset));
            running.window.iter_mut().for_each(|it| it.anchor += offset);
            running.touches.iter_mut().for_each(|it| it.0 += offset);
            running.simulation().inspect(|it| it.heights().shift(offset));
            running.plane = None;
            crate::systems::world_3d::forget_motion();
        }
    }
}

impl FluidSurface3D {
    fn state_kind(&self) -> Kind {
        if self.kind == Self::KIND_FOG { Kind::GroundFog } else { Kind::Surface }
    }

    pub(super) fn touch(&mut self, position: Vec3, radius: f32, touch: Touch) {
        self.follow_kind();
        // One more than a step takes has that reported. While it is frozen they do not pile up.
        if self.running.touches.len() <= 2 * MAX_SOURCES && super::system::KERNELS[0].are_supported() {
            self.running.touches.push((position, radius, touch));
            super::system::system().is_busy.set(true);
        }
    }
}
