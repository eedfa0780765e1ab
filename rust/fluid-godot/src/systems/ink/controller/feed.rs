//! Keeps the uniforms of `fluid_fields.gdshaderinc` current in the controller's `field_materials`.
//!
//! They go to the RenderingServer, past the materials' resources, so that nothing is saved with a scene.

use fluid_sim::ink::{Area, Texture};
use glam::{Affine2, Vec2};
use godot::classes::{RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::{Domain, FluidSimulationController};
use crate::systems::ink::ink;
use crate::systems::ink::material::{Blending, UNIFORMS, ramps};

const FIELDS: [(&str, Texture); 2] =
    [("fluid_ink_field", Texture::Ink), ("fluid_flow_field", Texture::Velocity)];

/// A material that a controller feeds. Dropping it leaves the material without fluid.
pub(super) struct Fed {
    material: Gd<ShaderMaterial>,
    controller: InstanceId,
}

impl Drop for Fed {
    fn drop(&mut self) {
        let material = self.material.get_rid();
        if ink().feeders.borrow().get(&material) == Some(&self.controller) {
            ink().feeders.borrow_mut().remove(&material);
            // A texture that has been freed would read as white.
            for (name, _) in FIELDS {
                RenderingServer::singleton().material_set_param(material, name, &Variant::nil());
            }
        }
    }
}

impl FluidSimulationController {
    /// The velocity texture, the area's size in its pixels, and the most pixels per second that it can hold.
    /// `None` while nothing flows.
    pub fn lend_flow(&mut self) -> Option<(Rid, Vec2, f32)> {
        self.state.filled_memory().filter(|_| self.state.awake && self.base().is_inside_tree())?;
        let (area, _) = self.global_area();
        Some((self.texture(Texture::Velocity).get_rid(), area.size, self.max_velocity as f32 * area.unit()))
    }

    /// `area` is where the fields lie in the domain.
    pub(super) fn feed_materials(&mut self, domain: &Domain, area: Area) {
        if self.field_materials.is_empty() && self.display.fed.is_empty() {
            return;
        }
        let has_fields = self.state.awake
            && self.state.filled_memory().is_some_and(|memory| !memory.is_shared())
            && domain.from_global.is_finite();
        let wanted: Vec<_> = self.field_materials.iter_shared().flatten().filter(|_| has_fields).collect();
        self.display.fed.retain(|fed| wanted.contains(&fed.material));
        if wanted.is_empty() {
            return;
        }
        let to_uv = Affine2::from_scale(area.size.recip())
            * Affine2::from_translation(-area.origin)
            * domain.from_global;
        let [x, y, origin] = to_uv.to_cols_array_2d();
        let to_global = crate::scene::drawn::inverse(domain.from_global).matrix2;
        let places = [
            ("fluid_uv_basis", Vector4::new(x[0], x[1], y[0], y[1]).to_variant()),
            ("fluid_uv_origin", Vector2::from_array(origin).to_variant()),
            ("fluid_flow_basis", Vector4::from_array(to_global.to_cols_array()).to_variant()),
        ];
        // Whether the colours end up in linear light is for the material's shader to say.
        let looks = self.uniforms(area, Blending::Srgb).map(|value| value.to_variant());
        let (mut server, controller) = (RenderingServer::singleton(), self.base().instance_id());
        for material in wanted {
            let rid = material.get_rid();
            if !self.display.fed.iter().any(|fed| fed.material == material) {
                self.display.fed.push(Fed { material, controller });
            }
            if ink().feeders.borrow_mut().insert(rid, controller) != Some(controller) {
                for (name, field) in FIELDS {
                    server.material_set_param(rid, name, &self.texture(field).get_rid().to_variant());
                }
                ramps::give_to(rid);
            }
            let places = places.iter().map(|(name, value)| (*name, value));
            for (name, value) in places.chain(UNIFORMS.into_iter().zip(&looks)) {
                server.material_set_param(rid, name, value);
            }
        }
    }
}
