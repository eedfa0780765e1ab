//! The copy of a surface's heights that the CPU has.

use glam::{IVec2, Mat4, Vec2, Vec3, Vec3Swizzles};
use half::f16;

use super::Layout;

/// They are a few frames old. The default is flat.
#[derive(Default)]
pub struct Heights {
    size: IVec2,
    values: Vec<f16>,
    /// From global metres.
    to_texels: Mat4,
    /// The number of the frame that they are of, and whether any wave was left in it.
    pub(super) serial: u64,
    pub(super) has_waves: bool,
}

impl Heights {
    pub(super) fn bytes(layout: Layout) -> usize {
        size_of::<u32>() + size_of::<f16>() * layout.summary().element_product() as usize
    }

    /// Takes an answer, unless it has a later one.
    pub(super) fn update(&mut self, (serial, layout, to_grid): (u64, Layout, Mat4), answer: &[u8]) {
        if let Some((flag, halves)) = answer
            .split_first_chunk::<4>()
            .filter(|_| serial > self.serial && answer.len() == Self::bytes(layout))
        {
            self.values.resize(halves.len() / size_of::<f16>(), f16::ZERO);
            bytemuck::cast_slice_mut(&mut self.values).copy_from_slice(halves);
            self.to_texels = Mat4::from_scale(Vec3::splat(1.0 / layout.stride() as f32)) * to_grid;
            (self.size, self.serial, self.has_waves) = (layout.summary(), serial, *flag != [0; 4]);
        }
    }

    /// Call after the world has moved by `offset`.
    pub fn shift(&mut self, offset: Vec3) {
        self.to_texels *= Mat4::from_translation(-offset);
    }

    /// In metres above the plane, at a global point.
    pub fn at(&self, point: Vec3) -> f32 {
        let place = self.to_texels.transform_point3(point).xz() - 0.5;
        if !(place.cmpge(Vec2::ZERO).all() && place.cmplt((self.size - 1).as_vec2()).all()) {
            return 0.0;
        }
        let (first, along) = ((place.x as i32 + place.y as i32 * self.size.x) as usize, place.fract());
        let row = |start: usize| {
            f32::from(self.values[start]) * (1.0 - along.x) + f32::from(self.values[start + 1]) * along.x
        };
        row(first) * (1.0 - along.y) + row(first + self.size.x as usize) * along.y
    }
}
