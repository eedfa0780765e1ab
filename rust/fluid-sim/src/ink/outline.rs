//! The forms of obstacles and sensors, and how the kernels read them.

use std::sync::Arc;

use fluid_shaders::ink::shared::{self, OUTLINE_LINES, OUTLINE_PICTURE, OUTLINE_POLYGON, OUTLINE_RECTANGLE};
use glam::{Affine2, Mat2, UVec2, Vec2, Vec4, Vec4Swizzles};

use crate::ink::bins::Bins;
use crate::ink::segments::Sheet;
use crate::ink::{Area, Picture};

/// Straight edges, with the box around them.
#[derive(Debug, PartialEq)]
pub struct Edges {
    /// Each edge's start in xy and its end in zw.
    ends: Vec<Vec4>,
    bounds: Area,
}

/// A form in its own pixels. The simple ones are centred on the origin.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// An upright capsule of this radius and whole height. A circle's height is twice its radius.
    Capsule(f32, f32),
    /// A rectangle of this size.
    Rectangle(Vec2),
    /// What closed loops of edges enclose, by the even-odd rule.
    Polygon(Arc<Edges>),
    /// Lines, as thin as still holds fluid.
    Lines(Arc<Edges>),
    /// Where a picture of this size is at least half opaque.
    Picture(Picture, Vec2),
    /// Many forms that move as one. It can only be an obstacle.
    Terrain(Terrain),
}

/// The forms of a level. While it stays the same object in the same place, it is sent to the GPU only once.
#[derive(Clone, Debug)]
pub struct Terrain(Arc<[Outline]>, Area);

impl Terrain {
    /// `None` if there are no forms.
    pub fn new(outlines: Vec<Outline>) -> Option<Self> {
        let corners = outlines.iter().map(Outline::bounds).map(|it| (it.origin, it.origin + it.size));
        let (low, high) = corners.reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))?;
        Some(Self(outlines.into(), Area { origin: low, size: high - low }))
    }
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// A form in the domain.
#[derive(Clone, Debug, PartialEq)]
pub struct Outline {
    /// The form.
    pub form: Form,
    /// From its space to the domain.
    pub transform: Affine2,
}

/// One form of an obstacle, in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct ObstacleInput {
    /// Where it is.
    pub outline: Outline,
    /// Its transform a frame ago. The difference pushes the fluid.
    pub before: Affine2,
}

impl Edges {
    /// From pairs of ends. `None` if there are none, or one is not finite.
    pub fn new(ends: impl IntoIterator<Item = (Vec2, Vec2)>) -> Option<Arc<Self>> {
        let ends: Vec<Vec4> = ends.into_iter().map(Vec4::from).collect();
        let low = ends.iter().map(|edge| edge.xy().min(edge.zw())).reduce(Vec2::min)?;
        let high = ends.iter().map(|edge| edge.xy().max(edge.zw())).reduce(Vec2::max)?;
        ends.iter()
            .all(|edge| edge.is_finite())
            .then(|| Arc::new(Self { ends, bounds: Area { origin: low, size: high - low } }))
    }

    /// The loop through `corners`.
    pub fn around(corners: &[Vec2]) -> Option<Arc<Self>> {
        Self::new(corners.iter().copied().zip(corners.iter().copied().cycle().skip(1)))
    }
}

impl Outline {
    /// The box around it in the domain.
    pub fn bounds(&self) -> Area {
        self.local_bounds().bounds(self.transform)
    }

    fn local_bounds(&self) -> Area {
        let size = match &self.form {
            Form::Capsule(radius, height) => Vec2::new(2.0 * radius, height.max(2.0 * radius)),
            Form::Rectangle(size) | Form::Picture(_, size) => *size,
            Form::Polygon(edges) | Form::Lines(edges) => return edges.bounds,
            Form::Terrain(terrain) => return terrain.1,
        };
        Area { origin: -0.5 * size, size }
    }

    /// Its box in area units, as low and high corner, `margin` pixels wider all round.
    pub(crate) fn corners(&self, area: Area, margin: f32) -> (Vec2, Vec2) {
        let bounds = self.bounds();
        (area.place(bounds.origin - margin), area.place(bounds.origin + bounds.size + margin))
    }

    /// As the kernels read it, at least `least` pixels from its middle line. `None` if it is flat or has no slot.
    pub(crate) fn describe(&self, sheet: &mut Sheet, least: f32) -> Option<shared::Outline> {
        let area = sheet.area;
        let mut basis = self.transform.matrix2;
        let mut outline = shared::Outline {
            to_shape: area.inverse(basis)?,
            centre: area.place(self.transform.translation),
            bounds: Vec4::from(self.corners(area, least)),
            ..Default::default()
        };
        let scale = Vec2::new(basis.x_axis.length(), basis.y_axis.length());
        match &self.form {
            Form::Capsule(radius, height) => {
                // It is stretched along each axis by itself, as it may be thin along only one.
                let radius = radius.max(least / scale.max_element());
                let straight = (0.5 * height - radius).max(0.0);
                let half = scale * Vec2::new(radius, radius + straight);
                basis *= Mat2::from_diagonal((least / half).max(Vec2::ONE));
                (outline.to_shape, outline.size) = (area.inverse(basis)?, Vec2::new(radius, straight));
            }
            Form::Rectangle(size) => {
                (outline.form, outline.size) = (OUTLINE_RECTANGLE, (0.5 * size).max(least / scale))
            }
            Form::Picture(picture, size) => {
                (outline.form, outline.size) = (OUTLINE_PICTURE, 0.5 * size);
                outline.picture = sheet.slots.bind(picture, 1.0)?;
            }
            Form::Terrain(_) => return None,
            Form::Polygon(edges) => {
                outline.form = OUTLINE_POLYGON;
                outline.edges = sheet.frame.push_all(&edges.ends) + UVec2::new(0, edges.ends.len() as u32);
            }
            Form::Lines(edges) => {
                // Their width is the domain's, whatever their scale.
                let placed = |edge: &Vec4| Vec4::from((basis * edge.xy(), basis * edge.zw()));
                let ends: Vec<_> = edges.ends.iter().map(placed).collect();
                (outline.form, outline.size) = (OUTLINE_LINES, Vec2::splat(least));
                outline.to_shape = area.inverse(Mat2::IDENTITY)?;
                outline.edges = sheet.frame.push_all(&ends) + UVec2::new(0, ends.len() as u32);
            }
        }
        outline.bounds.is_finite().then_some(outline)
    }
}

impl ObstacleInput {
    pub(crate) fn is_resting_terrain(&self) -> bool {
        matches!(self.outline.form, Form::Terrain(_)) && self.before == self.outline.transform
    }

    /// Writes it and files it in `bins`, if it reaches into the area. The frame lasts `delta` seconds.
    /// `body` is the number of its rigid body from 1, or 0.
    pub(crate) fn write(&self, sheet: &mut Sheet, bins: &mut Bins, delta: f32, body: u32) -> Option<()> {
        // A wall of two cells holds, so a thinner one is made that thick.
        let cell = sheet.cell_pixels();
        let (low, high) = self.outline.corners(sheet.area, cell);
        bins.overlaps(low, high).then_some(())?;
        if let Form::Terrain(terrain) = &self.outline.form {
            for Outline { form, transform } in terrain.0.iter() {
                let outline = Outline { form: form.clone(), transform: self.outline.transform * *transform };
                Self { outline, before: self.before * *transform }.write(sheet, bins, delta, body);
            }
            return Some(());
        }
        let mut outline = shared::Outline { body, ..self.outline.describe(sheet, cell)? };
        let now = self.outline.transform;
        if self.before != now && self.before.is_finite() {
            let slope = (Mat2::IDENTITY - self.before.matrix2 * now.matrix2.try_inverse()?) / delta;
            outline.velocity_slope = Vec4::from_array(slope.to_cols_array());
            outline.velocity = (now.translation - self.before.translation) / (sheet.area.unit() * delta);
        }
        bins.add(sheet.frame.push(&outline), low, high);
        Some(())
    }
}
