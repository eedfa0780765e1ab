//! Records the volumes of a copy, as a camera of the scene sees them in the scene's light.

use fluid_sim::liquid_renderer::Camera;
use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use godot::classes::camera_3d::{KeepAspect, ProjectionType};
use godot::classes::{Camera3D, RenderingServer};
use godot::prelude::*;

use super::viewport::{BakeViewport, Film};
use crate::base::convert::{mat4, uvec2, vec4};
use crate::scene::environment::environment_of;
use crate::scene::lights::Lights;
use crate::scene::surroundings::Surroundings;
use crate::scene::worlds::world_of;
use crate::systems::volume::{FluidVolume3D, Still};

/// What the ends of a motion vector's bytes stand for, in frames a frame.
pub(super) const MOTION_RANGE: f32 = 1.0 / 16.0;
/// What white stands for in the sheet of emission.
pub(super) const EMISSION_RANGE: f32 = 8.0;
/// Brighter light is eased towards white.
const KNEE: f32 = 0.6;

/// A sheet of a volume's flipbook.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Map {
    Color,
    Motion,
    /// Lit from the right, from above and from the front; and from the opposite sides.
    LightPositive,
    LightNegative,
    Emission,
}

impl Map {
    /// That of its file after the flipbook's, and of its uniform before `_sheet`.
    pub fn name(self) -> &'static str {
        ["color", "motion", "light_positive", "light_negative", "emission"][self as usize]
    }
}

pub(super) struct VolumeFilm {
    volumes: Vec<Gd<FluidVolume3D>>,
    maps: Vec<Map>,
    camera: Camera,
    around: Surroundings,
    sky: Vec3,
    frame_rate: f32,
}

pub(super) fn volumes_under(effect: &Node) -> Vec<Gd<FluidVolume3D>> {
    effect
        .get_children()
        .iter_shared()
        .flat_map(Gd::try_cast::<FluidVolume3D>)
        .filter(|it| it.is_visible())
        .collect()
}

fn camera_of(node: &Camera3D, frame_size: Vector2i) -> Camera {
    let (aspect, keeps_width) =
        (frame_size.to_vector2().aspect(), node.get_keep_aspect_mode() == KeepAspect::WIDTH);
    let (near, far) = (node.get_near(), node.get_far());
    let lens = if node.get_projection() == ProjectionType::ORTHOGONAL {
        Projection::create_orthogonal_aspect(node.get_size(), aspect, near, far, keeps_width)
    } else {
        Projection::create_perspective(node.get_fov(), aspect, near, far, keeps_width)
    };
    let to_vulkan = Mat4::from_translation(0.5 * Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, -1.0, -0.5));
    Camera {
        from_world: mat4(node.get_camera_transform()).inverse(),
        projection: to_vulkan * Mat4::from_cols_array_2d(&lens.cols.map(|column| column.to_array())),
        screen: uvec2(frame_size),
        samples: 1,
        white: 1.0,
    }
}

fn srgb(light: Vec3) -> Vec3 {
    vec4(Color::from_rgb(light.x, light.y, light.z).linear_to_srgb()).xyz()
}

/// A straight colour and its alpha as premultiplied bytes.
fn bytes(color: Vec3, alpha: f32) -> [u8; 4] {
    (255.0 * alpha * color.min(Vec3::ONE).extend(1.0)).round().to_array().map(|it| it as u8)
}

impl VolumeFilm {
    pub fn new(
        stage: &BakeViewport,
        node: &Gd<Camera3D>,
        maps: Vec<Map>,
        frame_size: Vector2i,
        frame_rate: f64,
    ) -> Self {
        let world = world_of(node).expect("the camera is in the tree");
        let environment = node.get_environment().or_else(|| environment_of(&node.get_viewport()?));
        let around = Surroundings::of(&Lights::of(&node.get_tree()), &world, environment.as_ref());
        let sky = around.sky.zip(environment).and_then(|((sky, share), environment)| {
            let (energy, size) = (share * environment.get_bg_energy_multiplier(), Vector2i::new(8, 4));
            let mut panorama = RenderingServer::singleton().sky_bake_panorama(sky, energy, true, size)?;
            panorama.resize_ex(1, 1).interpolation(godot::classes::image::Interpolation::TRILINEAR).done();
            Some(vec4(panorama.get_pixel(0, 0)).xyz())
        });
        let (volumes, camera) = (volumes_under(&stage.effect), camera_of(node, frame_size));
        Self { volumes, maps, camera, around, sky: sky.unwrap_or_default(), frame_rate: frame_rate as f32 }
    }

    /// All volumes, one over another. `still` gets the middle of each in the camera's space.
    fn take<'a>(&self, still: impl Fn(Vec4) -> Still<'a>) -> Vec<Vec4> {
        let middle = |it: &Gd<FluidVolume3D>| self.camera.from_world * mat4(it.get_global_transform()).w_axis;
        let mut volumes = self.volumes.clone();
        volumes.sort_by(|a, b| middle(a).z.total_cmp(&middle(b).z));
        let mut picture = vec![Vec4::ZERO; self.camera.screen.element_product() as usize];
        for mut volume in volumes {
            let still = still(middle(&volume));
            for (under, over) in picture.iter_mut().zip(volume.bind_mut().still(self.camera, still)) {
                *under = over + *under * (1.0 - over.w);
            }
        }
        picture
    }

    /// From a velocity at `middle` to the frames that it crosses in a frame.
    fn motion(&self, middle: Vec4) -> Still<'static> {
        let Camera { projection, from_world, .. } = self.camera;
        let scale = 0.5 / ((projection * middle).w.abs().max(1e-3) * self.frame_rate * MOTION_RANGE);
        Still::Motion(projection * from_world * scale)
    }

    fn picture(&self, map: Map) -> Vec<[u8; 4]> {
        let each = |pixels: Vec<Vec4>, encode: fn(Vec4) -> [u8; 4]| pixels.into_iter().map(encode).collect();
        match map {
            Map::Color => each(self.take(|_| Still::Lit(&self.around, self.sky)), |it| {
                let above = (it.xyz() - KNEE).max(Vec3::ZERO) / (1.0 - KNEE);
                let light = it.xyz().min(Vec3::splat(KNEE)) + (1.0 - KNEE) * above / (1.0 + above);
                let alpha = it.w.max(light.max_element());
                bytes(srgb(light / alpha.max(1e-6)), alpha)
            }),
            Map::Motion => each(self.take(|middle| self.motion(middle)), |it| {
                bytes((Vec2::splat(128.0) + 127.0 * it.xy() / it.z.max(0.01)).extend(0.0) / 255.0, 1.0)
            }),
            Map::Emission => {
                each(self.take(|_| Still::Emission), |it| bytes(srgb(it.xyz() / EMISSION_RANGE), 1.0))
            }
            Map::LightPositive | Map::LightNegative => {
                let (axes, sign) =
                    (self.camera.from_world.inverse(), if map == Map::LightPositive { 1.0 } else { -1.0 });
                let [x, y, z] =
                    [0, 1, 2].map(|axis| self.take(|_| Still::LitFrom(sign * axes.col(axis).xyz())));
                let grey = |it: Vec4| it.xyz().max_element() / it.w.max(1e-6);
                let encode = |((x, y), z)| bytes(Vec3::new(grey(x), grey(y), grey(z)).powf(0.5), x.w);
                x.into_iter().zip(y).zip(z).map(encode).collect()
            }
        }
    }
}

impl Film for VolumeFilm {
    fn is_whole(&self) -> bool {
        self.volumes.iter().all(Gd::is_instance_valid)
    }

    fn pictures(&self, _stage: &BakeViewport) -> Option<Vec<Vec<u8>>> {
        Some(self.maps.iter().map(|map| self.picture(*map).into_flattened()).collect())
    }
}
