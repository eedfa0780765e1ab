//! The unsteadiness of a flame's source.

use crate::ink::BrushInput;

/// The dips a second of each layer of the noise, and its weight. Small flames puff about ten times a second.
const LAYERS: [(f64, f32); 2] = [(4.3, 0.45), (11.0, 0.55)];

fn random(index: u32, seed: u32) -> f32 {
    let bits = (index ^ seed.wrapping_mul(0x9e37_79b1)).wrapping_mul(0x2c1b_3c6d);
    let bits = (bits ^ bits >> 15).wrapping_mul(0x297a_2d39);
    (bits ^ bits >> 13).wrapping_mul(0x85eb_ca77) as f32 / u32::MAX as f32
}

/// Smooth noise from 0 to 1.
fn dip(time: f64, seed: u32) -> f32 {
    let layer = |(number, (rate, weight)): (u32, (f64, f32))| {
        let (index, t) = ((time * rate) as u32, (time * rate).fract() as f32);
        let [from, to] = [index, index.wrapping_add(1)].map(|it| random(it, seed.wrapping_add(number << 24)));
        weight * (from + (to - from) * t * t * (3.0 - 2.0 * t))
    };
    // A sum crowds round its mean, so it is stretched back over the range.
    (0.5 + 1.6 * ((0..).zip(LAYERS).map(layer).sum::<f32>() - 0.5)).clamp(0.0, 1.0)
}

impl BrushInput {
    /// The brush as its flicker leaves it at `time`.
    pub(crate) fn flickered(mut self, time: f64, seed: u32) -> Self {
        let strength = 1.0 - self.flicker * dip(time, seed);
        self.temperature *= strength;
        self.fuel *= strength;
        self.paint.iter_mut().for_each(|paint| paint.color.w *= strength);
        if let Some(spray) = &mut self.spray {
            (spray.force, spray.outflow) = (strength * spray.force, strength * spray.outflow);
        }
        self
    }
}
