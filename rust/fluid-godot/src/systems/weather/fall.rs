//! Draws the rain or snow: one batch of small quads, which `fall.gdshader` places on the screen.

use glam::{Affine2, Vec2};
use godot::classes::{Engine, ProjectSettings, RenderingServer, Viewport};
use godot::prelude::*;

use super::VfxWeather;
use super::quads::Quads;
use crate::base::convert::{affine, transform2d, vec2};
use crate::base::owned::Owned;

/// The widest view that is filled at the full density, as width over height.
const WIDEST: f64 = 8.0;
/// About how much wider than the view the drops are spread, so that they leave it whole, in its heights.
const MARGINS: f64 = 0.1;
/// By kind: the drops in a square as high as the view, at full intensity.
const DENSITY: [f64; 2] = [2000.0, 2800.0];
/// By kind: the heights of the view that the nearest drops fall in a second.
const SPEED: [f64; 2] = [3.0, 0.36];
/// The shader's unit of travel. It multiplies by a drop's rate, which is 256 at the front, and 2^24 is one view.
const STEPS_PER_VIEW: f64 = 65536.0;
/// Where the shader's unsigned arithmetic wraps by itself, so wrapping here too changes nothing.
const WRAP: f64 = 4294967296.0;

/// How far it has moved sideways and down, and the clock of the flakes' sway, in steps.
#[derive(Default)]
pub struct Travel([f64; 3]);

/// What decides the picture, besides the travel.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    view: Vector2,
    /// Keeps it on the screen in a layer that follows the camera.
    anchor: Transform2D,
    kind: i64,
    seed: i64,
    count: f64,
    size: f64,
    speed: f64,
    direction: Vector2,
    color: Color,
    haze: f32,
    is_linear: bool,
}

/// The RenderingServer's objects, which exist only while something falls.
pub struct Curtain {
    drops: Owned,
    veil: Owned,
    material: Owned,
    quads: Quads,
    shown: Option<Look>,
}

impl Curtain {
    fn new(canvas: Rid) -> Self {
        let mut server = RenderingServer::singleton();
        let quads = Quads::new(WIDEST * DENSITY[0].max(DENSITY[1]), |number| Vector2::RIGHT * number);
        let veil = Owned::item(canvas);
        // Under the node's children.
        server.canvas_item_set_draw_index(veil.0, -1);
        let (drops, material) = (Owned::item(veil.0), Owned::material(include_str!("fall.gdshader")));
        server.canvas_item_set_material(drops.0, material.0);
        server.canvas_item_add_multimesh(drops.0, quads.multimesh());
        Self { drops, veil, material, quads, shown: None }
    }

    fn set(&self, uniform: &str, value: impl ToGodot) {
        RenderingServer::singleton().material_set_param(self.material.0, uniform, &value.to_variant());
    }

    fn show(&mut self, look: Look) {
        if self.shown.replace(look) == Some(look) {
            return;
        }
        let (mut server, Look { view, color, .. }) = (RenderingServer::singleton(), look);
        // Blending in linear light makes a faint bright layer much stronger. This keeps it as it is over a dark grey.
        let easing = if look.is_linear { 0.64 * color.r.max(color.g).max(color.b).min(1.0) } else { 0.0 };
        let rect = Rect2::new(Vector2::ZERO, view);
        server.canvas_item_set_transform(self.veil.0, look.anchor);
        server.canvas_item_set_custom_rect_ex(self.veil.0, true).rect(rect).done();
        server.canvas_item_clear(self.veil.0);
        server.canvas_item_set_clip(self.veil.0, true);
        if look.haze > 0.0 {
            let alpha = look.haze * color.a;
            let a = alpha * (1.0 - easing + easing * alpha);
            server.canvas_item_add_rect(self.veil.0, rect, Color { a, ..color });
        }

        // The shader works in heights of the view, from its middle.
        let placement = Transform2D::IDENTITY.scaled(Vector2::splat(view.y)).translated(view / 2.0);
        let covered = Rect2::new(-view / 2.0 / view.y, view / view.y);
        server.canvas_item_set_transform(self.drops.0, placement);
        server.canvas_item_set_custom_rect_ex(self.drops.0, true).rect(covered).done();
        self.quads.show(look.count);
        self.set("is_snow", look.kind == VfxWeather::KIND_SNOW);
        self.set("seed", look.seed as u32);
        self.set("count", look.count);
        self.set("aspect", view.aspect());
        self.set("size", look.size);
        self.set("speed", look.speed);
        self.set("direction", look.direction);
        self.set("color", color);
        self.set("easing", easing);
    }

    fn move_to(&self, Travel(steps): &Travel) {
        for (uniform, steps) in ["drift", "fall", "sway"].into_iter().zip(steps) {
            self.set(uniform, steps.round() as u64 as u32);
        }
    }
}

impl VfxWeather {
    pub(super) fn update_curtain(&mut self, viewport: Option<&Gd<Viewport>>) {
        let shows = self.intensity > 0.0 && self.opacity > 0.0;
        let Some(look) = viewport.filter(|_| shows).map(|viewport| self.look(viewport)) else {
            self.curtain = None;
            return;
        };
        let canvas = self.base().get_canvas();
        let curtain = self.curtain.get_or_insert_with(|| {
            let curtain = Curtain::new(canvas);
            curtain.move_to(&self.travel);
            curtain
        });
        curtain.show(look);
    }

    /// Speeds are summed here and never multiplied by the time, so changing one moves nothing at once.
    pub(super) fn advance(&mut self, viewport: &Gd<Viewport>, delta: f64) {
        let Look { view, direction, .. } = self.look(viewport);
        let steps = STEPS_PER_VIEW * delta;
        let fallen = steps * self.speed * SPEED[self.kind as usize];
        let moved = [
            fallen * f64::from(direction.x / view.aspect()),
            fallen * f64::from(direction.y),
            steps * self.speed.sqrt(),
        ];
        for (total, moved) in self.travel.0.iter_mut().zip(moved).filter(|(_, moved)| moved.is_finite()) {
            *total = (*total + moved).rem_euclid(WRAP);
        }
        self.curtain.iter().for_each(|curtain| curtain.move_to(&self.travel));
    }

    /// Undoes what `follow_viewport_enabled` does to the layer: the camera's transform, and then a scale about the
    /// middle of the view. The editor's view has neither.
    fn anchor(&self, viewport: &Gd<Viewport>, view: Vector2) -> Transform2D {
        let layer = self.base();
        if !layer.is_following_viewport() || Engine::singleton().is_editor_hint() {
            return Transform2D::IDENTITY;
        }
        let middle =
            affine(viewport.get_global_canvas_transform()).inverse().transform_point2(vec2(view) / 2.0);
        let depth = Affine2::from_translation(middle)
            * Affine2::from_scale(Vec2::splat(layer.get_follow_viewport_scale()))
            * Affine2::from_translation(-middle);
        let own = affine(layer.get_transform());
        let anchor = (depth * affine(viewport.get_canvas_transform()) * own).inverse() * own;
        if anchor.is_finite() { transform2d(anchor) } else { Transform2D::IDENTITY }
    }

    fn look(&self, viewport: &Gd<Viewport>) -> Look {
        let view = view_size(viewport).coord_max(Vector2::ONE);
        Look {
            view,
            anchor: self.anchor(viewport, view),
            kind: self.kind,
            seed: self.seed,
            count: self.intensity
                * DENSITY[self.kind as usize]
                * (f64::from(view.aspect()) + MARGINS).min(WIDEST),
            size: self.size,
            speed: self.speed,
            direction: Vector2::DOWN.rotated(-self.wind_angle.to_radians() as f32),
            color: Color { a: self.color.a.min(1.0) * self.opacity as f32, ..self.color },
            haze: (self.haze * self.intensity) as f32,
            is_linear: viewport.is_using_hdr_2d() && crate::base::engine::renders_with_device(),
        }
    }
}

/// The size of what `viewport` shows. The editor's own stands for the game's window.
fn view_size(viewport: &Gd<Viewport>) -> Vector2 {
    let edited = Engine::singleton().is_editor_hint().then(|| viewport.get_tree().get_edited_scene_root());
    if edited.flatten().and_then(|scene| scene.get_parent()) != Some(viewport.clone().upcast()) {
        return viewport.get_visible_rect().size;
    }
    let side = |name| ProjectSettings::singleton().get_setting(name).try_to::<i32>().unwrap_or(1) as f32;
    Vector2::new(side("display/window/size/viewport_width"), side("display/window/size/viewport_height"))
}
