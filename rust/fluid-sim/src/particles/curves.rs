//! What multiplies a particle's size and colour over its life.

use fluid_shaders::particles::shared::{CURVE_POINTS, HAS_COLOR_RAMP, HAS_SIZE_CURVE, Step};
use glam::{UVec4, Vec4};
use half::f16;

/// Even samples of each, from birth to death.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Curves {
    /// From 0 up.
    pub sizes: Option<std::sync::Arc<[f32]>>,
    /// sRGB.
    pub colors: Option<std::sync::Arc<[Vec4]>>,
}

impl Curves {
    /// The samples of a function of the share of a life.
    pub fn sample<T>(mut at: impl FnMut(f32) -> T) -> std::sync::Arc<[T]> {
        (0..CURVE_POINTS).map(|point| at(point as f32 / (CURVE_POINTS - 1) as f32)).collect()
    }

    /// The most that a size is multiplied by.
    pub fn most_size(&self) -> f32 {
        self.sizes.as_ref().map_or(1.0, |sizes| sizes.iter().copied().fold(0.0, f32::max))
    }

    pub(super) fn write(&self, step: &mut Step) {
        step.has_curves = u32::from(self.sizes.is_some()) * HAS_SIZE_CURVE
            + u32::from(self.colors.is_some()) * HAS_COLOR_RAMP;
        for (point, color) in step.curves.iter_mut().zip(self.colors.iter().flat_map(|it| it.iter())) {
            let [x, y] = bytemuck::cast(color.to_array().map(f16::from_f32));
            *point = UVec4::new(x, y, 0, 0);
        }
        for (point, size) in step.curves.iter_mut().zip(self.sizes.iter().flat_map(|it| it.iter())) {
            point.z = size.to_bits();
        }
    }
}
