//! Heat gradients as the rows of one texture.
//!
//! A sampler cannot be an instance uniform but a row's number can, so controllers with different gradients
//! can share a material.

use std::rc::{Rc, Weak};

use godot::classes::image::Format;
use godot::classes::{Gradient, Image, ImageTexture, RenderingServer};
use godot::prelude::*;

use crate::base::watch::Derived;
use crate::systems::ink::ink;

/// The texels of a row: a hard step in a gradient stays under a hundredth of its range.
const WIDTH: usize = 128;

pub struct RampAtlas {
    texture: Gd<ImageTexture>,
    colors: Vec<Color>,
    /// A row is free when nobody holds its number.
    rows: Vec<Weak<usize>>,
}

fn with_atlas<T>(work: impl FnOnce(&mut RampAtlas) -> T) -> T {
    let new = || RampAtlas { texture: ImageTexture::new_gd(), colors: Vec::new(), rows: Vec::new() };
    work(ink().heat_ramps.borrow_mut().get_or_insert_with(new))
}

impl RampAtlas {
    fn add(&mut self, gradient: &mut Gd<Gradient>) -> Rc<usize> {
        let sample = |texel: usize| showable(gradient.sample(texel as f32 / (WIDTH - 1) as f32));
        let colors: Vec<_> = (0..WIDTH).map(sample).collect();
        // Equal gradients share a row, so their controllers can share a material.
        let mut known = self.colors.chunks(WIDTH).zip(&self.rows).filter(|(known, _)| *known == colors);
        if let Some(row) = known.find_map(|(_, row)| row.upgrade()) {
            return row;
        }
        let index = self.rows.iter().position(|row| row.strong_count() == 0).unwrap_or(self.rows.len());
        let grows = index == self.rows.len();
        if grows {
            self.rows.resize((2 * index).max(8), Weak::new());
            self.colors.resize(self.rows.len() * WIDTH, Color::TRANSPARENT_BLACK);
        }
        self.colors[index * WIDTH..][..WIDTH].copy_from_slice(&colors);
        let bytes = PackedColorArray::from(&self.colors[..]).to_byte_array();
        let mut image =
            Image::create_from_data(WIDTH as i32, self.rows.len() as i32, false, Format::RGBAF, &bytes);
        // Not every GPU filters 32-bit floats.
        image.iter_mut().for_each(|image| image.convert(Format::RGBAH));
        if grows {
            self.texture.set_image(image.as_ref());
        } else {
            self.texture.update(image.as_ref());
        }
        let row = Rc::new(index);
        self.rows[index] = Rc::downgrade(&row);
        row
    }
}

/// A cubic gradient overshoots its stops, and a script may have put anything in them.
fn showable(color: Color) -> Color {
    let limit = |part: f32, most: f32| if part > 0.0 { part.min(most) } else { 0.0 };
    let [r, g, b] =
        [color.r, color.g, color.b].map(|part| limit(part, crate::base::properties::MAX_COLOR as f32));
    Color { r, g, b, a: limit(color.a, 1.0) }
}

/// One controller's row.
#[derive(Default)]
pub struct Ramp {
    baked: Derived<(), Rc<usize>>,
    number: usize,
}

impl Ramp {
    /// Brings the row up to date with the gradient, or lets go of it.
    pub fn follow(&mut self, gradient: Option<&Gd<Gradient>>) {
        let Some(gradient) = gradient else { return *self = Self::default() };
        let bake = || with_atlas(|atlas| atlas.add(&mut gradient.clone()));
        self.number = 1 + *self.baked.get(gradient, (), bake);
    }

    /// Whether the gradient has been edited since it was last followed.
    pub fn is_stale(&self) -> bool {
        self.baked.is_stale()
    }

    /// The row's number from 1, or 0 without a gradient.
    pub fn number(&self) -> usize {
        self.number
    }
}

/// Sets the sampler of `fluid_ink.gdshaderinc`, past the material's resource, so that it is not saved.
pub fn give_to(material: Rid) {
    let texture = with_atlas(|atlas| atlas.texture.get_rid());
    RenderingServer::singleton().material_set_param(material, "fluid_heat_ramps", &texture.to_variant());
}
