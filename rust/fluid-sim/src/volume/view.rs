//! The passes that draw volumes for one eye.

use fluid_gpu::{BufferUsage, Descriptor, Id, Recording, Resource};
use fluid_shaders::volume::Kernel;
use fluid_shaders::volume::shared::{Depths, Pasted, View};
use glam::{BVec3, Mat4, UVec2, UVec4, Vec2, Vec3, Vec4Swizzles};

use super::{Drawable, Patch};
use crate::liquid_renderer::Camera;

/// What one eye marches into.
#[derive(Clone, Copy)]
pub struct Shot {
    /// The eye.
    pub camera: Camera,
    /// The maps that take the result.
    pub colors: Resource,
    /// See `colors`.
    pub depths: Resource,
    /// The map of the scene's depths, and where this eye's part starts along x.
    pub scene_depths: Option<(Id, u32)>,
    /// Whether the background is transparent.
    pub has_alpha: bool,
    /// If the colour is to be the velocity instead, the way there from global metres per second.
    pub to_motion: Option<Mat4>,
}

fn groups(texels: UVec2, side: u32) -> glam::UVec3 {
    texels.map(|it| it.div_ceil(side)).extend(1)
}

impl Patch {
    /// One that is all of a picture, with a texel for each pixel and one to spare all round.
    pub fn whole(screen: UVec2) -> Self {
        Self { corners: [Vec2::ZERO, screen.as_vec2()], pixels: 1.0, farthest: f32::MAX, place: UVec2::ZERO }
    }
}

impl Drawable {
    /// Not yet placed in the maps. `None` if the camera does not see it.
    pub fn patch(&self, camera: &Camera) -> Option<Patch> {
        let (to_view, [low, high]) =
            (camera.from_world * self.to_grid.inverse(), self.memory.layout.corners());
        let corner =
            |bits: u8| Vec3::select(BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0), high, low);
        let corners = [0, 1, 2, 3, 4, 5, 6, 7].map(|bits| to_view.transform_point3(corner(bits)));
        let clipped = corners.map(|it| camera.projection * it.extend(1.0));
        // The near plane cuts the box where it crosses the lines between the corners.
        let before = |it: glam::Vec4| it.w - it.z;
        let (mut least, mut most) = (Vec2::INFINITY, Vec2::NEG_INFINITY);
        for seen in clipped.into_iter().filter(|it| before(*it) > 0.0) {
            let behind = clipped.into_iter().filter(|it| before(*it) <= 0.0);
            for point in
                behind.map(|it| seen.lerp(it, before(seen) / (before(seen) - before(it)))).chain([seen])
            {
                (least, most) = (least.min(point.xy() / point.w), most.max(point.xy() / point.w));
            }
        }
        let farthest = corners.iter().map(|it| -it.z).fold(0.0, f32::max);
        let pixel = |clip: Vec2| (0.5 + 0.5 * clip).max(Vec2::ZERO).min(Vec2::ONE) * camera.screen.as_vec2();
        let corners = [pixel(least).floor(), pixel(most).ceil()];
        let patch = Patch { corners, pixels: self.look.scale.recip(), farthest, place: UVec2::ZERO };
        corners[0].cmplt(corners[1]).all().then_some(patch)
    }
}

impl Shot {
    /// Fills this eye's part of `scene_depths` from its depth buffer.
    pub fn read_depth(&self, recording: &mut Recording, buffer: Resource) {
        let Camera { projection, screen, samples, .. } = self.camera;
        if let Some((map, start)) = self.scene_depths {
            let kernel = if samples > 1 { Kernel::DepthOfSamples } else { Kernel::Depth };
            let depths = Depths { from_clip: projection.inverse(), screen, start, samples: samples as i32 };
            recording.stage().dispatch(kernel.program(), groups(screen, 16), &depths, |it| {
                if it.name == "depth_buffer" { buffer } else { map.into() }
            });
        }
    }

    /// Marches volumes that are lit into their patches, side by side.
    pub fn march(&self, recording: &mut Recording, all: &[(&Drawable, Patch)]) {
        let prepare = |(volume, patch): &(&Drawable, Patch)| {
            let view =
                recording.transient(Descriptor::Buffer(size_of::<View>() as u32, BufferUsage::Uniform));
            recording.upload(view, 0, &[self.view(volume, patch)]);
            // Its size changes in every frame, and the buffer should not.
            let bytes = (size_of::<UVec4>() * patch.texels().element_product() as usize).next_power_of_two();
            [view, volume.upload_look(recording), recording.transient(Descriptor::storage(bytes))]
        };
        let buffers: Vec<_> = all.iter().map(prepare).collect();
        let mut stage = recording.stage();
        for ((volume, patch), &[view, look, marched]) in all.iter().zip(&buffers) {
            stage.dispatch(Kernel::March.program(), groups(patch.texels(), 8), &(), |it| {
                match (it.name, self.scene_depths) {
                    ("view", _) => view,
                    ("look", _) => look,
                    ("marched", _) => marched,
                    ("scene_depths", Some((map, _))) => map.into(),
                    _ => volume.memory.bound_to(it),
                }
            });
        }
        for ((_, patch), [_, _, marched]) in all.iter().zip(buffers) {
            let pasted = Pasted { place: patch.place, texels: patch.texels() };
            recording.stage().dispatch(Kernel::Paste.program(), groups(pasted.texels, 16), &pasted, |it| {
                match it.name {
                    "colors_out" => self.colors,
                    "depths_out" => self.depths,
                    _ => marched,
                }
            });
        }
    }

    fn view(&self, volume: &Drawable, patch: &Patch) -> View {
        let voxel = 8.0 / volume.memory.layout.fine_side as f32;
        View {
            from_clip: self.camera.projection.inverse(),
            to_grid: volume.to_grid * self.camera.from_world.inverse(),
            to_motion: self.to_motion.unwrap_or(Mat4::ZERO) * volume.to_grid.inverse(),
            shows_motion: self.to_motion.is_some().into(),
            screen: self.camera.screen.as_vec2(),
            first: patch.first(),
            texels: patch.texels(),
            pixels: patch.pixels,
            stride: voxel / volume.look.samples,
            farthest: patch.farthest,
            depth_start: self.scene_depths.map_or(-1, |it| it.1 as i32),
            has_alpha: self.has_alpha.into(),
        }
    }
}
