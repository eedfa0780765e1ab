//! Pictures of a volume alone, for baking.

use fluid_gpu::{Format, Texture};
use fluid_sim::liquid_renderer::Camera;
use fluid_sim::volume::{Drawable, Extra, Lighting, Look, Patch, Shot};
use glam::{Mat4, Vec3, Vec4};
use half::f16;

use super::FluidVolume3D;
use crate::gpu::{self, Allocation};
use crate::scene::surroundings::Surroundings;

/// What a picture shows.
#[derive(Clone, Copy)]
pub enum Still<'a> {
    /// All of it, with so much more ambient light.
    Lit(&'a Surroundings, Vec3),
    /// The light of its fire, also on its smoke.
    Emission,
    /// Its smoke, as if it were white, in a white light of energy 1 from a direction.
    LitFrom(Vec3),
    /// The x and y of its velocity in global metres per second times this, and in z their weight.
    Motion(Mat4),
}

impl FluidVolume3D {
    /// Its premultiplied linear pixels, or none while it is empty. It waits for the GPU.
    pub fn still(&mut self, camera: Camera, still: Still) -> Vec<Vec4> {
        self.running.extend(Extra::Light);
        let look = Look { samples: self.look().samples.max(2.0), ..self.look() };
        let (look, lighting, to_motion) = match still {
            Still::Lit(around, sky) => {
                let lighting = around.lighting(self.layers as u32);
                (look, Lighting { ambient: lighting.ambient + sky, ..lighting }, None)
            }
            Still::Emission => (look, Lighting::default(), None),
            Still::LitFrom(to_sun) => (
                Look { glow: 0.0, albedo: Vec3::ONE, anisotropy: 0.0, ..look },
                Lighting { to_sun, sun: Vec3::ONE, ..Lighting::default() },
                None,
            ),
            Still::Motion(to_motion) => (look, Lighting::default(), Some(to_motion)),
        };
        let Some((simulation, to_grid)) = self.running.awake().zip(self.running.to_grid) else {
            return Vec::new();
        };
        let drawable = Drawable::new(simulation, to_grid, look, &lighting);
        let size = camera.screen + 2;
        let (colors, _allocation) = Allocation::new(|recording| {
            let map = Texture::flat(size, Format::Rgba16Float);
            let (colors, depths) = (recording.create(map), recording.transient(map));
            Drawable::light(recording, &[(&drawable, None)]);
            let shot = Shot {
                camera,
                colors: colors.into(),
                depths,
                scene_depths: None,
                has_alpha: false,
                to_motion,
            };
            shot.march(recording, &[(&drawable, Patch::whole(camera.screen))]);
            colors
        });
        let texels: Vec<[f16; 4]> = bytemuck::pod_collect_to_vec(&gpu::read(colors, None));
        let rows = texels.chunks_exact(size.x as usize).skip(1).take(camera.screen.y as usize);
        rows.flat_map(|row| &row[1..row.len() - 1]).map(|it| Vec4::from_array(it.map(f32::from))).collect()
    }
}
