//! Finds the brushes that may reach each of many sibling areas, without asking every brush about every area.

use fluid_sim::ink::Area;
use glam::{Affine2, Mat2, Vec2};
use godot::obj::InstanceId;

/// Where an area lies.
pub struct Extent {
    pub area: Area,
    pub to_global: Affine2,
    /// The pixels in its unit.
    pub unit: f32,
    /// Whether its edges are joined.
    pub wraps: bool,
}

/// Where a brush may act in a frame.
pub enum Footprint {
    Nowhere,
    /// Only its controller can tell.
    Anywhere,
    /// On this controller alone, which is always told of it.
    On(InstanceId),
    Near {
        /// The box around its way, in global pixels.
        low: Vec2,
        high: Vec2,
        /// How far it reaches from there in units of an area: as large as the area is drawn, and as the brush is.
        units: Vec2,
    },
}

/// The footprints of a group's brushes, by their places among them.
#[derive(Default)]
pub struct Pairs {
    /// From left to right.
    near: Vec<(Vec2, Vec2, usize)>,
    anywhere: Vec<usize>,
    /// In the order of their controllers.
    hosted: Vec<(InstanceId, usize)>,
    widest: f32,
    units: Vec2,
}

/// The most and the least that a basis stretches, or a little more and less.
pub fn stretches(basis: Mat2) -> (f32, f32) {
    let (x, y) = (basis.x_axis, basis.y_axis);
    let most = (x.length_squared().max(y.length_squared()) + x.dot(y).abs()).sqrt();
    (most, basis.determinant().abs() / most)
}

impl Pairs {
    pub fn new(footprints: impl Iterator<Item = (usize, Footprint)>) -> Self {
        let mut pairs = Self::default();
        for (index, footprint) in footprints {
            match footprint {
                Footprint::Nowhere => {}
                Footprint::On(host) => pairs.hosted.push((host, index)),
                Footprint::Near { low, high, units } if (high - low + units).is_finite() => {
                    pairs.near.push((low, high, index));
                    (pairs.widest, pairs.units) = (pairs.widest.max(high.x - low.x), pairs.units.max(units));
                }
                _ => pairs.anywhere.push(index),
            }
        }
        pairs.hosted.sort_unstable();
        pairs.near.sort_unstable_by(|a, b| a.0.x.total_cmp(&b.0.x));
        pairs
    }

    /// Lists the brushes that may reach a controller's area, in their order.
    pub fn list_for(&self, extent: &Extent, controller: Option<InstanceId>, found: &mut Vec<usize>) {
        let Extent { area, to_global, unit, wraps } = *extent;
        let (bounds, (most, least)) = (area.bounds(to_global), stretches(to_global.matrix2));
        let reach = unit * (self.units * Vec2::new(most, most / least)).max_element();
        // A stamp comes in across a joined edge from up to one area away.
        let margin = reach + if wraps { bounds.size } else { Vec2::ZERO };
        let (low, high) = (bounds.origin - margin, bounds.origin + bounds.size + margin);
        let first = self.near.partition_point(|it| it.0.x < low.x - self.widest);
        let column = self.near[first..].iter().take_while(|it| it.0.x <= high.x);
        found.clear();
        found.extend(column.filter(|it| it.1.cmpge(low).all() && it.0.y <= high.y).map(|it| it.2));
        found.extend(&self.anywhere);
        let hosted = &self.hosted[self.hosted.partition_point(|it| Some(it.0) < controller)..];
        found.extend(hosted.iter().take_while(|it| Some(it.0) == controller).map(|it| it.1));
        found.sort_unstable();
    }
}
