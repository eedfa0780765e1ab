//! The buffers and cameras of the viewport that Godot is drawing.

use fluid_core::liquid::Camera;
use glam::{Mat4, Vec4};
use godot::classes::rendering_device::{DataFormat, TextureSamples};
use godot::classes::{RenderData, RenderSceneBuffersRd, RenderSceneData, RenderingServer};
use godot::prelude::*;

use super::device;
use crate::convert::{mat4, uvec2};

pub struct Canvas {
    buffers: Gd<RenderSceneBuffersRd>,
    scene: Gd<RenderSceneData>,
    pub target: Rid,
    pub from_world: Mat4,
}

/// One of a viewport's views. A headset has two.
pub struct Eye {
    pub camera: Camera,
    pub samples: TextureSamples,
    /// The attachments that transparent objects are drawn into next.
    pub color: Rid,
    pub depth: Rid,
    resolved: Rid,
}

impl Canvas {
    pub fn of(data: Gd<RenderData>) -> Option<Self> {
        let buffers: Gd<RenderSceneBuffersRd> = data.get_render_scene_buffers()?.try_cast().ok()?;
        let scene = data.get_render_scene_data()?;
        let from_world = mat4(scene.get_cam_transform()).inverse();
        Some(Self { target: buffers.get_render_target(), buffers, scene, from_world })
    }

    pub fn eyes(&self) -> impl Iterator<Item = Eye> {
        let buffers = self.buffers.clone();
        let samples = buffers.get_texture_samples();
        let multisampled = samples != TextureSamples::SAMPLES_1;
        // The Mobile renderer fits 0 to 2 into its 10-bit colours.
        let format = buffers.get_texture_format("render_buffers", "color").map(|format| format.get_format());
        let white = if format == Some(DataFormat::R16G16B16A16_SFLOAT) { 1.0 } else { 0.5 };
        (0..buffers.get_view_count()).map(move |view| {
            let columns = self.scene.get_view_projection(view).cols;
            let [x, y, z, w] = columns.map(|column| Vec4::from_array(column.to_array()));
            Eye {
                camera: Camera {
                    from_world: self.from_world,
                    projection: Mat4::from_cols(x, y, z, w),
                    screen: uvec2(buffers.get_internal_size()),
                    samples: 1 << samples.ord(),
                    white,
                }
                .straightened(),
                samples,
                color: buffers.get_color_layer_ex(view).msaa(multisampled).done(),
                depth: buffers.get_depth_layer_ex(view).msaa(multisampled).done(),
                resolved: buffers.get_color_layer(view),
            }
        })
    }
}

impl Eye {
    /// The Mobile renderer resolves its samples again only if it has something transparent to draw.
    pub fn finish(&self) {
        if self.color != self.resolved
            && RenderingServer::singleton().get_current_rendering_method() == "mobile"
        {
            device().texture_resolve_multisample(self.color, self.resolved);
        }
    }
}
