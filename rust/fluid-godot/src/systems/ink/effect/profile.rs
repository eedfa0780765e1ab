//! Reads `strength_gradient` into a row of strengths.

use fluid_sim::ink::PROFILE_SAMPLES;
use godot::builtin::math::FloatExt;
use godot::classes::{Curve, CurveTexture, Gradient, GradientTexture1D, GradientTexture2D, Image, Texture2D};
use godot::prelude::*;

use crate::base::properties::{Refusal, Rule};

/// The classes that [`sample`] reads.
pub const CLASSES: [&str; 3] = ["Gradient", "Curve", "Texture2D"];

/// Accepts the resources that [`sample`] reads.
pub struct Profiles;

impl Rule<Option<Gd<Resource>>> for Profiles {
    fn check(&self, value: &Option<Gd<Resource>>) -> Result<(), Refusal> {
        match value {
            Some(resource) if !CLASSES.iter().any(|class| resource.is_class(*class)) => Err((
                "wrong type",
                format!("cannot be a {}. Give it a Gradient, a Curve or a texture.", resource.get_class()),
            )),
            _ => Ok(()),
        }
    }
}

/// The resource that holds the values. A texture made from one is only updated a frame after it.
pub fn source(resource: &Gd<Resource>) -> Gd<Resource> {
    let inner = match_class! { resource.clone(),
        texture @ GradientTexture1D => texture.get_gradient().map(Gd::upcast),
        texture @ GradientTexture2D => texture.get_gradient().map(Gd::upcast),
        texture @ CurveTexture => texture.get_curve().map(Gd::upcast),
        _ => None,
    };
    inner.unwrap_or_else(|| resource.clone())
}

/// The strengths from the centre to the outline; `None` for a texture without pixels.
pub fn sample(resource: &Gd<Resource>) -> Option<[f32; PROFILE_SAMPLES]> {
    let brightness = |color: Color| color.luminance() as f32 * color.a;
    let row = |value: &mut dyn FnMut(f32) -> f32| {
        let finite = |value: f32| if value.is_finite() { value.clamp(-100.0, 100.0) } else { 0.0 };
        Some(std::array::from_fn(|index| finite(value(index as f32 / (PROFILE_SAMPLES - 1) as f32))))
    };
    match_class! { resource.clone(),
        mut gradient @ Gradient => row(&mut |at| brightness(gradient.sample(at))),
        curve @ Curve => row(&mut |at| curve.sample(curve.get_min_domain().lerp(curve.get_max_domain(), at))),
        texture @ Texture2D => {
            let mut image = Image::new_gd();
            image.copy_from(&texture.get_image().filter(|image| !image.is_empty())?);
            image.decompress();
            row(&mut |at| brightness(image.get_pixel((at * (image.get_width() - 1) as f32) as i32, image.get_height() / 2)))
        },
        _ => None,
    }
}
