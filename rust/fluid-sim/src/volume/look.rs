//! How a volume looks, and the pass that lights it.

use fluid_gpu::{BufferUsage, Descriptor, Recording, Resource};
use fluid_shaders::volume::Kernel;
use fluid_shaders::volume::shared::{self, MAX_LAMPS};
use glam::{Mat4, Vec3};

use super::passes::Listed;
use super::{Memory, Simulation};

/// A volume's own look. Colours are linear.
#[derive(Clone, Copy, Debug)]
pub struct Look {
    /// The share of the light that smoke scatters.
    pub albedo: Vec3,
    /// The optical depth of a metre with a smoke of 1.
    pub density: f32,
    /// The share of that which light meets on its way in.
    pub shadow: f32,
    /// From 0 to under 1: how much sunlight goes on in its direction.
    pub anisotropy: f32,
    /// Multiplies the fire's light.
    pub glow: f32,
    /// The texels that are drawn for each pixel along a side.
    pub scale: f32,
    /// The samples for each voxel along a ray.
    pub samples: f32,
}

/// An omni or a spot light in the world.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Lamp {
    pub position: Vec3,
    pub color: Vec3,
    pub range: f32,
    /// The power of the distance that it fades by.
    pub decay: f32,
    pub direction: Vec3,
    /// Of its angle; -1 for an omni light.
    pub cosine: f32,
    /// The power by which it fades towards that angle.
    pub rim: f32,
}

/// The light around a volume.
#[derive(Clone, Debug, Default)]
pub struct Lighting {
    /// In the world.
    pub to_sun: Vec3,
    /// Black without a sun.
    pub sun: Vec3,
    /// From all sides.
    pub ambient: Vec3,
    /// Multiplies a panorama of the sky, which adds to that.
    pub sky: Vec3,
    /// The brightest at the volume are taken.
    pub lamps: Vec<Lamp>,
}

/// One volume in one frame, for any thread.
pub struct Drawable {
    pub(super) memory: Memory,
    pub(super) look: Look,
    /// From global metres.
    pub(super) to_grid: Mat4,
    uniforms: shared::Look,
}

impl Drawable {
    /// Its memory has [`Extra::Light`](super::Extra::Light).
    pub fn new(simulation: &Simulation, to_grid: Mat4, look: Look, lighting: &Lighting) -> Self {
        let (cell, [low, high]) =
            (to_grid.determinant().abs().cbrt().recip(), simulation.memory.layout.corners());
        let lamp = |it: &Lamp| shared::Lamp {
            position: to_grid.transform_point3(it.position),
            range: it.range,
            color: it.color,
            decay: it.decay,
            direction: to_grid.transform_vector3(it.direction).normalize_or_zero(),
            cosine: it.cosine,
            rim: it.rim,
            ..Default::default()
        };
        let gap = |it: &shared::Lamp| it.position.distance(it.position.clamp(low, high)) * cell;
        let merit =
            |it: &shared::Lamp| it.color.abs().max_element() * (1.0 - gap(it) / it.range) / (1.0 + gap(it));
        let mut near: Vec<_> = lighting.lamps.iter().map(lamp).filter(|it| merit(it) > 0.0).collect();
        near.sort_by(|a, b| merit(b).total_cmp(&merit(a)));
        let uniforms = shared::Look {
            lamps: std::array::from_fn(|index| near.get(index).copied().unwrap_or_default()),
            lamp_count: MAX_LAMPS.min(near.len() as u32),
            to_world: to_grid.inverse() / cell,
            albedo: look.albedo,
            extinction: look.density * cell,
            to_sun: to_grid.transform_vector3(lighting.to_sun).normalize_or(Vec3::Y),
            anisotropy: look.anisotropy,
            sun: lighting.sun,
            shadow: look.shadow,
            ambient: lighting.ambient,
            sky: lighting.sky,
            cell,
            glow: look.glow,
            step: simulation.steps,
            ..Default::default()
        };
        Self { memory: simulation.memory.clone(), look, to_grid, uniforms }
    }

    pub(super) fn upload_look(&self, recording: &mut Recording) -> Resource {
        let look =
            recording.transient(Descriptor::Buffer(size_of::<shared::Look>() as u32, BufferUsage::Uniform));
        recording.upload(look, 0, &[self.uniforms]);
        look
    }

    /// Lights volumes side by side. Each comes with the handle of its sky's panorama.
    pub fn light(recording: &mut Recording, all: &[(&Self, Option<u64>)]) {
        let looks: Vec<_> = all.iter().map(|it| it.0.upload_look(recording)).collect();
        let mut stage = recording.stage();
        for (&(Self { memory, uniforms, .. }, panorama), look) in all.iter().zip(looks) {
            let workgroups = memory.listed(uniforms.step, Listed::Halves);
            stage.dispatch(Kernel::Light.program(), workgroups, &(), |it| match (it.name, panorama) {
                ("look", _) => look,
                ("panorama", Some(handle)) => Resource::Texture { handle, decodes_srgb: false },
                _ => memory.bound_to(it),
            });
        }
    }
}
