//! Turns the scene's sun, sky and fog into the light around a liquid.

use fluid_sim::liquid_renderer::Lighting;
use glam::{Mat3, Vec2, Vec3, Vec4};
use godot::classes::environment::{BgMode, FogMode};
use godot::classes::light_3d::Param;
use godot::classes::{DirectionalLight3D, Environment, RenderingServer};
use godot::prelude::*;

use crate::base::convert::{linear, mat4, vec3};
use crate::scene::environment::Backdrop;
use crate::scene::mirror::Mirror;

/// The light around a liquid, and the sky that it tints.
pub fn lighting(
    sun: Option<&Gd<DirectionalLight3D>>,
    environment: Option<&Gd<Environment>>,
) -> (Lighting, Option<Rid>) {
    let clear = linear(RenderingServer::singleton().get_default_clear_color());
    let mut light = Lighting { sky_tint: clear, ..Lighting::default() };
    if let Some(sun) = sun {
        light.sun_direction = vec3(sun.get_global_basis().col_c()).normalize_or_zero();
        light.sun_color = linear(sun.get_color()) * sun.get_param(Param::ENERGY);
    }
    let Some(environment) = environment else { return (light, None) };

    let backdrop = Backdrop::of(environment);
    let sky = Some(backdrop.sky).filter(|sky| sky.is_valid() && environment.get_background() == BgMode::SKY);
    light.sky_tint = match environment.get_background() {
        _ if sky.is_some() => Vec3::splat(Mirror::white().recip()),
        BgMode::COLOR => linear(backdrop.color * environment.get_bg_energy_multiplier()),
        _ => clear,
    };
    let turn = Basis::from_euler(EulerOrder::YXZ, environment.get_sky_rotation());
    light.to_sky = Mat3::from_mat4(mat4(Transform3D::new(turn, Vector3::ZERO))).transpose();
    light.fog = (linear(backdrop.fog_color) * backdrop.fog_energy).extend(backdrop.fog_density);
    if environment.is_fog_enabled() {
        light.height_fog = Vec2::new(environment.get_fog_height(), environment.get_fog_height_density());
        if environment.get_fog_mode() == FogMode::DEPTH {
            light.depth_fog = Vec4::new(
                environment.get_fog_depth_begin(),
                environment.get_fog_depth_end(),
                environment.get_fog_depth_curve(),
                environment.get_fog_density(),
            );
        }
    }
    (light, sky)
}
