//! The rain or snow in the world: one batch of small quads, and what the ground and the surfaces learn of it.

use glam::{DVec3, Mat4, Quat, Vec3};
use godot::classes::{RenderingServer, Viewport};
use godot::prelude::*;

use super::VfxWeather;
use super::lighting::Lighting;
use super::quads::Quads;
use super::roofs::{Roofs, Survey};
use super::system::weather;
use crate::base::convert::{transform3d, vec3, vector3};
use crate::base::instance::{Instance, Placement};
use crate::base::owned::{Code, Owned};
use crate::scene::cameras::camera_of;
use crate::scene::fed::{Fed, Uniform, set_uniforms};

const SHADER: Code = concat!(
    "shader_type spatial;\n",
    include_str!("../../../../../addons/fluid_fx/shaders/fluid_weather.gdshaderinc"),
    include_str!("downpour.gdshaderinc"),
);
/// By kind: the quads at full intensity, and the metres that the fastest fall in a second.
const COUNT: [f64; 2] = [24000.0, 32000.0];
const SPEED: [f64; 2] = [9.0, 1.3];
/// In metres: a multiple of sixteen times each of the shader's boxes.
const WRAP: f64 = 16.0 * 36.0;
/// No drop is further from the camera, in metres.
const REACH: f32 = 32.0;
/// In seconds: a multiple of every period in the shaders.
const PERIOD: f64 = 1024.0;

/// How far it has fallen, the clock of the flakes' sway, and that of splashes and rings.
#[derive(Default)]
pub struct Fallen {
    way: DVec3,
    sway: f64,
    time: f64,
}

/// The RenderingServer's objects. Each is dropped before what it refers to.
pub struct Downpour {
    instance: Instance,
    material: Owned,
    ground: Fed,
    quads: Quads,
    roofs: Roofs,
    lighting: Lighting,
}

/// The rain that falls in a world.
#[derive(Clone, Copy)]
pub struct Rainfall {
    pub intensity: f32,
    /// The map of roofs.
    pub roofs: Rid,
    to_map: Mat4,
    time: f64,
}

impl Rainfall {
    /// Where a global point on water lies in the map of roofs, unless it is beyond that.
    pub fn place_of(&self, point: Vec3) -> Option<Vec3> {
        // A little above, as a user's water may be in the map itself.
        let place = self.to_map.transform_point3(point + 0.3 * Vec3::Y);
        (place.cmpgt(Vec3::ZERO).all() && place.cmplt(Vec3::ONE).all()).then_some(place)
    }

    /// Those of `fluid_weather.gdshaderinc` that it decides.
    pub fn uniforms(&self) -> [Uniform; 4] {
        [
            ("fluid_roof_map", self.roofs.to_variant()),
            ("fluid_roof_to_map", transform3d(self.to_map).to_variant()),
            ("fluid_rain_time", self.time.to_variant()),
            ("fluid_rain", self.intensity.to_variant()),
        ]
    }
}

/// The heaviest, as of the last frame that was drawn.
pub fn rain_in(scenario: Rid) -> Option<Rainfall> {
    let weather = weather();
    let rains = weather.rains.borrow();
    rains
        .iter()
        .filter(|it| it.1 == scenario)
        .map(|it| it.2)
        .max_by(|a, b| a.intensity.total_cmp(&b.intensity))
}

impl Downpour {
    fn new() -> Self {
        let quads = Quads::new(COUNT[0].max(COUNT[1]), |number| Vector3::RIGHT * number);
        let (instance, material) = (Instance::new(quads.multimesh()), Owned::material(SHADER));
        // Among other transparent things it is drawn last, as most of it is nearer than they are.
        RenderingServer::singleton().material_set_render_priority(material.0, 1);
        Self {
            instance,
            material,
            ground: Fed::default(),
            quads,
            roofs: Roofs::new(),
            lighting: Lighting::default(),
        }
    }
}

impl VfxWeather {
    /// Its direction, and its speed in metres per second.
    fn fall_velocity(&self) -> (Vec3, f64) {
        let lean = Quat::from_rotation_y(self.wind_heading.to_radians() as f32)
            * Quat::from_rotation_z(self.wind_angle.to_radians() as f32);
        (lean * Vec3::NEG_Y, self.speed * SPEED[self.kind as usize])
    }

    /// Speeds are summed here and never multiplied by the time, so changing one moves nothing at once.
    pub(super) fn let_fall(&mut self, delta: f64) {
        let ((way, speed), fallen) = (self.fall_velocity(), &mut self.fallen);
        fallen.way = (fallen.way + way.as_dvec3() * speed * delta) % WRAP;
        fallen.sway = (fallen.sway + self.speed.sqrt() * delta) % PERIOD;
        fallen.time = (fallen.time + self.speed.min(1.0) * delta) % PERIOD;
        self.downpour.iter_mut().for_each(|it| it.roofs.age += delta);
    }

    /// `viewport` is the one that it falls in, while it is on and in the world.
    pub(super) fn update_downpour(&mut self, viewport: Option<&Gd<Viewport>>) {
        let (id, weather) = (self.base().instance_id(), weather());
        weather.rains.borrow_mut().retain(|it| it.0 != id);
        let is_wanted =
            self.intensity > 0.0 || (self.ground_cover > 0.0 && !self.ground_materials.is_empty());
        let camera = viewport.filter(|_| is_wanted).and_then(camera_of).filter(|it| it.is_inside_tree());
        let eye =
            camera.as_ref().map(|it| vec3(it.get_camera_transform().origin)).filter(|it| it.is_finite());
        let world = viewport.and_then(|it| it.find_world_3d());
        let parent = camera.as_ref().and_then(|it| it.get_viewport());
        let (Some(camera), Some(eye), Some(world), Some(parent)) = (camera, eye, world, parent) else {
            return self.downpour = None;
        };
        let ((fall, speed), scenario, layers) =
            (self.fall_velocity(), world.get_scenario(), self.layers as u32);
        let downpour = self.downpour.get_or_insert_with(Downpour::new);
        let interval = if godot::classes::Engine::singleton().is_editor_hint() {
            0.0
        } else {
            self.roof_update_interval
        };
        downpour.roofs.follow(
            Survey { scenario, layers: self.roof_layers as u32 & !layers, eye, fall },
            interval,
            parent.get_viewport_rid(),
        );

        let is_snow = self.kind == Self::KIND_SNOW;
        let Roofs { texture: roofs, to_map, .. } = downpour.roofs;
        let rain = Rainfall { intensity: self.intensity as f32, roofs, to_map, time: self.fallen.time };
        weather
            .rains
            .borrow_mut()
            .extend((!is_snow && self.intensity > 0.0 && self.speed > 0.0).then_some((id, scenario, rain)));
        // Snow leaves the uniforms of rain to another node that shares the material.
        let cover = (if is_snow { "fluid_snow" } else { "fluid_wetness" }, self.ground_cover.to_variant());
        let shared = rain.uniforms().into_iter().take(if is_snow { 2 } else { 4 }).chain([cover]);
        downpour.ground.feed(self.ground_materials.iter_shared().flatten(), &Vec::from_iter(shared));

        let count = self.intensity * COUNT[self.kind as usize] * f64::from(self.opacity > 0.0);
        downpour.quads.show(count);
        set_uniforms(downpour.material.0, &rain.uniforms());
        let looks = [
            ("is_snow", is_snow.to_variant()),
            ("seed", (3 * (self.seed % (1 << 20))).to_variant()),
            ("count", count.to_variant()),
            ("size", self.size.to_variant()),
            ("color", Color { a: self.color.a.min(1.0) * self.opacity as f32, ..self.color }.to_variant()),
            ("velocity", vector3(fall * speed as f32).to_variant()),
            ("travel", vector3(self.fallen.way.as_vec3()).to_variant()),
            ("sway", self.fallen.sway.to_variant()),
            ("from_map", transform3d(to_map.inverse()).to_variant()),
        ];
        set_uniforms(downpour.material.0, &looks);
        set_uniforms(downpour.material.0, &downpour.lighting.uniforms((&parent, &camera), &world, layers));
        downpour.instance.dress(downpour.material.0, false, layers);
        let (transform, bounds) =
            (Transform3D::IDENTITY.translated(vector3(eye)), Aabb::default().grow(REACH));
        downpour.instance.show(Placement { scenario, transform, bounds, sorting_offset: 0.0 });
    }
}
