//! The add-on's own material for the ink. Controllers that look alike share one, so Godot draws them in one batch.

pub mod ramps;
mod style;
mod target;

use std::rc::{Rc, Weak};

use fluid_gpu::HashMap;
use glam::Vec2;
use godot::classes::{CanvasItem, RenderingServer};
use godot::prelude::*;

pub use self::style::{Drawing, FluidStyle};
pub use self::target::{Blending, Target};
use crate::base::owned::{self, Code, Owned};
use crate::systems::ink::ink;

/// The uniforms of `fluid_ink.gdshaderinc`, which says what is in them.
pub const UNIFORMS: [&str; 3] = ["fluid_tone", "fluid_glow", "fluid_frame"];
/// The same for `lighting/ink.gdshaderinc`.
pub const LIGHT_UNIFORMS: [&str; 3] = ["fluid_light_form", "fluid_light_surface", "fluid_light_specular"];
/// The uniform of `slot.gdshaderinc`.
pub const SLOT_SIZE: &str = "slot_size";
/// A look that changes gets a material of its own, until it has stood for this many frames.
const SETTLING_FRAMES: u32 = 30;

macro_rules! ink_shader {
    ([$($first:literal),*], [$($include:literal),+], $stages:literal) => {
        concat!(
            "shader_type canvas_item;\nrender_mode blend_premul_alpha;\n#define FLUID_UNIFORM uniform\n",
            $(include_str!($first),)*
            include_str!("slot.gdshaderinc"),
            $(include_str!(concat!("../../../../../../addons/fluid_fx/shaders/", $include, ".gdshaderinc")),)+
            include_str!($stages),
        )
    };
}

/// Plain, lit, styled, and both.
pub const CODES: [Code; 4] = [
    ink_shader!([], ["fluid_ink"], "ink_stages.gdshaderinc"),
    ink_shader!([], ["fluid_ink", "lighting/models", "lighting/ink"], "ink_stages.gdshaderinc"),
    ink_shader!(["style.gdshaderinc"], ["fluid_ink"], "styled_stages.gdshaderinc"),
    ink_shader!(
        ["style.gdshaderinc"],
        ["fluid_ink", "lighting/models", "lighting/ink"],
        "styled_stages.gdshaderinc"
    ),
];

/// The user's material that an item is drawn with, its own or an ancestor's.
pub fn users_material(item: &Gd<CanvasItem>) -> Option<Gd<godot::classes::Material>> {
    if !item.get_use_parent_material() {
        return item.get_material();
    }
    users_material(&item.get_parent()?.try_cast().ok()?)
}

/// All that the material depends on.
#[derive(Clone, PartialEq)]
pub struct Look {
    uniforms: [Vector4; 3],
    lighting: Option<[Vector4; 3]>,
    /// With its `style_frame`.
    style: Option<(Rc<Drawing>, Vector4)>,
    slot_size: Vector4,
}

/// By the bits of their looks.
#[derive(Default)]
pub struct SharedMaterials(HashMap<Vec<u32>, Weak<Owned>>);

/// A controller's. It is never put in `material`, so it is never saved.
pub struct Material {
    material: Rc<Owned>,
    look: Look,
    /// The frames until it is shared again; 0 while it is.
    unsettled: u32,
}

impl Look {
    /// `size` is that of the rectangle that is drawn.
    pub fn new(
        mut uniforms: [Vector4; 3],
        lighting: Option<[Vector4; 3]>,
        style: Option<Rc<Drawing>>,
        (size, slot_size): (Vec2, Vector4),
    ) -> Self {
        // A style works in sRGB, and converts to linear light itself.
        let style =
            style.map(|it| (it, Vector4::new(size.x, size.y, std::mem::take(&mut uniforms[2].z), 0.0)));
        Self { uniforms, lighting, style, slot_size }
    }

    fn values(&self) -> impl Iterator<Item = (&'static str, Vector4)> {
        let lighting = self.lighting.into_iter().flat_map(|values| LIGHT_UNIFORMS.into_iter().zip(values));
        let style = self
            .style
            .iter()
            .flat_map(|(it, frame)| it.uniforms.into_iter().chain([("style_frame", *frame)]));
        UNIFORMS
            .into_iter()
            .zip(self.uniforms)
            .chain([(SLOT_SIZE, self.slot_size)])
            .chain(lighting)
            .chain(style)
    }

    fn palette(&self) -> &[Vector4] {
        self.style.as_ref().map_or(&[], |(drawing, _)| &drawing.palette)
    }

    fn variant(&self) -> usize {
        usize::from(self.lighting.is_some()) + 2 * usize::from(self.style.is_some())
    }

    fn code(&self) -> Code {
        CODES[self.variant()]
    }

    /// Gives `material` the values in which it differs from the `old` look.
    fn send(&self, material: Rid, old: Option<&Self>) {
        let mut server = RenderingServer::singleton();
        if old.is_some_and(|old| old.variant() != self.variant()) {
            // Its parameters outlast a change of shader.
            server.material_set_shader(material, owned::shader(self.code()));
        }
        let changed =
            self.values().filter(|value| old.is_none_or(|old| !old.values().any(|it| it == *value)));
        changed.for_each(|(name, value)| server.material_set_param(material, name, &value.to_variant()));
        if old.map_or(&[][..], Self::palette) != self.palette() {
            server.material_set_param(
                material,
                "style_palette",
                &PackedVector4Array::from(self.palette()).to_variant(),
            );
        }
        let has_ramp = |look: &Self| look.uniforms[2].w > 0.0;
        if has_ramp(self) && !old.is_some_and(has_ramp) {
            ramps::give_to(material);
        }
    }

    fn new_material(&self) -> Rc<Owned> {
        let material = Owned::material(self.code());
        self.send(material.0, None);
        Rc::new(material)
    }

    fn shared_material(&self) -> Rc<Owned> {
        let values = self.values().map(|(_, value)| value).chain(self.palette().iter().copied());
        let key: Vec<_> = values
            .flat_map(|value| value.to_array().map(f32::to_bits))
            .chain([self.variant() as u32])
            .collect();
        let known = ink().materials.borrow().0.get(&key).and_then(Weak::upgrade);
        known.unwrap_or_else(|| {
            let (material, ink) = (self.new_material(), ink());
            let SharedMaterials(all) = &mut *ink.materials.borrow_mut();
            if all.len() == all.capacity() {
                all.retain(|_, material| material.strong_count() > 0);
            }
            all.insert(key, Rc::downgrade(&material));
            material
        })
    }
}

impl Material {
    pub fn new(look: Look) -> Self {
        Self { material: look.shared_material(), look, unsettled: 0 }
    }

    pub fn rid(&self) -> Rid {
        self.material.0
    }

    /// Whether it needs to [`Self::follow`] in the next frame, even if the look is the same.
    pub fn is_unsettled(&self) -> bool {
        self.unsettled > 0
    }

    /// Takes on this frame's look. If that makes it another material it returns the old one, which must outlive its use.
    pub fn follow(&mut self, look: Look) -> Option<Rc<Owned>> {
        let old = std::mem::replace(&mut self.look, look);
        let look = &self.look;
        if old == *look {
            let settles = self.unsettled == 1;
            self.unsettled = self.unsettled.saturating_sub(1);
            return settles.then(|| std::mem::replace(&mut self.material, look.shared_material()));
        }
        // Moving into an atlas is no sign that more changes will follow.
        if self.unsettled == 0 && (Look { slot_size: look.slot_size, ..old.clone() }) == *look {
            return Some(std::mem::replace(&mut self.material, look.shared_material()));
        }
        if std::mem::replace(&mut self.unsettled, SETTLING_FRAMES) == 0 {
            return Some(std::mem::replace(&mut self.material, look.new_material()));
        }
        look.send(self.material.0, Some(&old));
        None
    }
}
