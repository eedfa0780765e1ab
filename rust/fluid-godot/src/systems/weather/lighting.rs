//! The light on the drops. Their shader works it out for each corner, as Godot's lighting of every pixel would cost
//! many times as much as all the rest.

use std::rc::Rc;
use std::sync::atomic::Ordering;

use fluid_sim::volume::Lamp;
use glam::{Vec3, Vec4};
use godot::classes::{Camera3D, RenderingServer, Viewport, World3D};
use godot::prelude::*;

use crate::base::convert::{vec3, vector3};
use crate::scene::environment::environment_of;
use crate::scene::fed::Uniform;
use crate::scene::lights::Lights;
use crate::scene::mirror::Mirror;
use crate::scene::surroundings::Surroundings;

/// As in the shader.
const MAX_LAMPS: usize = 8;
/// The metres around the camera within which a lamp shows in the rain.
const NEAR: f32 = 20.0;

#[derive(Default)]
pub struct Lighting {
    lights: Option<Rc<Lights>>,
    /// With the viewport that it is drawn before.
    mirror: Option<(Rid, Mirror)>,
}

impl Lighting {
    /// For drops on the render `layers`.
    pub fn uniforms(
        &mut self,
        (viewport, camera): (&Gd<Viewport>, &Gd<Camera3D>),
        world: &Gd<World3D>,
        layers: u32,
    ) -> [Uniform; 7] {
        let (lights, environment) =
            (self.lights.get_or_insert_with(|| Lights::of(&viewport.get_tree())), environment_of(viewport));
        let around = Surroundings::of(lights, world, environment.as_ref());
        let (mut light, parent) = (around.lighting(layers), viewport.get_viewport_rid());
        self.mirror.take_if(|it| around.sky.is_none() || it.0 != parent);
        let panorama = around.sky.zip(environment).map(|((sky, _), environment)| {
            let mirror = &mut self.mirror.get_or_insert_with(|| (parent, Mirror::new(parent))).1;
            mirror.used.store(true, Ordering::Relaxed);
            mirror.follow(camera, world.get_scenario(), &environment, sky);
            RenderingServer::singleton().viewport_get_texture(mirror.viewport()).to_variant()
        });

        let eye = vec3(camera.get_camera_transform().origin);
        light.lamps.retain(|it| it.position.distance(eye) < it.range + NEAR);
        let merit = |it: &Lamp| it.color.abs().max_element() * it.range / (1.0 + it.position.distance(eye));
        light.lamps.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        light.lamps.truncate(MAX_LAMPS);
        let rows = |it: &Lamp| {
            [
                it.position.extend(it.range),
                it.color.extend(it.decay),
                it.direction.normalize_or(Vec3::Y).extend(it.cosine),
                Vec4::splat(it.rim),
            ]
        };
        let lamps = light.lamps.iter().flat_map(rows).map(|it| Vector4::from_array(it.to_array()));
        [
            ("ambient", vector3(light.ambient).to_variant()),
            ("sky", vector3(light.sky).to_variant()),
            ("panorama", panorama.unwrap_or_default()),
            ("sun", vector3(light.sun).to_variant()),
            ("to_sun", vector3(light.to_sun.normalize_or(Vec3::Y)).to_variant()),
            ("lamp_count", (light.lamps.len() as i32).to_variant()),
            ("lamps", PackedVector4Array::from_iter(lamps).to_variant()),
        ]
    }
}
