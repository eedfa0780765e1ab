//! The add-on's own material for the ink. Controllers that look alike share one, so Godot draws them in one batch.

use std::rc::{Rc, Weak};

use fluid_gpu::HashMap;
use godot::classes::RenderingServer;
use godot::prelude::*;

use super::{lighting, ramps};
use crate::base::owned::{self, Code, Owned};
use crate::systems::ink::ink;

/// The uniforms of `fluid_ink.gdshaderinc`, which says what is in them.
pub(super) const UNIFORMS: [&str; 3] = ["fluid_tone", "fluid_glow", "fluid_frame"];
/// The uniform of `slot.gdshaderinc`.
pub(super) const SLOT_SIZE: &str = "slot_size";
/// A look that changes gets a material of its own, until it has stood for this many frames.
const SETTLING_FRAMES: u32 = 30;

macro_rules! ink_shader {
    ($($include:literal),+) => {
        concat!(
            "shader_type canvas_item;\nrender_mode blend_premul_alpha;\n#define FLUID_UNIFORM uniform\n",
            include_str!("slot.gdshaderinc"),
            $(include_str!(concat!("../../../../../../addons/fluid_fx/shaders/", $include, ".gdshaderinc")),)+
            include_str!("ink_stages.gdshaderinc"),
        )
    };
}

pub const UNLIT_CODE: Code = ink_shader!("fluid_ink");
const LIT_CODE: Code = ink_shader!("fluid_ink", "lighting/models", "lighting/ink");

/// All that the material depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Look {
    pub uniforms: [Vector4; 3],
    /// `None` for the shader without lighting.
    pub lighting: Option<[Vector4; 3]>,
    pub slot_size: Vector4,
}

/// By the bits of their looks.
#[derive(Default)]
pub struct SharedMaterials(HashMap<Vec<u32>, Weak<Owned>>);

/// A controller's. It is never put in `material`, so it is never saved.
pub(super) struct Material {
    material: Rc<Owned>,
    look: Look,
    /// The frames until it is shared again; 0 while it is.
    unsettled: u32,
}

impl Look {
    fn values(&self) -> impl Iterator<Item = (&'static str, Vector4)> {
        let lighting =
            self.lighting.into_iter().flat_map(|values| lighting::UNIFORMS.into_iter().zip(values));
        UNIFORMS.into_iter().zip(self.uniforms).chain([(SLOT_SIZE, self.slot_size)]).chain(lighting)
    }

    fn code(&self) -> Code {
        if self.lighting.is_some() { LIT_CODE } else { UNLIT_CODE }
    }

    /// Gives `material` the values in which it differs from the `old` look.
    fn send(&self, material: Rid, old: Option<&Self>) {
        let mut server = RenderingServer::singleton();
        if old.is_some_and(|old| old.lighting.is_some() != self.lighting.is_some()) {
            // Its parameters outlast a change of shader.
            server.material_set_shader(material, owned::shader(self.code()));
        }
        let changed =
            self.values().filter(|value| old.is_none_or(|old| !old.values().any(|it| it == *value)));
        changed.for_each(|(name, value)| server.material_set_param(material, name, &value.to_variant()));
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
        let key: Vec<_> = self.values().flat_map(|(_, value)| value.to_array().map(f32::to_bits)).collect();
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
        if old == look {
            let settles = self.unsettled == 1;
            self.unsettled = self.unsettled.saturating_sub(1);
            return settles.then(|| std::mem::replace(&mut self.material, look.shared_material()));
        }
        // Moving into an atlas is no sign that more changes will follow.
        if self.unsettled == 0 && (Look { slot_size: look.slot_size, ..old }) == look {
            return Some(std::mem::replace(&mut self.material, look.shared_material()));
        }
        if std::mem::replace(&mut self.unsettled, SETTLING_FRAMES) == 0 {
            return Some(std::mem::replace(&mut self.material, look.new_material()));
        }
        look.send(self.material.0, Some(&old));
        None
    }
}
