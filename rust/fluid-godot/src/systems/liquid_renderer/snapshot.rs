//! The liquid as plain data for one frame.

use fluid_sim::liquid_renderer::{
    Anisotropy, Blur, Body, DepthFilter, Look, Particles, Reflection, Show, Smoothing, Thickness,
};
use glam::Vec4;
use godot::classes::TextureLayered;
use godot::classes::texture_layered::LayeredType;
use godot::prelude::*;

use super::FluidRenderer3D;
use super::api::Data;
use super::buffers::Buffers;
use super::pass::Liquid;
use crate::base::convert::{mat4, vec3, vec4};
use crate::base::properties::{Refusal, Rule};

/// The `blur_depth_filter_size` at which the smoothing reaches one particle diameter.
const DIAMETER_FILTER_SIZE: f64 = 15.0;
/// The neighbour search's radius in particle diameters, unless one is given.
const SEARCH_DIAMETERS: f64 = 1.5;

/// How far from the node its particles are taken to lie, as the CPU may not know.
const ANYWHERE: f32 = 1e4;

/// Takes cubemaps, and no other layered texture.
pub struct Cubemaps;

impl Rule<Option<Gd<TextureLayered>>> for Cubemaps {
    fn check(&self, texture: &Option<Gd<TextureLayered>>) -> Result<(), Refusal> {
        match texture {
            Some(texture) if texture.get_layered_type() != LayeredType::CUBEMAP => {
                Err(("type", format!("cannot be a {}. Give it a cubemap.", texture.get_class())))
            }
            _ => Ok(()),
        }
    }
}

impl FluidRenderer3D {
    /// `None` while it has nothing to draw.
    pub(super) fn snapshot(&mut self) -> Option<Liquid> {
        self.notice_freed_buffer();
        let mut buffers: Buffers = std::mem::take(&mut self.buffers);
        let mut node = self.to_gd().upcast::<Node3D>();
        let particles =
            self.particles.as_ref().filter(|particles| particles.count > 0 && node.is_visible_in_tree())?;
        let to_world =
            Some(mat4(node.get_global_transform_interpolated())).filter(|matrix| matrix.is_finite())?;
        let cubemap = self.environment_map.as_ref().filter(|map| map.get_width() > 0);
        let buffer = match &particles.data {
            Data::Floats(floats) => buffers.positions(floats),
            Data::Buffer(buffer) => {
                buffers.drop_positions();
                buffer.id
            }
        };
        let (layout, count) = (particles.layout, particles.count);
        let ellipsoids = buffers.ellipsoids(self.use_anisotropy.then_some(count));
        self.buffers = buffers;
        let is_lit = self.lighting_mode == Self::LIGHTING_ENGINE && !self.debug;
        Some(Liquid {
            lit_within: is_lit.then(|| Aabb::new(node.get_global_position(), Vector3::ZERO).grow(ANYWHERE)),
            look: self.look(),
            particles: Particles { buffer, layout, count, ellipsoids, solver: None },
            is_stretched: false.into(),
            to_world,
            middle: to_world.transform_point3(particles.middle),
            layers: self.layers as u32,
            sun_direction: (-vec3(self.dir_light)).try_normalize(),
            reflection: match self.environment_mode {
                _ if is_lit => Reflection::Nothing,
                Self::ENVIRONMENT_SCENE => Reflection::Panorama,
                Self::ENVIRONMENT_CUSTOM if cubemap.is_some() => Reflection::Cubemap,
                _ => Reflection::Nothing,
            },
            cubemap: cubemap.map(|map| map.get_rid()),
        })
    }

    fn look(&self) -> Look {
        let shows = |feature| self.debug && self.debug_feature == feature;
        let blur = |wanted: bool, reach: f64, rounds: i64, divisor: i64| {
            let blur = Blur { reach: reach as f32, rounds: rounds as u32, divisor: divisor as u32 };
            (wanted && reach > 0.0 && rounds > 0).then_some(blur)
        };
        let radius = 0.5 * self.particle_size;
        Look {
            radius: radius as f32,
            color: vec4(self.fluid_color).truncate(),
            density: self.density as f32,
            body: Body {
                opacity: self.opacity as f32,
                roughness: self.roughness as f32,
                glow: self.glow as f32,
            },
            foam_color: Vec4::ZERO,
            refraction: self.refraction_strength as f32,
            fresnel_clamp: if self.lighting_mode == Self::LIGHTING_ENGINE {
                1.0
            } else {
                self.fresnel_clamp as f32
            },
            specular_power: self.specular_power as f32,
            thickness: match self.thickness_mode {
                _ if self.use_fixed_thickness => Thickness::Fixed,
                Self::THICKNESS_GEOMETRIC => Thickness::Geometric,
                _ => Thickness::Accumulated(self.particle_thickness_alpha as f32),
            },
            minimum_thickness: self.minimum_thickness as f32,
            edge_softness: self.edge_softness as f32,
            quality: crate::runtime::quality(),
            depth_width: self.depth_map_size as u32,
            thickness_width: self.thickness_map_size as u32,
            depth_blur: blur(
                self.enable_blur_depth
                    && self.blur_depth_depth_scale > 1e-6
                    && !shows(Self::DEBUG_DEPTH_TEXTURE),
                self.particle_size * self.blur_depth_filter_size / DIAMETER_FILTER_SIZE,
                self.blur_depth_num_iterations,
                self.blur_depth_size_divisor,
            ),
            smoothing: Smoothing {
                filter: match self.depth_filter {
                    Self::DEPTH_FILTER_NARROW_RANGE => DepthFilter::NarrowRange,
                    _ => DepthFilter::Bilateral,
                },
                limit: self.blur_depth_max_filter_size as f32,
                range: (radius * self.blur_depth_depth_scale) as f32,
            },
            thickness_blur: blur(
                self.enable_blur_thickness && !shows(Self::DEBUG_THICKNESS_TEXTURE),
                self.blur_thickness_filter_size as f64,
                self.blur_thickness_num_iterations,
                self.blur_thickness_size_divisor,
            ),
            anisotropy: self.use_anisotropy.then(|| self.anisotropy()),
            show: match self.debug_feature {
                _ if !self.debug => Show::Liquid,
                Self::DEBUG_DEPTH_TEXTURE | Self::DEBUG_DEPTH_BLURRED_TEXTURE => Show::Depth,
                Self::DEBUG_NORMALS => Show::Normals,
                _ => Show::Thickness,
            },
        }
    }

    fn anisotropy(&self) -> Anisotropy {
        let given = Some(self.anisotropy_radius).filter(|radius| *radius > 1e-6);
        Anisotropy {
            radius: given.unwrap_or(SEARCH_DIAMETERS * self.particle_size) as f32,
            max_ratio: self.anisotropy_max_ratio as f32,
            min_neighbours: self.anisotropy_min_neighbors as u32,
            recentring: self.anisotropy_smoothing as f32,
        }
    }
}
