//! What drawing ink depends on of the viewport that it is drawn in.

use godot::classes::Viewport;

use crate::base::engine::renders_with_device;

/// How the ink's target blends, numbered as `fluid_frame.z` is.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Blending {
    #[default]
    Srgb,
    Linear,
    /// In linear light, in a viewport whose alpha is used later.
    LinearTransparent,
}

/// What the drawing depends on of its viewport.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Target {
    pub blending: Blending,
    pub is_transparent: bool,
}

impl Target {
    /// Compatibility's HDR 2D has the range, but stays in sRGB.
    pub fn of(viewport: &Viewport) -> Self {
        let is_transparent = viewport.has_transparent_background();
        let blending = match viewport.is_using_hdr_2d() && renders_with_device() {
            true if is_transparent => Blending::LinearTransparent,
            true => Blending::Linear,
            false => Blending::Srgb,
        };
        Self { blending, is_transparent }
    }
}
