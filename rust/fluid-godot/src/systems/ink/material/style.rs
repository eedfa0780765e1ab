//! `FluidStyle`: a drawn look for ink.

use std::rc::Rc;

use godot::prelude::*;

use crate::base::convert::vec4;
use crate::base::properties::{Each, Refusal, Rule, checked_class};

/// The length of `style_palette` in `style.gdshaderinc`.
const MAX_COLORS: usize = 256;

/// Accepts the colours of a palette.
struct Palette;

impl Rule<PackedColorArray> for Palette {
    fn check(&self, colors: &PackedColorArray) -> Result<(), Refusal> {
        if colors.len() > MAX_COLORS {
            return Err((
                "too many",
                format!("cannot hold {} colours. Give it up to {MAX_COLORS}.", colors.len()),
            ));
        }
        colors.as_slice().iter().try_for_each(|color| Each(0.0..=1.0).check(color))
    }
}

checked_class! {
    /// Gives ink a drawn look: pixel art, toon smoke or flat paint.
    ///
    /// Put it in [member FluidSimulationController.style] or [member FluidStain2D.style]. It only changes what is
    /// drawn, and any number of nodes can share one. With a [member FluidSimulationController.lighting_model], the
    /// shading from 2D lights keeps to its pixels, bands and palette too.
    pub struct FluidStyle: Resource {
        /// The side of a drawn pixel, in global pixels. The grid is the world's, however the node moves or turns. 0 is
        /// smooth.
        #[export(range = (0.0, 16.0, 0.5, or_greater, suffix = "px"))]
        pixel_size: f64 = 0.0 => 0.0..=4096.0;
        /// How many levels of opacity there are above clear. At 1 ink is solid from half opaque on, and 0 is smooth.
        /// [member FluidSimulationController.dye_alpha_gain] moves the edge.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        alpha_steps: i64 = 0 => 0..=256;
        /// How many flat shades there are of the ink's density, of its heat and of the light on it. 0 is smooth.
        #[export(range = (0.0, 8.0, 1.0, or_greater))]
        bands: i64 = 0 => 0..=256;
        /// How much darker the band of the thinnest ink is than that of the densest.
        #[export(range = (0.0, 1.0, 0.01))]
        band_contrast: f64 = 0.35 => 0.0..=1.0;
        /// Up to 256 colours, of which each pixel takes the nearest. Their alpha is ignored. With a palette, an
        /// [member alpha_steps] of 0 counts as 1.
        #[export]
        palette: PackedColorArray = PackedColorArray::new() => Palette;
        /// How far neighbouring steps, bands and colours mix in a pattern of dots.
        #[export(range = (0.0, 1.0, 0.01))]
        dither: f64 = 0.0 => 0.0..=1.0;

        /// The width of a line around the ink, in global pixels. It is at least one drawn pixel, and 0 is off.
        #[export_group(name = "Outline", prefix = "outline_")]
        #[export(range = (0.0, 8.0, 0.5, or_greater, suffix = "px"))]
        outline_width: f64 = 0.0 => 0.0..=4096.0;
        /// The colour of that line.
        #[export(color_no_alpha)]
        outline_color: Color = Color::from_rgb(0.08, 0.06, 0.1) => Each(0.0..=1.0);
    }

    state {}

    api {}
}

/// A style as `style.gdshaderinc` takes it.
#[derive(PartialEq)]
pub struct Drawing {
    pub uniforms: [(&'static str, Vector4); 3],
    pub palette: Vec<Vector4>,
}

impl FluidStyle {
    pub fn drawing(&self) -> Rc<Drawing> {
        let vector = |values: [f64; 4]| Vector4::from_array(values.map(|value| value as f32));
        let color = |color: &Color| Vector4::from_array(vec4(*color).to_array());
        let steps = self.alpha_steps.max((!self.palette.is_empty()).into());
        let width = match self.pixel_size {
            pixel if pixel > 0.0 && self.outline_width > 0.0 => {
                pixel * (self.outline_width / pixel).round().max(1.0)
            }
            _ => self.outline_width,
        };
        let uniforms = [
            ("style_steps", vector([steps as f64, self.bands as f64, self.band_contrast, self.dither])),
            ("style_sizes", vector([self.pixel_size, width, self.palette.len() as f64, 0.0])),
            ("style_outline", color(&self.outline_color)),
        ];
        Rc::new(Drawing { uniforms, palette: self.palette.as_slice().iter().map(color).collect() })
    }

    /// Whether it draws pixels or colours that must not be blended.
    pub fn is_exact(&self) -> bool {
        self.pixel_size > 0.0 || !self.palette.is_empty()
    }

    fn changed(&mut self, _property: &str) {}
}
