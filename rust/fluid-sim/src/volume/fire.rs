//! The light of fire, by its temperature.

use fluid_shaders::volume::shared::HOTTEST;
use glam::Vec3;
use half::f16;

/// Planck's second constant over the wavelengths that stand for red, green and blue, in kelvin.
const PLANCK: Vec3 = Vec3::new(1.4388e7 / 620.0, 1.4388e7 / 535.0, 1.4388e7 / 430.0);
const WHITE_KELVIN: f32 = 6500.0;
/// Colder air does not glow.
const FIRST_GLOW: f32 = 0.15;

/// The linear light at each temperature, as the kernels read it.
#[derive(Clone, PartialEq)]
pub struct Palette(pub(super) [[f16; 4]; Self::TEXELS]);

impl Palette {
    pub(super) const TEXELS: usize = 128;

    /// Without heat there is no light, whatever `light_at` says.
    pub fn new(mut light_at: impl FnMut(f32) -> Vec3) -> Self {
        Self(std::array::from_fn(|texel| {
            let light = light_at(HOTTEST * (texel as f32 + 0.5) / Self::TEXELS as f32) * f32::from(texel > 0);
            light.max(Vec3::ZERO).min(Vec3::splat(1e3)).extend(0.0).to_array().map(f16::from_f32)
        }))
    }
}

/// The light of soot that has `kelvin` at a `temperature` of 1, where it is 1 bright. Its colour is Planck's. Its
/// brightness rises far more gently than in nature, as a screen could not show that.
pub fn black_body(temperature: f32, kelvin: f32) -> Vec3 {
    let radiance = |kelvin: f32| ((PLANCK / kelvin).exp() - 1.0).recip();
    let color = radiance(kelvin * (0.5 + 0.5 * temperature)) / radiance(WHITE_KELVIN);
    color / color.max_element() * ((temperature - FIRST_GLOW).max(0.0) / (1.0 - FIRST_GLOW)).powf(2.5)
}
