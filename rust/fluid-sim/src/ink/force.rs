//! Force fields, and how the kernels read them.

use std::sync::Arc;

use fluid_shaders::ink::shared::{self, *};
use glam::{Affine2, Mat2, Vec2, Vec4};

use crate::ink::area::half_box;
use crate::ink::bins::Bins;
use crate::ink::segments::Sheet;
use crate::ink::{Area, Picture};

/// How many strengths describe a field from its centre to its edge.
pub const PROFILE_SAMPLES: usize = shared::PROFILE_SAMPLES as usize;

/// The size of eddies that are fitted to a shape, over its shorter side.
const FITTED_EDDIES: f32 = 0.25;

/// Where a field acts, in its own pixels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ForceShape {
    /// A circle of this radius.
    Circle(f32),
    /// A rectangle of this size.
    Rectangle(Vec2),
    /// An upright capsule of this radius and whole height.
    Capsule(f32, f32),
    /// Within a path's width, or all over the area for any other mode.
    Unbounded,
}

/// What a field does.
#[derive(Clone, Debug, PartialEq)]
pub enum ForceMode {
    /// Nothing but its vortex.
    None,
    /// Out from the centre, or towards it with a negative strength.
    Radial,
    /// In one direction in the domain.
    Direction(Vec2),
    /// Along a path, which this transform puts in the domain.
    Path(Arc<PathTable>, Affine2),
    /// Down the brightness of a picture that fills the shape.
    Texture(Picture),
    /// In eddies of this many of the shape's pixels; 0 fits them to the shape.
    Turbulence(f32),
}

/// A force field over one shape, in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct ForceInput {
    /// From the shape's space to the domain.
    pub transform: Affine2,
    /// Where it acts.
    pub shape: ForceShape,
    /// What it does.
    pub mode: ForceMode,
    /// 1 moves ink about half an area a second.
    pub strength: f32,
    /// The same for circling; positive is clockwise with y down.
    pub vortex: f32,
    /// The share of the way from its outline to its centre over which it fades in.
    pub softness: f32,
    /// Multiplies both, from the centre to the edge.
    pub profile: Option<Arc<[f32; PROFILE_SAMPLES]>>,
}

/// For each node of a grid around a path: the way to the path's nearest point, and its direction there.
#[derive(Debug, PartialEq)]
pub struct PathTable {
    centre: Vec2,
    half_size: Vec2,
    reach: f32,
    side: u32,
    nodes: Vec<Vec4>,
}

impl PathTable {
    /// Bakes the line through `points` and `reach` pixels around it. `None` if it has no length.
    pub fn bake(points: &[Vec2], reach: f32, side: u32) -> Option<Self> {
        let pieces: Vec<_> = points
            .windows(2)
            .filter_map(|pair| Some((pair[0], pair[1], (pair[1] - pair[0]).try_normalize()?)))
            .collect();
        pieces.first()?;
        let low = points.iter().copied().reduce(Vec2::min)? - reach;
        let high = points.iter().copied().reduce(Vec2::max)? + reach;
        let node = |index: u32| {
            let point = low
                + (high - low) * Vec2::new((index % side) as f32, (index / side) as f32) / (side - 1) as f32;
            let ways = pieces.iter().map(|&(a, b, along)| {
                (a + along * (point - a).dot(along).clamp(0.0, a.distance(b)) - point, along)
            });
            ways.min_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared())).map(Vec4::from)
        };
        let nodes = (0..side * side).map(node).collect::<Option<_>>()?;
        Some(Self { centre: 0.5 * (low + high), half_size: 0.5 * (high - low), reach, side, nodes })
    }
}

impl ForceInput {
    /// Whether it makes the flow converge somewhere.
    pub(crate) fn squeezes(&self) -> bool {
        matches!(self.mode, ForceMode::Radial | ForceMode::Texture(_)) && self.strength != 0.0
    }

    /// The same field in the space that `to_domain` leads to from its own domain.
    pub fn carried(&self, to_domain: Affine2) -> Self {
        let mode = match &self.mode {
            ForceMode::Direction(direction) => ForceMode::Direction(to_domain.transform_vector2(*direction)),
            ForceMode::Path(table, place) => ForceMode::Path(table.clone(), to_domain * *place),
            other => other.clone(),
        };
        let vortex = self.vortex * to_domain.matrix2.determinant().signum();
        Self { transform: to_domain * self.transform, mode, vortex, profile: self.profile.clone(), ..*self }
    }

    /// The box around it in the domain, unless it acts everywhere.
    pub fn bounds(&self) -> Option<Area> {
        self.outline()
            .map(|(_, _, half, transform)| Area { origin: -half, size: 2.0 * half }.bounds(transform))
    }

    /// The shape and the size as the kernels take them, half the box around it, and the way from there to the domain.
    fn outline(&self) -> Option<(u32, Vec2, Vec2, Affine2)> {
        Some(match (self.shape, &self.mode) {
            (ForceShape::Circle(radius), _) => (0, Vec2::splat(radius), Vec2::splat(radius), self.transform),
            (ForceShape::Rectangle(size), _) => (SHAPE_RECTANGLE, 0.5 * size, 0.5 * size, self.transform),
            (ForceShape::Capsule(radius, height), _) => {
                let straight = (0.5 * height - radius).max(0.0);
                (
                    SHAPE_CAPSULE,
                    Vec2::new(radius, straight),
                    Vec2::new(radius, straight + radius),
                    self.transform,
                )
            }
            (ForceShape::Unbounded, ForceMode::Path(table, place)) => (
                SHAPE_PATH,
                table.half_size,
                table.half_size,
                *place * Affine2::from_translation(table.centre),
            ),
            (ForceShape::Unbounded, _) => return None,
        })
    }

    /// Writes the field and files it in `bins`. `None` if it is flat, off the area or out of slots.
    pub(crate) fn write(&self, sheet: &mut Sheet, bins: &mut Bins) -> Option<()> {
        let (area, half) = (sheet.area, 0.5 * sheet.area.size);
        let everywhere = (SHAPE_EVERYWHERE, half, half, Affine2::from_translation(area.origin + half));
        let (shape, size, half, transform) = self.outline().unwrap_or(everywhere);
        let frame = transform.matrix2 * Mat2::from_diagonal(half);
        let centre = area.place(transform.translation);
        let reach = half_box(frame) / area.unit();
        bins.overlaps(centre - reach, centre + reach).then_some(())?;

        let mut force = Force {
            to_shape: area.inverse(transform.matrix2)?,
            to_table: area.inverse(frame)?,
            centre,
            table_centre: centre,
            size,
            shape,
            strength: self.strength,
            vortex: self.vortex,
            rim: 1.0 - self.softness.max(1e-3),
            ..Default::default()
        };
        self.set_mode(sheet, &mut force, half)?;
        force.profile = self.profile.as_ref().map_or(0, |profile| sheet.frame.push_all(&profile[..]));
        bins.add(sheet.frame.push(&force), centre - reach, centre + reach);
        Some(())
    }

    fn set_mode(&self, sheet: &mut Sheet, force: &mut Force, half: Vec2) -> Option<()> {
        let area = sheet.area;
        match &self.mode {
            ForceMode::None => {}
            ForceMode::Radial => force.mode = FORCE_RADIAL,
            ForceMode::Direction(direction) => {
                force.mode = FORCE_DIRECTION;
                force.direction = direction.normalize_or_zero();
            }
            ForceMode::Turbulence(size) => {
                let scale = self.transform.matrix2.determinant().abs().sqrt();
                let size = if *size > 0.0 { *size } else { 2.0 * FITTED_EDDIES * half.min_element() };
                (force.mode, force.direction.x) = (FORCE_TURBULENCE, (size * scale).max(1.0) / area.unit());
            }
            ForceMode::Texture(picture) => {
                force.mode = FORCE_TEXTURE;
                force.picture = sheet.slots.bind(picture, 1.0)?;
            }
            ForceMode::Path(table, place) => {
                force.mode = FORCE_PATH;
                force.to_table = area.inverse(place.matrix2 * Mat2::from_diagonal(table.half_size))?;
                force.table_centre = area.place(place.transform_point2(table.centre));
                force.from_path = Vec4::from_array((place.matrix2 / area.unit()).to_cols_array());
                force.table = sheet.frame.push_all(&table.nodes);
                force.table_side = table.side;
                force.path_width = table.reach;
            }
        }
        Some(())
    }
}
