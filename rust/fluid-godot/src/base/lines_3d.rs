//! Outlines in the world, as pairs of ends.

use godot::prelude::*;

/// The twelve edges of a box.
pub fn edges(bounds: Aabb) -> impl Iterator<Item = [Vector3; 2]> {
    let corner = move |bits: u8| {
        bounds.position + bounds.size * Vector3::from_array([1, 2, 4].map(|bit| f32::from(bits & bit != 0)))
    };
    (0..8).flat_map(move |from| {
        [1, 2, 4]
            .into_iter()
            .filter(move |bit| from & bit == 0)
            .map(move |bit| [from, from | bit].map(corner))
    })
}

/// The arc of an ellipse around `centre`, from the axis `a` towards `b`, over so many turns.
pub fn arc(centre: Vector3, a: Vector3, b: Vector3, turns: f32) -> impl Iterator<Item = [Vector3; 2]> {
    const PIECES: u8 = 48;
    let point = move |piece: u8| {
        let (sine, cosine) = (std::f32::consts::TAU * turns * f32::from(piece) / f32::from(PIECES)).sin_cos();
        centre + a * cosine + b * sine
    };
    (0..PIECES).map(move |piece| [piece, piece + 1].map(point))
}

/// Three rings around the origin.
pub fn sphere(radius: f32) -> impl Iterator<Item = [Vector3; 2]> {
    let [x, y, z] = Basis::from_scale(Vector3::splat(radius)).to_cols();
    [(x, y), (y, z), (z, x)].into_iter().flat_map(|(a, b)| arc(Vector3::ZERO, a, b, 1.0))
}
