//! The emitter's settings as the simulation takes them.

use fluid_sim::particles::{Air, Blend, Bounds, Curves, Flow, Pose, Settings, Shape};
use glam::{Mat3, Vec3};
use godot::prelude::*;

use super::{LARGE, VfxParticleEmitter3D};
use crate::base::convert::{vec2, vec3, vec4};
use crate::base::properties::MAX_COLOR;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::volume::FluidVolume3D;

/// The share of its size by which a billboard stays clear of an obstacle.
const BILLBOARD_CORE: f32 = 0.25;

pub fn pose_of(transform: Transform3D) -> Pose {
    let [x, y, z] = transform.basis.to_cols().map(vec3);
    Pose::new(vec3(transform.origin), Mat3::from_cols(x, y, z))
}

impl VfxParticleEmitter3D {
    pub fn capacity(&self) -> i64 {
        self.max_particles
    }

    /// For how long it emits; `None` without end.
    pub(super) fn emission_time(&self) -> Option<f64> {
        if self.state.is_fed { Some(0.0) } else { (!self.looping).then_some(self.duration) }
    }

    pub(super) fn settings(&self, flow: Option<Flow>, air: Option<Air>) -> Settings {
        // A user's material may blend in any way.
        let only_adds = self.additive >= 1.0 && self.mesh.is_none();
        let is_sorted = self.blend_mode == Self::BLEND_MODE_TRANSLUCENT && !only_adds;
        let mesh_radius = |bounds: Aabb| vec3(bounds.position).abs().max(vec3(bounds.end()).abs()).length();
        let (mesh, scale) = (self.mesh.as_ref().map(|mesh| mesh.get_aabb()), self.mesh_scale as f32);
        let radius = mesh.map_or(std::f32::consts::FRAC_1_SQRT_2, |it| mesh_radius(it) * scale);
        // A mesh whose middle is not its origin is stretched further to one side.
        let height = mesh.map_or(1.0, |it| it.size.y.max(mesh_radius(it)));
        Settings {
            capacity: self.max_particles as u32,
            rate: self.emission_rate,
            duration: self.emission_time(),
            shape: Shape::ALL[self.shape as usize],
            shape_size: vec3(self.shape_size),
            cone_angle: self.cone_angle.to_radians() as f32,
            lifetime: vec2(self.lifetime),
            velocity: Bounds { min: vec3(self.velocity_min), max: vec3(self.velocity_max) },
            start_size: vec2(self.start_size),
            end_size: vec2(self.end_size),
            angle: vec2(self.start_rotation),
            spin: vec2(self.angular_velocity),
            start_color: vec4(self.start_color),
            end_color: vec4(self.end_color),
            fade_in: self.fade_in as f32,
            gravity: vec3(self.gravity),
            damping: self.damping as f32,
            grip: if self.rides_a_flow() { self.flow_grip as f32 } else { 0.0 },
            air,
            flow,
            mesh_scale: self.mesh.is_some().then_some(self.mesh_scale as f32),
            radius: radius * self.state.curves.most_size(),
            inner_radius: mesh.map_or(BILLBOARD_CORE, |it| 0.5 * vec3(it.size).min_element() * scale),
            stretch: (self.velocity_stretch as f32, height),
            collision: self.collision(),
            turbulence: (self.turbulence as f32, self.turbulence_size as f32),
            push: 0.0,
            reports: self.reports(),
            blend: if is_sorted { Blend::Sorted } else { Blend::AnyOrder },
        }
    }

    /// Samples those that have changed.
    pub(super) fn curves(&mut self) -> Curves {
        let within = |value: f32, most: f64| if value > 0.0 { value.min(most as f32) } else { 0.0 };
        let sizes = self.size_curve.as_ref().map(|curve| {
            let at = |share: f32| curve.sample(curve.get_min_domain().lerp(curve.get_max_domain(), share));
            self.state.size_samples.get(curve, (), || Curves::sample(|share| within(at(share), LARGE)))
        });
        let colors = self.color_ramp.as_ref().map(|ramp| {
            let at = |share| vec4(ramp.clone().sample(share)).map(|it| within(it, MAX_COLOR));
            self.state.color_samples.get(ramp, (), || Curves::sample(at))
        });
        Curves { sizes, colors }
    }

    pub(super) fn rides_a_flow(&self) -> bool {
        !(self.flow_controller_path.is_empty() && self.flow_volume_path.is_empty())
    }

    /// The air of the volume that carries the particles, and its texture while it is stirred.
    pub(super) fn air(&self) -> Option<(Air, Option<fluid_gpu::Id>)> {
        let path = Some(&self.flow_volume_path).filter(|it| !it.is_empty())?;
        Some(
            self.diagnostics.find::<FluidVolume3D>(&self.base(), "flow_volume_path", path)?.bind().lend_air(),
        )
    }

    /// The top left corner of the flow's rectangle on a plane at `placed`, and its sides across and down.
    pub(super) fn flow_rectangle(&self, placed: Transform3D) -> [Vec3; 3] {
        let [x, y, z] = placed.basis.to_cols().map(vec3);
        let down = if self.flow_plane_orientation == Self::FLOW_PLANE_FLAT { z } else { -y };
        let (across, down) = (x * self.flow_plane_size.x, down * self.flow_plane_size.y);
        [vec3(placed.origin) - 0.5 * (across + down), across, down]
    }

    /// The flow that carries the particles and its texture, unless the air is still. `own` is the emitter's transform.
    pub(super) fn flow(&self, own: Transform3D) -> Option<(Flow, Rid)> {
        if self.flow_controller_path.is_empty() {
            return None;
        }
        let node = self.to_gd().upcast::<Node>();
        let mut controller: Gd<FluidSimulationController> =
            self.diagnostics.find(&node, "flow_controller_path", &self.flow_controller_path)?;
        let placed = if self.flow_plane_path.is_empty() {
            own
        } else {
            let plane = self.diagnostics.find::<Node3D>(&node, "flow_plane_path", &self.flow_plane_path);
            plane?.get_global_transform_interpolated()
        };
        let [corner, across, down] = self.flow_rectangle(placed);
        let (texture, pixels, max_speed) = controller.bind_mut().lend_flow()?;
        let flow = Flow { corner, across, down, pixels, max_speed };
        flow.to_uv().iter().all(|row| row.is_finite()).then_some((flow, texture))
    }
}
