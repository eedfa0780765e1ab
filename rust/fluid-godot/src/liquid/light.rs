//! Finds the sun, the sky and the fog that a camera sees.

use fluid_core::liquid::Lighting;
use glam::{Mat3, Vec3};
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::environment::BgMode;
use godot::classes::light_3d::Param;
use godot::classes::{Camera3D, DirectionalLight3D, Environment, RenderingServer, Window, World3D};
use godot::prelude::*;

use super::mirror::Mirror;
use crate::backdrop::Backdrop;
use crate::convert::{mat4, vec3, vec4};

/// Every directional light that has been in the tree and is not freed.
pub struct Suns(Vec<Gd<DirectionalLight3D>>);

impl Suns {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let find =
            |root: Gd<Window>| root.find_children_ex("*").type_("DirectionalLight3D").owned(false).done();
        Self(tree.get_root().map(find).unwrap_or_default().iter_shared().map(Gd::cast).collect())
    }

    /// Keeps a node that has entered the tree, if it is a directional light.
    pub fn notice(&mut self, node: Gd<Node>) {
        if let Ok(sun) = node.try_cast() {
            self.0.retain(|known| known.is_instance_valid() && *known != sun);
            self.0.push(sun);
        }
    }

    /// The first in the tree that lights this world for this camera.
    pub fn first(&self, camera: &Gd<Camera3D>, world: &Gd<World3D>) -> Option<&Gd<DirectionalLight3D>> {
        let shines = |sun: &&Gd<DirectionalLight3D>| {
            sun.is_instance_valid()
                && sun.is_inside_tree()
                && sun.is_visible_in_tree()
                && sun.get_sky_mode() != SkyMode::SKY_ONLY
                && sun.get_layer_mask() & camera.get_cull_mask() != 0
                && sun.get_world_3d().as_ref() == Some(world)
        };
        self.0.iter().filter(shines).reduce(|a, b| if a.is_greater_than(b) { b } else { a })
    }
}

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
    (light, sky)
}

fn linear(color: Color) -> Vec3 {
    vec4(color.srgb_to_linear()).truncate()
}
