//! What the editor says about a brush.

use godot::classes::{CanvasItem, SubViewport};
use godot::prelude::*;

use super::FluidBrushNode;
use crate::base::diagnostics::{find_node, missing_node};
use crate::systems::ink::controller::FluidSimulationController;

impl FluidBrushNode {
    /// Whether the chosen modes ignore a property.
    pub(super) fn ignores(&self, property: &str) -> bool {
        let shape = self.brush_shape;
        let textured = shape >= Self::SHAPE_TEXTURE;
        let turns = !matches!(shape, Self::SHAPE_CIRCLE | Self::SHAPE_GLOBAL_TEXTURE);
        let own_size = turns && self.brush_texture_size_mode == Self::SIZE_ORIGINAL_PIXELS;
        let gradient = self.emit_dye && self.inject_color_mode == Self::COLOR_GRADIENT;
        let linear = gradient && self.gradient_mode == Self::GRADIENT_LINEAR;
        let turned_by = |source| {
            (turns && self.brush_rotation_source == source, linear && self.gradient_rotation_source == source)
        };
        !match property {
            "emit_target_path" => {
                self.emit_mode == Self::EMIT_MODE_TARGET_NODE
                    || shape == Self::SHAPE_NODE_CAPTURE
                    || turned_by(Self::ROTATION_NODE_CAPTURE) != (false, false)
            }
            "brush_texture" => matches!(shape, Self::SHAPE_ELLIPSE | Self::SHAPE_TEXTURE),
            "collision_mask" => self.reach == Self::REACH_LAYERS,
            "input_radius" | "radius_pixels" => {
                shape == Self::SHAPE_ELLIPSE || (shape != Self::SHAPE_GLOBAL_TEXTURE && !own_size)
            }
            "brush_texture_pixel_scale" => own_size,
            "brush_rotation_node_path" => turned_by(Self::ROTATION_ROTATION_NODE).0,
            "brush_texture_size_mode" | "brush_texture_rotation_degrees" | "brush_rotation_source" => turns,
            "brush_flip_h" | "brush_flip_v" => turns && textured,
            "pivot_follow_visual_center" | "target_node_include_hidden" | "target_node_respect_clip" => {
                shape == Self::SHAPE_NODE_CAPTURE
            }
            "mask_target_color" | "mask_color_tolerance" => {
                textured && self.brush_mask_source == Self::MASK_COLOR_RANGE
            }
            "brush_mask_source" | "mask_invert" | "mask_threshold" | "mask_softness" => textured,
            "input_color" => {
                self.emit_dye
                    && !gradient
                    && !(textured && self.inject_color_mode == Self::COLOR_BRUSH_TEXTURE)
            }
            "inject_color_mode" | "inject_strength" | "inject_blend" | "ink_edge_bleed" => self.emit_dye,
            "dye_dissipation" | "dye_evaporation" | "dye_diffusion" | "spread_force_to_diffusion_scale" => {
                self.emit_dye
            }
            "gradient_mode" | "gradient_texture" => gradient,
            "gradient_rotation_degrees" | "gradient_rotation_source" => linear,
            "gradient_rotation_node_path" => turned_by(Self::ROTATION_ROTATION_NODE).1,
            "spray_fixed_direction" => self.spray_direction_mode == Self::SPRAY_FIXED,
            "spray_target_path" => self.spray_direction_mode == Self::SPRAY_TO_TARGET,
            "spray_spread_degrees" => self.spray_profile == Self::PROFILE_CONE,
            "spray_keep_last_direction_when_idle" => {
                matches!(self.spray_direction_mode, Self::SPRAY_MOTION | Self::SPRAY_VELOCITY)
            }
            "continuous_ink_quality" | "spray_use_direction_sweep" => self.continuous_ink_mode,
            "interpolate_rotation" => self.continuous_ink_mode && turns,
            _ if property.starts_with("global_texture_") => shape == Self::SHAPE_GLOBAL_TEXTURE,
            _ => true,
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let node = self.base();
        let mut warnings =
            Vec::from_iter(FluidSimulationController::out_of_reach(&node, self.roaming_mask()));
        let paths = [
            ("emit_target_path", &self.emit_target_path),
            ("brush_rotation_node_path", &self.brush_rotation_node_path),
            ("gradient_rotation_node_path", &self.gradient_rotation_node_path),
            ("spray_target_path", &self.spray_target_path),
        ];
        for (name, path) in paths {
            if !self.ignores(name) && find_node::<CanvasItem>(&node, path).is_none() {
                warnings.push(format!("{name} {}", missing_node::<CanvasItem>(path)));
            }
        }
        let viewport = &self.global_texture_viewport_path;
        if self.brush_shape == Self::SHAPE_GLOBAL_TEXTURE
            && find_node::<SubViewport>(&node, viewport).is_none()
        {
            warnings.push(format!("global_texture_viewport_path {}", missing_node::<SubViewport>(viewport)));
        }
        if self.brush_shape == Self::SHAPE_TEXTURE && self.brush_texture.is_none() {
            warnings.push("The Texture shape has nothing to stamp. Set brush_texture.".into());
        }
        if !self.ignores("gradient_texture") && self.gradient_texture.is_none() {
            warnings.push("The Gradient colour mode has no colours. Set gradient_texture.".into());
        }
        warnings
    }
}
