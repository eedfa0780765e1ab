//! The controller's lighting settings, as `lighting/ink.gdshaderinc` takes them.

use godot::classes::{Material, RenderingServer, ShaderMaterial};
use godot::prelude::*;

use super::FluidSimulationController;
use crate::systems::ink::material::{LIGHT_UNIFORMS, users_material};

impl FluidSimulationController {
    pub(super) fn is_lit(&self) -> bool {
        self.lighting_model != Self::LIGHTING_OFF
    }

    pub(super) fn lighting_uniforms(&self, linear: bool) -> [Vector4; 3] {
        let (color, roughness) = match self.lighting_model {
            Self::LIGHTING_SPECULAR_GLOSSINESS => {
                (self.lighting_specular_color, 1.0 - self.lighting_glossiness)
            }
            _ => (self.lighting_highlight_color, self.lighting_roughness),
        };
        let color = if linear { color.srgb_to_linear() } else { color };
        [
            [self.lighting_model as f64, self.lighting_relief, self.lighting_smoothing, self.lighting_volume],
            [self.lighting_ambient, self.lighting_metallic, roughness, self.lighting_shininess],
            [color.r, color.g, color.b, 0.0].map(f64::from),
        ]
        .map(|values| Vector4::from_array(values.map(|value| value as f32)))
    }

    /// Whether the lighting model ignores a property.
    pub(super) fn lighting_ignores(&self, property: &str) -> bool {
        let needed = match property {
            "lighting_highlight_color" | "lighting_shininess" => Self::LIGHTING_BLINN_PHONG,
            "lighting_metallic" | "lighting_roughness" => Self::LIGHTING_METALLIC_ROUGHNESS,
            "lighting_specular_color" | "lighting_glossiness" => Self::LIGHTING_SPECULAR_GLOSSINESS,
            "lighting_model" => return false,
            _ => return property.starts_with("lighting_") && !self.is_lit(),
        };
        self.lighting_model != needed
    }

    pub(super) fn lighting_warning(&self) -> Option<String> {
        let material = users_material(&self.to_gd().upcast()).filter(|_| self.is_lit())?;
        (!takes_light(material)).then(|| {
            "Its material ignores Lighting Model. In the shader, put #define FLUID_LIT before the include of \
             fluid_ink.gdshaderinc and end fragment() with FLUID_LIGHT_INK(UV); or remove the material."
                .into()
        })
    }
}

fn takes_light(material: Gd<Material>) -> bool {
    let shader = material.try_cast::<ShaderMaterial>().ok().and_then(|material| material.get_shader());
    shader.is_some_and(|shader| {
        // The server has the code with its includes, unless there is no renderer.
        let code = RenderingServer::singleton().shader_get_code(shader.get_rid());
        code.is_empty() || code.contains(LIGHT_UNIFORMS[0])
    })
}
