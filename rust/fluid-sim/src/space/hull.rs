//! The convex hull of a cloud of points.

use glam::{Vec3, Vec4};

/// Its planes, each as a normal that points out and a distance. A flat cloud has none.
pub(super) fn planes(points: &[Vec3]) -> Option<Vec<Vec4>> {
    let farthest = |measure: &dyn Fn(Vec3) -> f32| {
        (0..points.len()).max_by(|a, b| measure(points[*a]).total_cmp(&measure(points[*b])))
    };
    let plane = |[a, b, c]: [usize; 3]| {
        let normal = (points[b] - points[a]).cross(points[c] - points[a]).normalize_or_zero();
        normal.extend(normal.dot(points[a]))
    };
    let above = |plane: Vec4, point: Vec3| plane.truncate().dot(point) - plane.w;
    let a = farthest(&|point| point.x)?;
    let b = farthest(&|point| point.distance(points[a]))?;
    let c = farthest(&|point| (point - points[a]).cross(points[b] - points[a]).length())?;
    let d = farthest(&|point| above(plane([a, b, c]), point).abs())?;
    let slack = 1e-4 * points[a].distance(points[b]);
    (above(plane([a, b, c]), points[d]).abs() > slack).then_some(())?;

    // Each point replaces the faces that it sees by a fan from their rim.
    let mut faces = Vec::from([[a, b, c], [a, c, b]].map(|face| (face, plane(face))));
    for index in [d].into_iter().chain(0..points.len()) {
        let seen = faces.extract_if(.., |face| above(face.1, points[index]) > slack);
        let edges: Vec<_> = seen.flat_map(|([a, b, c], _)| [(a, b), (b, c), (c, a)]).collect();
        let rim = edges.iter().filter(|(from, to)| !edges.contains(&(*to, *from)));
        faces.extend(rim.map(|&(from, to)| ([from, to, index], plane([from, to, index]))));
    }
    let mut planes: Vec<Vec4> = Vec::new();
    for (_, plane) in faces {
        if plane.truncate() != Vec3::ZERO
            && planes.iter().all(|known| known.truncate().dot(plane.truncate()) < 0.99999)
        {
            planes.push(plane);
        }
    }
    Some(planes)
}
