//! The camera, as culling and sorting need it.

use fluid_shaders::particles::shared::LAST_KEY;
use glam::{Mat4, Vec3};

use super::Bounds;

/// Distances under this share of the farthest are not told apart by a 16-bit key.
const NEAREST_SHARE: f32 = 1.0 / 4096.0;
/// Distances over this many metres always are, also at the head of a trail that is kilometres long.
const NEAREST: f32 = 0.0625;

/// A camera in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    /// Where it is.
    pub eye: Vec3,
    /// Where it looks, if it is orthogonal. Otherwise zero.
    pub forward: Vec3,
    /// From a position relative to the eye to clip space, whose depth runs from -1 to 1.
    pub to_clip: Mat4,
}

impl View {
    /// For sorting, in a space that `matrix` leads to from the world.
    pub fn transformed(self, matrix: Mat4) -> Self {
        Self {
            eye: matrix.transform_point3(self.eye),
            forward: matrix.transform_vector3(self.forward),
            ..self
        }
    }

    /// Whether any of `bounds` may be seen.
    pub fn sees(&self, bounds: Bounds) -> bool {
        let w = self.to_clip.row(3);
        let mut planes = (0..3).map(|axis| self.to_clip.row(axis)).flat_map(|row| [w + row, w - row]);
        let centre = (bounds.centre() - self.eye).extend(1.0);
        !planes.any(|plane| plane.dot(centre) + plane.truncate().abs().dot(bounds.half()) < 0.0)
    }

    /// The share of half the picture's height that a metre takes at the middle of `bounds`.
    pub fn magnification(&self, bounds: Bounds) -> f32 {
        let distance = if self.forward == Vec3::ZERO { bounds.centre().distance(self.eye) } else { 1.0 };
        self.to_clip.row(1).truncate().length() / distance.max(NEAREST)
    }

    /// The least shift, and the base, that fit the bits of every distance to `bounds` in a key.
    pub(crate) fn key_range(&self, bounds: Bounds) -> (u32, u32) {
        let (offset, half) = (bounds.centre() - self.eye, bounds.half());
        let (near, far) = if self.forward == Vec3::ZERO {
            ((offset.abs() - half).max(Vec3::ZERO).length(), (offset.abs() + half).length())
        } else {
            let (depth, reach) = (offset.dot(self.forward), half.dot(self.forward.abs()));
            (depth - reach, depth + reach)
        };
        let far = far.max(1e-3);
        let (near, far) = (near.max(NEAREST.min(far * NEAREST_SHARE)).min(far).to_bits(), far.to_bits());
        let shift = (0..16).find(|shift| (far >> shift) - (near >> shift) <= LAST_KEY).unwrap_or(16);
        (shift, near >> shift)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cube(centre: Vec3, half: f32) -> Bounds {
        Bounds::at(centre).grown(Vec3::splat(half))
    }

    #[test]
    fn only_boxes_that_touch_the_frustum_are_seen() {
        let to_clip = Mat4::perspective_rh_gl(90_f32.to_radians(), 1.0, 0.1, 100.0);
        let view = View { to_clip, ..View::default() };
        assert!(view.sees(cube(Vec3::new(11.5, 0.0, -10.0), 1.0)));
        assert!(view.sees(cube(Vec3::ZERO, 1000.0)));
        for unseen in [Vec3::new(12.5, 0.0, -10.0), Vec3::Z * 2.0, Vec3::Z * -102.0] {
            assert!(!view.sees(cube(unseen, 1.0)), "{unseen}");
        }
    }

    #[test]
    fn keys_tell_a_two_thousandth_of_the_distance_apart_even_from_inside_the_box() {
        for (centre, half) in [(Vec3::ZERO, 500.0), (Vec3::X * 30.0, 5.0)] {
            let (shift, base) = View::default().key_range(cube(centre, half));
            let key = |distance: f32| (distance.to_bits() >> shift) - base;
            assert!(key(30.0) < key(30.0 * 1.0005));
            assert!(key((centre + half).length()) <= LAST_KEY);
        }
    }
}
