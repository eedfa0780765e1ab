//! Which settings make up a look.
//!
//! Sizes, places, aim, stamps, paths, triggers, quality and the wind belong to the scene, and are not among them.
//! Nor are the lighting model and the ambient light, which depend on the scene's lights.
//! A volume's look does hold its size and its emitters', as a torch and an explosion differ in those above all.

use godot::prelude::*;

use crate::base::properties::{Checked, Table};
use crate::systems::ink::brush::FluidBrushNode;
use crate::systems::ink::controller::FluidSimulationController;
use crate::systems::liquid::{FluidLiquid2D, FluidLiquid3D};
use crate::systems::volume::{FluidVolume3D, FluidVolumeEmitter3D};

/// A node that has a look.
pub(super) trait Look: Checked + Inherits<Node> {
    /// The preset's property that holds this node's settings.
    const PART: &str;
    const SETTINGS: &[&str];
}

impl Look for FluidSimulationController {
    const PART: &str = "controller_settings";
    const SETTINGS: &[&str] = &[
        "dye_brightness",
        "dye_glow_mode",
        "dye_glow_boost",
        "dye_base_ink_opacity",
        "dye_alpha_gain",
        "dye_velocity_visibility_scale",
        "dye_color_variation_strength",
        "dye_color_variation_speed",
        "dye_glow_pulse_strength",
        "dye_glow_pulse_speed",
        "dye_alpha_cutoff",
        "style",
        "lighting_relief",
        "lighting_smoothing",
        "lighting_volume",
        "lighting_highlight_color",
        "lighting_shininess",
        "lighting_metallic",
        "lighting_roughness",
        "lighting_specular_color",
        "lighting_glossiness",
        "dye_evaporation",
        "dye_hard_clear_threshold",
        "decay_distance_factor",
        "decay_velocity_factor",
        "viscosity",
        "curl_strength",
        "turbulence",
        "curl_idle_scale",
        "idle_velocity_damping",
        "max_velocity",
        "velocity_floor",
        "pressure_dissipation",
        "buoyancy",
        "cooling",
        "ink_weight",
        "heat_gradient",
        "ignition_temperature",
        "burn_rate",
        "flame_speed",
        "burn_heat",
        "burn_expansion",
        "fuel_decay",
        "smoke_color",
        "smoke_fade_rate",
        "ambient_color",
        "ambient_recovery",
        "ambient_variation",
        "input_velocity_cap_scale",
        "input_velocity_add_scale",
        "outflow_velocity_cap_scale",
        "outflow_velocity_add_scale",
    ];
}

impl Look for FluidBrushNode {
    const PART: &str = "brush_settings";
    const SETTINGS: &[&str] = &[
        "inject_color_mode",
        "input_color",
        "inject_strength",
        "uniform_paint",
        "inject_blend",
        "edge_hardness",
        "ink_edge_bleed",
        "gradient_mode",
        "gradient_texture",
        "gradient_rotation_degrees",
        "force_scale",
        "spread_force_reference",
        "spread_force_to_advection_scale",
        "spread_force_to_diffusion_scale",
        "spray_profile",
        "spray_spread_degrees",
        "spray_force",
        "spray_force_limit",
        "spray_outflow_strength",
        "spray_velocity_scale",
        "velocity_dissipation",
        "dye_dissipation",
        "dye_evaporation",
        "dye_diffusion",
        "temperature",
        "fuel",
        "flicker",
    ];
}

impl Look for FluidLiquid2D {
    const PART: &str = "liquid_2d_settings";
    const SETTINGS: &[&str] = &[
        "viscosity",
        "surface_tension",
        "damping",
        "color_mixing",
        "foam",
        "color",
        "depth_color",
        "rim_color",
        "rim_width",
        "foam_color",
        "refraction",
        "glow",
        "style",
    ];
}

impl Look for FluidLiquid3D {
    const PART: &str = "liquid_3d_settings";
    const SETTINGS: &[&str] = &[
        "viscosity",
        "surface_tension",
        "damping",
        "color_mixing",
        "foam",
        "color",
        "absorption",
        "opacity",
        "roughness",
        "glow",
        "refraction",
        "foam_color",
        "smoothing",
    ];
}

impl Look for FluidVolume3D {
    const PART: &str = "volume_settings";
    const SETTINGS: &[&str] = &[
        "size",
        "boundary_mode",
        "buoyancy",
        "smoke_weight",
        "cooling",
        "dissipation",
        "turbulence",
        "turbulence_size",
        "vorticity",
        "wisps",
        "damping",
        "viscosity",
        "ignition_temperature",
        "burn_rate",
        "burn_heat",
        "burn_smoke",
        "burn_expansion",
        "flame_speed",
        "fuel_decay",
        "smoke_color",
        "density",
        "shadow_strength",
        "forward_scattering",
        "edge_fade",
        "fire_brightness",
        "fire_temperature",
        "heat_gradient",
        "light_energy",
    ];
}

impl Look for FluidVolumeEmitter3D {
    const PART: &str = "emitter_settings";
    const SETTINGS: &[&str] = &[
        "duration",
        "radius",
        "smoke",
        "temperature",
        "fuel",
        "velocity",
        "expansion",
        "flicker",
        "color",
        "reach",
    ];
}

/// The settings of a node's look that are not at their defaults.
pub(super) fn settings_of<T: Look>(node: &Gd<T>) -> VarDictionary {
    let mut settings = VarDictionary::new();
    for &name in T::SETTINGS {
        let value = node.upcast_ref().get(name);
        if value != T::default_of(name) {
            settings.set(name, &unshared(&value));
        }
    }
    settings
}

/// A value for each setting of the look that `entries` has no fault in, and those faults.
pub(super) fn resolve<T: Look>(Table(entries): &Table) -> (Vec<(&'static str, Variant)>, Vec<String>) {
    let unknown =
        entries.keys_shared().map(|key| key.to_string()).filter(|key| !T::SETTINGS.contains(&&**key));
    let mut faults: Vec<_> = unknown
        .map(|key| format!("{} has \"{key}\", which is no setting of a look. Correct or remove it.", T::PART))
        .collect();
    let mut values = Vec::new();
    for &name in T::SETTINGS {
        let default = T::default_of(name);
        let value = match entries.get(name) {
            Some(whole)
                if (whole.get_type(), default.get_type()) == (VariantType::INT, VariantType::FLOAT) =>
            {
                (whole.to::<i64>() as f64).to_variant()
            }
            entry => entry.unwrap_or(default),
        };
        match T::accepts(name, &value) {
            Ok(()) => values.push((name, value)),
            Err(fault) => faults.push(format!("{}'s {name} {fault}", T::PART)),
        }
    }
    (values, faults)
}

/// Copies a gradient or a style that has no file of its own, so that editing a node's leaves the preset alone.
pub(super) fn unshared(value: &Variant) -> Variant {
    let is_copied = |resource: &Gd<Resource>| {
        ["Gradient", "GradientTexture1D", "GradientTexture2D", "FluidStyle"]
            .into_iter()
            .any(|class| resource.is_class(class))
    };
    match value.try_to::<Gd<Resource>>() {
        Ok(resource) if is_copied(&resource) && resource.is_built_in() => {
            resource.clone().call("duplicate", vslice![true])
        }
        _ => value.clone(),
    }
}
