//! Puts a look, a camera and the light together as the kernels' `View`.

use fluid_shaders::liquid_renderer::shared::{self, View};
use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::{Look, Reflection, Thickness};

/// One eye, and the buffers that it draws into.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    /// From the world to its own space.
    pub from_world: Mat4,
    /// To Vulkan's clip space, with depth reversed.
    pub projection: Mat4,
    /// In pixels.
    pub screen: UVec2,
    /// Per pixel.
    pub samples: u32,
    /// What white is in the colour buffer.
    pub white: f32,
}

/// The light around a liquid. Directions are in the world, and colours are linear.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lighting {
    /// Towards the sun.
    pub sun_direction: Vec3,
    /// Black without a sun.
    pub sun_color: Vec3,
    /// Which texture holds the sky.
    pub reflection: Reflection,
    /// Multiplies that texture.
    pub sky_tint: Vec3,
    /// From the world's directions to that texture's.
    pub to_sky: Mat3,
    /// Its colour, and its density per unit.
    pub fog: Vec4,
    /// Where depth fog begins and ends, its curve, and its density.
    pub depth_fog: Vec4,
    /// The height and the density of height fog.
    pub height_fog: Vec2,
    /// Whether the background is transparent.
    pub has_alpha: bool,
}

impl Camera {
    /// The same eye, looking along its own axis as the kernels expect. A headset's displays may be turned outwards,
    /// and Godot puts that turn into their projections.
    pub fn straightened(self) -> Self {
        let Some(back) = (-self.projection.row(3).xyz()).try_normalize() else { return self };
        let right = self.projection.row(0).xyz().reject_from_normalized(back).normalize();
        let turn = Mat4::from_mat3(Mat3::from_cols(right, back.cross(right), back));
        Self { from_world: turn.transpose() * self.from_world, projection: self.projection * turn, ..self }
    }

    /// Where the ray through a point of clip space starts, and its slope.
    fn ray(&self, clip: Vec2) -> Vec4 {
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = self.projection;
        let scale = Vec2::new(x_axis.x, y_axis.y);
        let (start, slope) =
            ((clip * w_axis.w - w_axis.xy()) / scale, (z_axis.xy() - clip * z_axis.w) / scale);
        Vec4::new(start.x, start.y, slope.x, slope.y)
    }

    /// What the kernels need to draw a liquid whose particles `to_world` places.
    pub fn view(&self, look: &Look, to_world: Mat4, light: &Lighting) -> View {
        let Mat4 { z_axis, w_axis, .. } = self.projection;
        let terms = Vec4::new(-z_axis.z, w_axis.z, -z_axis.w, w_axis.w);
        let [depth_map, thickness_map] = look.map_sizes(self.screen);
        let (thickness_mode, thickness_per_particle) = match look.thickness {
            Thickness::Accumulated(each) => (shared::THICKNESS_ACCUMULATED, each),
            Thickness::Geometric => (shared::THICKNESS_GEOMETRIC, 2.0 * look.radius),
            Thickness::Fixed => (shared::THICKNESS_FIXED, 0.0),
        };
        // Ellipsoids are turned and scaled already.
        let placed = look.anisotropy.map_or(to_world, |_| Mat4::from_translation(to_world.w_axis.xyz()));
        View {
            to_view: self.from_world * placed,
            to_sky: Mat4::from_mat3(light.to_sky * Mat3::from_mat4(self.from_world).transpose()),
            ray_first: self.ray(Vec2::NEG_ONE),
            ray_across: self.ray(Vec2::ONE) - self.ray(Vec2::NEG_ONE),
            depth_terms: terms,
            fog: light.fog,
            to_grid: (self.from_world * to_world).inverse(),
            from_grid: self.from_world * to_world,
            depth_fog: light.depth_fog,
            height_fog: (self.from_world.inverse().row(1) - Vec4::W * light.height_fog.x)
                * light.height_fog.y,
            foam_color: look.foam_color,
            density: look.density,
            liquid_color: look.color,
            body: Vec3::new(look.body.opacity, look.body.roughness, look.body.glow),
            map_start: -1,
            refraction: look.refraction,
            sun_direction: self.from_world.transform_vector3(light.sun_direction),
            specular_power: look.specular_power,
            sun_color: light.sun_color,
            fresnel_clamp: look.fresnel_clamp,
            sky_tint: light.sky_tint,
            reflection: light.reflection as u32,
            screen: self.screen,
            depth_map,
            thickness_map,
            radius: look.radius,
            // The maps hold positive depths only.
            near: ((terms.y - terms.w) / (terms.z - terms.x)).max(1e-6),
            smoothing_reach: look.depth_blur.map_or(0.0, |blur| blur.reach * look.quality),
            smoothing_limit: look.smoothing.limit * look.quality,
            smoothing_range: look.smoothing.range,
            thickness_blur: look.thickness_blur.map_or(0.0, |blur| blur.reach * look.quality),
            thickness_mode,
            thickness_per_particle,
            minimum_thickness: look.minimum_thickness,
            soft_thickness: look.edge_softness * thickness_per_particle,
            white: self.white,
            has_alpha: light.has_alpha.into(),
            show: look.show as u32,
            ..View::default()
        }
    }
}
