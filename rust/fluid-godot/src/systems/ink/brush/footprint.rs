//! Where a brush may act in a frame, as far as that can be told without a controller.

use std::f32::consts::SQRT_2;

use fluid_sim::ink::STAMP_REACH;
use glam::Vec2;
use godot::classes::CanvasItem;
use godot::prelude::*;

use super::FluidBrushNode;
use crate::base::convert::{affine, vec2};
use crate::base::diagnostics::find_node;
use crate::scene::drawn::{self, Placement};
use crate::systems::ink::Tie;
use crate::systems::ink::pairs::{Footprint, stretches};

/// Where its stroke has been, in global pixels. An area that it comes into was not told of that.
#[derive(Default)]
pub(super) struct Way {
    /// With what makes it the same stroke: its number, and whether it is mirrored.
    latest: Option<(Vec2, (u32, bool))>,
    pub came_from: Option<Vec2>,
}

impl FluidBrushNode {
    /// Raises `emits` if it paints in this frame. Call it once a frame, before it emits.
    pub fn footprint(&mut self, emits: &mut bool) -> Footprint {
        let last = std::mem::take(&mut self.way).latest;
        let is_previewed = self.preview().is_some();
        if !(self.has_input(is_previewed) && self.base().can_process()) {
            return Footprint::Nowhere;
        }
        if let Tie::Child(host) = self.tie() {
            return Footprint::On(host);
        }
        let is_plain = !is_previewed && self.emission.stamps.is_empty();
        let Some((placed, pixels, units)) = is_plain.then(|| self.span()).flatten() else {
            return Footprint::Anywhere;
        };
        let now = placed.transform.translation;
        if self.is_triggered() {
            let stroke = (
                self.emission.stroke.wrapping_add(placed.resets),
                placed.transform.matrix2.determinant() < 0.0,
            );
            let came_from = last.filter(|(_, known)| *known == stroke).map(|(place, _)| place);
            (self.way, *emits) = (Way { latest: Some((now, stroke)), came_from }, true);
        }
        let before = self.way.came_from.unwrap_or(now);
        Footprint::Near { low: now.min(before) - pixels, high: now.max(before) + pixels, units }
    }

    /// Where it is, and how far it reaches in pixels and in units. `None` if that depends on more than two nodes.
    fn span(&self) -> Option<(Placement, f32, Vec2)> {
        let own = match drawn::is_interpolating() {
            true => drawn::placement(&self.to_gd().upcast()),
            false => Placement { transform: affine(self.base().get_global_transform()), resets: 0 },
        };
        let placed = match self.emit_mode {
            Self::EMIT_MODE_NODE_CENTER => own,
            Self::EMIT_MODE_TARGET_NODE => drawn::placement_for(
                &find_node::<CanvasItem>(&self.base(), &self.emit_target_path)?,
                &self.base(),
            ),
            _ => return None,
        };
        let pixels = STAMP_REACH * self.radius_pixels as f32;
        let radius = if pixels > 0.0 { 0.0 } else { STAMP_REACH * self.input_radius as f32 };
        let scale = SQRT_2 * stretches(own.transform.matrix2).0;
        let is_own = matches!(self.brush_rotation_source, Self::ROTATION_FIXED | Self::ROTATION_THIS_NODE);
        let texture =
            self.brush_texture.as_ref().filter(|_| self.brush_texture_size_mode != Self::SIZE_RADIUS);
        match (self.brush_shape, texture) {
            (Self::SHAPE_CIRCLE, _) => Some((placed, pixels * scale, Vec2::X * radius)),
            (Self::SHAPE_ELLIPSE | Self::SHAPE_TEXTURE, None) if is_own => {
                Some((placed, pixels * scale, Vec2::Y * radius * scale))
            }
            (Self::SHAPE_ELLIPSE | Self::SHAPE_TEXTURE, Some(texture))
                if is_own && !texture.is_class("ViewportTexture") =>
            {
                let half =
                    0.5 * vec2(texture.get_size()).max_element() * self.brush_texture_pixel_scale as f32;
                Some((placed, STAMP_REACH * half * scale, Vec2::ZERO))
            }
            _ => None,
        }
    }
}
