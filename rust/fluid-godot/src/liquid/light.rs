//! Finds the sun, the sky and the fog that a camera sees.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use fluid_core::liquid::Lighting;
use glam::{Mat3, Vec3};
use godot::classes::directional_light_3d::SkyMode;
use godot::classes::environment::{BgMode, FogMode};
use godot::classes::{Camera3D, DirectionalLight3D, Environment, RenderingServer, Sky, Window, World3D};
use godot::prelude::*;

use crate::convert::{mat4, vec3, vec4};

/// A sky's material tells no one of a change, so it is looked at once in so many frames.
const SKY_FRAMES: u32 = 30;
/// The sky is read again when the sun has turned by about one part in so many, or a degree.
const SUN_STEPS: f32 = 60.0;

#[derive(Default)]
pub struct Lights {
    /// Every directional light that has been in the tree and is not freed.
    suns: Vec<Gd<DirectionalLight3D>>,
    /// Each sky's version, and whether a camera saw it since the last look.
    skies: HashMap<InstanceId, (u64, bool)>,
    frame: u32,
}

impl Lights {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        let mut lights = Self::default();
        let find =
            |root: Gd<Window>| root.find_children_ex("*").type_("DirectionalLight3D").owned(false).done();
        let found = tree.get_root().map(find).unwrap_or_default();
        found.iter_shared().for_each(|node| lights.notice(node));
        lights
    }

    /// Keeps a node that has entered the tree, if it is a directional light.
    pub fn notice(&mut self, node: Gd<Node>) {
        if let Ok(sun) = node.try_cast() {
            self.suns.retain(|known| known.is_instance_valid() && *known != sun);
            self.suns.push(sun);
        }
    }

    pub fn begin_frame(&mut self) {
        self.frame = (self.frame + 1) % SKY_FRAMES;
        if self.frame == 0 {
            self.skies.retain(|_, (_, seen)| std::mem::take(seen));
        }
    }

    /// The light around a camera's liquids, and the sky that it tints with that sky's version.
    pub fn around(&mut self, camera: &Gd<Camera3D>, world: &Gd<World3D>) -> (Lighting, Option<(Rid, u64)>) {
        let clear = linear(RenderingServer::singleton().get_default_clear_color());
        let mut light = Lighting { sky_tint: clear, ..Lighting::default() };
        if let Some(sun) = self.sun(camera, world) {
            light.sun_direction = vec3(sun.get_global_basis().col_c()).normalize_or_zero();
            light.sun_color =
                linear(sun.get_color()) * sun.get_param(godot::classes::light_3d::Param::ENERGY);
        }
        let environment =
            camera.get_environment().or(world.get_environment()).or(world.get_fallback_environment());
        let Some(environment) = environment else { return (light, None) };

        let sky = environment.get_sky().filter(|_| environment.get_background() == BgMode::SKY);
        let tint = match environment.get_background() {
            BgMode::COLOR => linear(environment.get_bg_color()),
            _ if sky.is_some() => Vec3::ONE,
            _ => clear,
        };
        light.sky_tint = tint * environment.get_bg_energy_multiplier();
        let turn = Basis::from_euler(EulerOrder::YXZ, environment.get_sky_rotation());
        light.to_sky = Mat3::from_mat4(mat4(Transform3D::new(turn, Vector3::ZERO))).transpose();
        light.fog = fog(&environment);
        (light, sky.map(|sky| (sky.get_rid(), self.version(&sky, &light))))
    }

    /// The first in the tree that lights this world for this camera.
    fn sun(&self, camera: &Gd<Camera3D>, world: &Gd<World3D>) -> Option<&Gd<DirectionalLight3D>> {
        let shines = |sun: &&Gd<DirectionalLight3D>| {
            sun.is_instance_valid()
                && sun.is_inside_tree()
                && sun.is_visible_in_tree()
                && sun.get_sky_mode() != SkyMode::SKY_ONLY
                && sun.get_layer_mask() & camera.get_cull_mask() != 0
                && sun.get_world_3d().as_ref() == Some(world)
        };
        self.suns.iter().filter(shines).reduce(|a, b| if a.is_greater_than(b) { b } else { a })
    }

    fn version(&mut self, sky: &Gd<Sky>, light: &Lighting) -> u64 {
        let look = || (fingerprint(sky, light), true);
        let entry = self.skies.entry(sky.instance_id()).or_insert_with(look);
        if !entry.1 {
            *entry = look();
        }
        entry.0
    }
}

fn linear(color: Color) -> Vec3 {
    vec4(color.srgb_to_linear()).truncate()
}

fn fog(environment: &Gd<Environment>) -> glam::Vec4 {
    if !environment.is_fog_enabled() || environment.get_fog_mode() != FogMode::EXPONENTIAL {
        return glam::Vec4::ZERO;
    }
    let color = linear(environment.get_fog_light_color()) * environment.get_fog_light_energy();
    color.extend(environment.get_fog_density())
}

/// A number that changes with the sky's material and the sun.
fn fingerprint(sky: &Gd<Sky>, light: &Lighting) -> u64 {
    let mut hasher = DefaultHasher::new();
    [light.sun_direction, light.sun_color].map(|part| (part * SUN_STEPS).as_ivec3()).hash(&mut hasher);
    if let Some(material) = sky.get_material() {
        material.instance_id().hash(&mut hasher);
        for property in material.get_property_list().iter_shared() {
            material.get(&property.at("name").to_string()).hash_u32().hash(&mut hasher);
        }
    }
    hasher.finish()
}
