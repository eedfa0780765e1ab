//! The shapes that are drawn anew in each frame: a captured node, and a viewport with its hidden nodes.

use fluid_sim::ink::{Picture, Pose};
use glam::{Affine2, Mat2, Vec2};
use godot::classes::{CanvasItem, Engine, SubViewport};
use godot::prelude::*;

use super::FluidBrushNode;
use super::stamp::{Anchor, Orientation, Shape, is_unfiltered};
use crate::base::convert::{affine, vector2};
use crate::scene::drawn;
use crate::scene::pictures;
use crate::systems::ink::capture::{Drawn, Offscreen, Request};
use crate::systems::ink::controller::Domain;

/// The most texels along a side of a node's capture. A larger node is captured more coarsely.
const MAX_TEXELS: f32 = 2048.0;
/// An offscreen viewport grows in steps of this many texels, so that a growing node rarely reallocates it.
const STAGE_STEP: f32 = 64.0;
/// A window is fitted anew when it is this many times as wide or high as what it shows.
const MAX_SLACK: f32 = 2.0;

/// A brush's offscreen viewport, while its shape needs one.
#[derive(Default)]
pub(super) struct Live {
    offscreen: Option<Offscreen>,
    /// The shape that the offscreen viewport was made for.
    shape: i64,
    /// The frame that it was last set for. Every controller beside the brush reads the same picture.
    frame: Option<u64>,
    /// The box around what the target draws, in the target's space.
    content: Option<Window>,
    /// The part of the target's space that is captured.
    window: Option<Window>,
    /// The window with a border of empty texels, and how many texels that is.
    shot: Option<(Window, Vec2)>,
}

#[derive(Clone, Copy)]
struct Window {
    centre: Vec2,
    half: Vec2,
}

impl Live {
    /// Frees the offscreen viewport unless it is one for `shape`.
    pub fn keep_for(&mut self, shape: Option<i64>) {
        if self.offscreen.is_some() && shape != Some(self.shape) {
            *self = Self::default();
        }
    }

    /// Returns the offscreen viewport, and whether this is the frame's first use of it.
    fn begin(&mut self, shape: i64) -> (&mut Offscreen, bool) {
        let frame = Engine::singleton().get_process_frames();
        let first = self.frame.replace(frame) != Some(frame);
        self.shape = shape;
        (self.offscreen.get_or_insert_with(|| Offscreen::new(Offscreen::MIN_SIZE)), first)
    }

    /// Has the window hold `content`, and returns whether that moved it. A stamp's centre drags the fluid, so
    /// the window rather grows about its centre than follows each swing of an arm.
    fn frame_content(&mut self, content: Window) -> bool {
        let old = self.window.unwrap_or(content);
        let half = old.half.max((content.centre - old.centre).abs() + content.half);
        let loose = half.cmpgt(MAX_SLACK * content.half).any();
        self.window = Some(if loose { content } else { Window { half, ..old } });
        loose && old.centre.distance(content.centre) > 0.5
    }

    /// Aims the offscreen viewport at the window, with `density` texels for each of the target's pixels.
    fn aim(&mut self, to_target: Affine2, density: Vec2) -> Option<()> {
        let (offscreen, window) = (self.offscreen.as_mut()?, self.window?);
        let inner =
            (2.0 * window.half * density - 0.01).ceil().clamp(Vec2::ONE, Vec2::splat(MAX_TEXELS - 2.0));
        let texels = inner + 2.0;
        let half = window.half * texels / inner;
        offscreen.resize(
            offscreen.size().coord_max(vector2((texels / STAGE_STEP).ceil() * STAGE_STEP).to_vector2i()),
        );
        let to_texels =
            Affine2::from_scale(0.5 * texels / half) * Affine2::from_translation(half - window.centre);
        offscreen.look(to_texels * to_target);
        self.shot = Some((Window { half, ..window }, texels));
        Some(())
    }
}

impl FluidBrushNode {
    /// The look of the node at `emit_target_path`. `None` while it draws nothing.
    pub(super) fn captured_shape(&mut self, domain: &Domain, own: Affine2, radius: f32) -> Option<Shape> {
        let (target, placed) = self.locate(domain, "emit_target_path", &self.emit_target_path)?;
        let to_target = drawn::inverse(drawn::placement(&target).transform);
        to_target.is_finite().then_some(())?;
        let first = self.mirror_target(&target, to_target);
        let content = self.live.content?;

        let in_domain = placed.transform.matrix2;
        let Orientation { turn, scale } = Orientation::upright(&target, in_domain);
        let turn = match self.brush_rotation_source {
            Self::ROTATION_FIXED => turn,
            _ => self.stamp_orientation(domain, own).turn,
        };
        let scale = scale * self.pixel_size(2.0 * content.half * scale, radius);
        (scale.is_finite() && scale.min_element() > 0.0).then_some(())?;
        if first {
            self.live.aim(to_target, scale * (domain.layout.ink.as_vec2() / domain.area.size).max_element());
        }
        let (window, texels) = self.live.shot?;

        // The point of the target that the stamp turns about. It lies where the brush emits, or on the target.
        let origin = if self.pivot_follow_visual_center { content.centre } else { Vec2::ZERO };
        let pose = Pose {
            pivot: if self.emit_mode == Self::EMIT_MODE_TARGET_NODE {
                in_domain * origin
            } else {
                Vec2::ZERO
            },
            basis: self.stamp_basis(Orientation { turn, scale }) * Mat2::from_diagonal(window.half),
            offset: (window.centre - origin) / window.half,
        };
        let picture =
            Picture { nearest: is_unfiltered(&target), ..self.live.offscreen.as_ref()?.read(texels) };
        Some(Shape { pose, stamp: Some(self.stamp_of(picture)), anchor: Anchor::Emitter })
    }

    /// Repeats and measures the target, once a frame. Returns whether this call did.
    fn mirror_target(&mut self, target: &Gd<CanvasItem>, to_target: Affine2) -> bool {
        let request = Request {
            roots: &[target.clone().upcast()],
            drawn: if self.target_node_include_hidden { Drawn::All } else { Drawn::Visible },
            clipped: self.target_node_respect_clip,
            to_mirror: &|_| Affine2::IDENTITY,
        };
        let (_, true) = self.live.begin(Self::SHAPE_NODE_CAPTURE) else { return false };
        let Some(offscreen) = self.update_mirror(&request) else { return false };
        let bounds = offscreen.mirror.bounds(to_target).filter(|(low, high)| low.cmplt(*high).all());
        self.live.content =
            bounds.map(|(low, high)| Window { centre: 0.5 * (low + high), half: 0.5 * (high - low) });
        self.live.shot = None;
        if self.live.content.is_some_and(|content| self.live.frame_content(content)) {
            self.break_stroke();
        }
        true
    }

    /// What the viewport shows, with its hidden nodes on top if the brush asks for them.
    pub(super) fn viewport_picture(&mut self, viewport: Gd<SubViewport>) -> Option<Picture> {
        let picture = pictures::of_viewport(&viewport.clone().upcast())?;
        if !self.global_texture_include_hidden {
            return Some(picture);
        }
        let (offscreen, first) = self.live.begin(Self::SHAPE_GLOBAL_TEXTURE);
        if first {
            offscreen.lay_over(&picture);
            let to_texels = affine(viewport.get_final_transform());
            self.update_mirror(&Request {
                roots: &[viewport.upcast()],
                drawn: Drawn::Hidden,
                clipped: true,
                to_mirror: &|item| to_texels * drawn::canvas_transform(item),
            });
        }
        Some(self.live.offscreen.as_ref()?.read(picture.size))
    }

    /// A mirror adds nodes to the tree, whose signals run scripts that may call this brush.
    fn update_mirror(&mut self, request: &Request) -> Option<&Offscreen> {
        let mut offscreen = self.live.offscreen.take()?;
        {
            let _reentrant = self.base_mut();
            offscreen.mirror.update(request);
        }
        Some(self.live.offscreen.insert(offscreen))
    }
}
