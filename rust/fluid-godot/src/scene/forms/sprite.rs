//! The form of the frame that a sprite shows.

use fluid_sim::ink::{Form, Outline};
use glam::{Affine2, BVec2, Vec2};
use godot::classes::{AnimatedSprite2D, Sprite2D};
use godot::prelude::*;

use super::Visit;
use crate::base::convert::{vec2, vector2};
use crate::scene::pictures::{self, Framed};

pub const NO_FRAMES: &str = "leads to an AnimatedSprite2D without frames. Set its sprite_frames.";
const SUBJECT: &str = "source_path's texture";

pub fn of_sprite(sprite: &Sprite2D, visit: &Visit) -> Option<Outline> {
    let sheet = pictures::of_property(visit.node, visit.diagnostics, SUBJECT, sprite.get_texture().as_ref())?;
    let whole = Rect2::new(Vector2::ZERO, vector2(sheet.size));
    let region = if sprite.is_region_enabled() { sprite.get_region_rect() } else { whole };
    let size = region.size / Vector2i::new(sprite.get_hframes(), sprite.get_vframes()).to_vector2();
    let frame = Rect2::new(region.position + sprite.get_frame_coords().to_vector2() * size, size);
    (frame.is_finite() && frame.has_area()).then_some(())?;
    let flips = BVec2::new(sprite.is_flipped_h(), sprite.is_flipped_v());
    outline(pictures::crop(sheet, frame, Rect2::default()), sprite.get_offset(), sprite.is_centered(), flips)
}

/// An animation may have blank frames, which are no fault.
pub fn of_animation(sprite: &AnimatedSprite2D, visit: &Visit) -> Option<Outline> {
    let Some(frames) = sprite.get_sprite_frames() else {
        visit.diagnostics.report(visit.node, "source_path", "no frames", NO_FRAMES);
        return None;
    };
    let name = sprite.get_animation();
    let texture =
        frames.has_animation(&name).then(|| frames.get_frame_texture(&name, sprite.get_frame()))??;
    let framed = pictures::of_property(visit.node, visit.diagnostics, SUBJECT, Some(&texture))?;
    let flips = BVec2::new(sprite.is_flipped_h(), sprite.is_flipped_v());
    outline(framed, sprite.get_offset(), sprite.is_centered(), flips)
}

fn outline(framed: Framed, offset: Vector2, centered: bool, flips: BVec2) -> Option<Outline> {
    let Framed { picture, size, corner } = framed;
    let middle = vec2(offset) + if centered { Vec2::ZERO } else { 0.5 * size };
    let transform =
        Affine2::from_scale_angle_translation(Vec2::select(flips, -Vec2::ONE, Vec2::ONE), 0.0, middle)
            * Affine2::from_translation(corner + 0.5 * (picture.size - size));
    (picture.size.min_element() > 0.0 && transform.is_finite())
        .then_some(Outline { form: Form::Picture(picture, picture.size), transform })
}
