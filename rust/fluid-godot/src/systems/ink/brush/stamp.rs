//! The shape of a brush's stamp, and how it lies in the domain.

use fluid_sim::ink::{Mask, MaskSource, Picture, Pose, Stamp};
use glam::{Affine2, Mat2, Vec2};
use godot::classes::canvas_item::TextureFilter;
use godot::classes::{CanvasItem, SubViewport};
use godot::prelude::*;

use super::FluidBrushNode;
use crate::base::convert::{affine, vec2, vec4};
use crate::scene::drawn;
use crate::scene::pictures;
use crate::systems::ink::controller::Domain;

/// What a shape's pivot is measured from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Anchor {
    /// The pointer or node that the brush emits at.
    Emitter,
    /// The domain: the shape lies where it lies, wherever the brush is.
    Domain,
}

pub(super) struct Shape {
    pub pose: Pose,
    pub stamp: Option<Stamp>,
    pub anchor: Anchor,
}

/// A node's basis, taken apart.
pub(super) struct Orientation {
    /// Its rotation and mirroring.
    pub turn: Mat2,
    pub scale: Vec2,
}

impl Orientation {
    pub fn of(basis: Mat2) -> Self {
        let scale = Vec2::new(basis.x_axis.length(), basis.y_axis.length());
        Self {
            turn: Mat2::from_cols(basis.x_axis.normalize_or(Vec2::X), basis.y_axis.normalize_or(Vec2::Y)),
            scale,
        }
    }

    /// The `basis` of `item` without its rotation. It is mirrored along the axis that leaves the node which mirrors
    /// it the more upright.
    pub fn upright(item: &CanvasItem, basis: Mat2) -> Self {
        let flip = if basis.determinant() >= 0.0 {
            Vec2::ONE
        } else if mirror_of(item, basis).unwrap_or(basis).y_axis.y < 0.0 {
            Vec2::new(1.0, -1.0)
        } else {
            Vec2::new(-1.0, 1.0)
        };
        Self { turn: Mat2::from_diagonal(flip), ..Self::of(basis) }
    }
}

/// The basis of the nearest node from `item` up that is mirrored in its parent, in the space that `basis` is in.
fn mirror_of(item: &CanvasItem, basis: Mat2) -> Option<Mat2> {
    let local = affine(item.get_transform()).matrix2;
    if local.determinant() < 0.0 {
        return Some(basis);
    }
    mirror_of(&*drawn::carrier(item)?, basis * local.try_inverse()?)
}

impl FluidBrushNode {
    /// `own` takes the node's space to the domain. `None` if something that the shape needs is missing.
    pub(super) fn shape(&mut self, domain: &Domain, own: Affine2) -> Option<Shape> {
        let radius = self.radius_in(domain.unit, own.matrix2);
        let overlays = self.brush_shape == Self::SHAPE_GLOBAL_TEXTURE && self.global_texture_include_hidden;
        self.live
            .keep_for((overlays || self.brush_shape == Self::SHAPE_NODE_CAPTURE).then_some(self.brush_shape));
        let round = |pose| Some(Shape { pose, stamp: None, anchor: Anchor::Emitter });
        match self.brush_shape {
            Self::SHAPE_CIRCLE => round(Pose::circle(Vec2::ZERO, radius)),
            Self::SHAPE_ELLIPSE => {
                let size = self
                    .brush_texture
                    .clone()
                    .filter(|it| {
                        !pictures::is_lost(
                            &self.base(),
                            &self.diagnostics,
                            "brush_texture",
                            it.clone().upcast(),
                        )
                    })
                    .map(|texture| vec2(texture.get_size()))
                    .filter(|size| size.min_element() > 0.0);
                let half =
                    size.map_or(Vec2::splat(radius), |size| 0.5 * size * self.pixel_size(size, radius));
                round(Pose {
                    basis: self.stamp_basis(self.stamp_orientation(domain, own)) * Mat2::from_diagonal(half),
                    ..Pose::circle(Vec2::ZERO, radius)
                })
            }
            Self::SHAPE_GLOBAL_TEXTURE => self.global_texture_shape(domain),
            Self::SHAPE_NODE_CAPTURE => self.captured_shape(domain, own, radius),
            _ => self.texture_shape(domain, own, radius),
        }
    }

    /// Its radius where an area has this `unit` and the node this `basis`, before [`Self::stamp_basis`] scales it.
    pub(super) fn radius_in(&self, unit: f32, basis: Mat2) -> f32 {
        match self.brush_shape {
            _ if self.radius_pixels == 0.0 => self.input_radius as f32 * unit,
            Self::SHAPE_ELLIPSE | Self::SHAPE_TEXTURE => self.radius_pixels as f32,
            _ => self.radius_pixels as f32 * basis.determinant().abs().sqrt(),
        }
    }

    fn texture_shape(&self, domain: &Domain, own: Affine2, radius: f32) -> Option<Shape> {
        let framed = pictures::of_property(
            &self.base(),
            &self.diagnostics,
            "brush_texture",
            self.brush_texture.as_ref(),
        )?;
        let half = 0.5 * framed.picture.size;
        (half.min_element() > 0.0).then_some(())?;
        let basis = self.stamp_basis(self.stamp_orientation(domain, own))
            * Mat2::from_diagonal(half * self.pixel_size(framed.size, radius));
        let offset = (framed.corner + half - 0.5 * framed.size) / half;
        let picture = Picture { nearest: is_unfiltered(&self.to_gd().upcast()), ..framed.picture };
        Some(Shape {
            pose: Pose { pivot: Vec2::ZERO, basis, offset },
            stamp: Some(self.stamp_of(picture)),
            anchor: Anchor::Emitter,
        })
    }

    fn global_texture_shape(&mut self, domain: &Domain) -> Option<Shape> {
        let path = &self.global_texture_viewport_path;
        let viewport =
            self.diagnostics.find::<SubViewport>(&self.base(), "global_texture_viewport_path", path)?;
        let picture = self.viewport_picture(viewport)?;
        let stamp =
            Stamp { content_motion: self.global_texture_use_content_motion, ..self.stamp_of(picture) };
        let half = 0.5 * domain.frame.size;
        let pose =
            Pose { pivot: domain.frame.origin + half, basis: Mat2::from_diagonal(half), offset: Vec2::ZERO };
        Some(Shape { pose, stamp: Some(stamp), anchor: Anchor::Domain })
    }

    /// The domain's pixels per pixel of a texture of `size`.
    pub(super) fn pixel_size(&self, size: Vec2, radius: f32) -> f32 {
        match self.brush_texture_size_mode {
            Self::SIZE_RADIUS => 2.0 * radius / size.max_element(),
            _ => self.brush_texture_pixel_scale as f32,
        }
    }

    /// What `brush_rotation_source` gives.
    pub(super) fn stamp_orientation(&self, domain: &Domain, own: Affine2) -> Orientation {
        let path = ("brush_rotation_node_path", &self.brush_rotation_node_path);
        self.orientation(domain, own, self.brush_rotation_source, path)
    }

    /// The stamp's rotation, scale and flips.
    pub(super) fn stamp_basis(&self, Orientation { turn, scale }: Orientation) -> Mat2 {
        let sign = |flipped: bool| if flipped { -1.0 } else { 1.0 };
        let flip = Vec2::new(sign(self.brush_flip_h), sign(self.brush_flip_v));
        turn * Mat2::from_angle(self.brush_texture_rotation_degrees.to_radians() as f32)
            * Mat2::from_diagonal(scale * flip)
    }

    /// The orientation in the domain that a rotation source gives. `path` is its RotationNode property.
    pub(super) fn orientation(
        &self,
        domain: &Domain,
        own: Affine2,
        source: i64,
        path: (&'static str, &NodePath),
    ) -> Orientation {
        let upright = || Orientation::upright(&self.base(), own.matrix2);
        let (subject, path) = match source {
            Self::ROTATION_FIXED => return upright(),
            Self::ROTATION_THIS_NODE => return Orientation::of(own.matrix2),
            Self::ROTATION_NODE_CAPTURE => ("emit_target_path", &self.emit_target_path),
            _ => path,
        };
        let placed = self.locate(domain, subject, path).map(|(_, placed)| placed.transform.matrix2);
        placed.filter(Mat2::is_finite).map_or_else(upright, Orientation::of)
    }

    /// The picture with this brush's mask and colour mode.
    pub(super) fn stamp_of(&self, picture: Picture) -> Stamp {
        let source = match self.brush_mask_source {
            Self::MASK_ALPHA => MaskSource::Alpha,
            Self::MASK_LUMINANCE => MaskSource::Luminance,
            Self::MASK_COLOR_RANGE => MaskSource::ColorRange(
                vec4(self.mask_target_color).truncate(),
                self.mask_color_tolerance as f32,
            ),
            _ => MaskSource::Saturation,
        };
        let mask = Mask {
            source,
            inverted: self.mask_invert,
            threshold: self.mask_threshold as f32,
            softness: self.mask_softness as f32,
        };
        Stamp {
            picture,
            mask,
            colored: self.inject_color_mode == Self::COLOR_BRUSH_TEXTURE,
            content_motion: false,
        }
    }
}

/// Whether an item draws its textures as pixel art, by its own `texture_filter` or an inherited one.
pub fn is_unfiltered(item: &Gd<CanvasItem>) -> bool {
    use godot::classes::viewport::DefaultCanvasItemTextureFilter as Default;
    let ancestors = std::iter::successors(Some(item.clone()), |item| item.get_parent()?.try_cast().ok());
    match ancestors.map(|item| item.get_texture_filter()).find(|filter| *filter != TextureFilter::PARENT_NODE)
    {
        Some(filter) => matches!(filter, TextureFilter::NEAREST | TextureFilter::NEAREST_WITH_MIPMAPS),
        None => item
            .get_viewport()
            .is_some_and(|viewport| viewport.get_default_canvas_item_texture_filter() == Default::NEAREST),
    }
}
