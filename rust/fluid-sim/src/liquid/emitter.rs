//! What adds liquid and takes it away.

use fluid_gpu::HashMap;
use fluid_shaders::liquid::shared::{Rules, Source, SourceMode};
use glam::{Mat3, Mat4, Vec3, Vec4};

use super::Layout;

/// The most emitters and fills that act on a liquid in one frame.
pub const MAX_EMITTERS: usize = 256;

/// An emitter in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Emitter {
    /// Names it from frame to frame.
    pub key: u64,
    /// What it does.
    pub mode: SourceMode,
    /// To the grid, from the space in which it is the unit sphere or the cube around that.
    pub transform: Mat4,
    /// Whether it is that cube.
    pub is_box: bool,
    /// Where its centre was a frame ago.
    pub came_from: Vec3,
    /// Of new liquid, in cells per second.
    pub velocity: Vec3,
    /// The share of the frame in which it pours.
    pub share: f32,
    /// Of new liquid, from 0 to 1.
    pub color: Vec4,
}

/// How many particles each emitter has poured.
#[derive(Default)]
pub(super) struct Poured(HashMap<u64, f64>);

impl Emitter {
    /// The cells of the box that it may touch.
    pub fn cells_in(&self, layout: Layout) -> f32 {
        let (centre, half) =
            (self.transform.w_axis.truncate(), Mat3::from_mat4(self.transform).abs() * Vec3::ONE);
        let (low, high) =
            ((centre - half).floor().max(Vec3::ONE), (centre + half).ceil().min(layout.inner() + 1.0));
        ((high - low).max(Vec3::ZERO) + 1.0 - layout.live()).element_product()
    }
}

impl Poured {
    /// The emitters as the kernels read them, and the most particles that they add in a frame of `steps`.
    pub fn sources(
        &mut self,
        emitters: &[Emitter],
        layout: Layout,
        (rules, steps): (&Rules, u32),
    ) -> (Vec<Source>, f64) {
        self.0.retain(|key, _| emitters.iter().any(|it| it.key == *key));
        let (per_cell, mut most) = (layout.particles_per_cell() as f32, 0.0);
        let source = |emitter: &Emitter| {
            let mut source = Source {
                to_unit: emitter.transform.try_inverse().filter(Mat4::is_finite)?,
                centre: emitter.transform.w_axis.truncate(),
                radius: emitter.transform.x_axis.length(),
                came_from: emitter.came_from,
                color: u32::from_le_bytes(emitter.color.to_array().map(|part| (255.0 * part).round() as u8)),
                velocity: emitter.velocity,
                mode: emitter.mode as u32,
                is_box: emitter.is_box.into(),
                ..Source::default()
            };
            if emitter.mode == SourceMode::Fill {
                most += f64::from(per_cell * emitter.cells_in(layout));
            } else if emitter.mode == SourceMode::Pour {
                // Without a velocity it runs out as from a hole that lies one radius deep.
                if source.velocity.length() < 1e-3 {
                    source.velocity =
                        -rules.up * (2.0 * rules.gravity.length().max(rules.metre) * source.radius).sqrt();
                }
                let opening = if layout.axes() == 2 { 2.0 } else { std::f32::consts::PI * source.radius }
                    * source.radius;
                let per_step = per_cell * opening * source.velocity.length() * rules.dt * emitter.share;
                let poured = self.0.entry(emitter.key).or_default();
                source.per_step = per_step.min(layout.capacity as f32);
                (source.poured, source.owed) = (*poured as u64 as u32, poured.fract() as f32);
                *poured += f64::from(source.per_step * steps as f32);
                most += f64::from(source.per_step * steps as f32) + 1.0;
            }
            Some(source)
        };
        (emitters.iter().take(MAX_EMITTERS).filter_map(source).collect(), most)
    }
}
