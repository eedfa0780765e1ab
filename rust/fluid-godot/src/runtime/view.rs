//! The buffers and cameras of the viewport that Godot is drawing.

use fluid_gpu::{Recording, Resource};
use fluid_sim::liquid_renderer::Camera;
use glam::{Mat4, UVec2, Vec3, Vec4};
use godot::classes::rendering_device::{DataFormat, TextureSamples, TextureUsageBits};
use godot::classes::{RenderData, RenderSceneBuffersRd, RenderSceneData, RenderingServer};
use godot::obj::EngineBitfield;
use godot::prelude::*;

use super::profiler;
use crate::base::convert::{mat4, uvec2};
use crate::gpu;

const SCOPE: &str = "render_buffers";
/// Glass that is rough enough to read a coarser level than these blurs a liquid away.
const COPIED_LEVELS: u32 = 4;

pub struct View {
    buffers: Gd<RenderSceneBuffersRd>,
    scene: Gd<RenderSceneData>,
    pub(super) target: Rid,
    pub from_world: Mat4,
}

/// One of a viewport's eyes. A headset has two.
pub struct Eye {
    /// To Vulkan's clip space, with depth reversed.
    pub projection: Mat4,
    /// In pixels.
    pub size: UVec2,
    /// Per pixel.
    pub samples: u32,
    /// What white is in the colour buffer.
    pub white: f32,
    color: Rid,
    depth: Rid,
    resolved: Rid,
    /// The first levels of the copy of the screen that refractive materials read, if kernels can write it.
    pub screen_copy: Vec<Resource>,
}

impl View {
    pub(super) fn of(data: Gd<RenderData>) -> Option<Self> {
        let buffers: Gd<RenderSceneBuffersRd> = data.get_render_scene_buffers()?.try_cast().ok()?;
        let scene = data.get_render_scene_data()?;
        let from_world = mat4(scene.get_cam_transform()).inverse();
        Some(Self { target: buffers.get_render_target(), buffers, scene, from_world })
    }

    /// Tells one camera and picture from another. A material that reads what was drawn for it works out the same.
    pub fn stamp(&self, eye: &Eye) -> Vec4 {
        let camera = self.from_world.inverse();
        camera.w_axis.with_w(camera.z_axis.truncate().dot(Vec3::new(0.1, 0.2, 0.3)) + eye.size.x as f32)
    }

    pub fn camera(&self, eye: &Eye) -> Camera {
        let Eye { projection, size, samples, white, .. } = *eye;
        Camera { from_world: self.from_world, projection, screen: size, samples, white }
    }

    /// Runs what `record` records. Each call can use the transient memory of the one before.
    pub fn run(&self, record: impl FnOnce(&mut Recording)) {
        let mut recording = gpu::new_recording();
        record(&mut recording);
        profiler::add_view_dispatches(recording.dispatch_count());
        gpu::submit_here(recording);
    }

    /// Godot makes it when a material first asks for it, and shares it with the glow unless the picture is upscaled.
    fn screen_copy(&self, view: u32) -> Vec<Resource> {
        let buffers = &self.buffers;
        let Some(name) = ["back_color", "blur_0"].into_iter().find(|name| buffers.has_texture(SCOPE, *name))
        else {
            return Vec::new();
        };
        let format = buffers.get_texture_format(SCOPE, name).filter(|it| {
            it.get_format() == DataFormat::R16G16B16A16_SFLOAT
                && it.get_usage_bits().is_set(TextureUsageBits::STORAGE_BIT)
                && it.get_width() as i32 == buffers.get_internal_size().x
        });
        let levels = 0..format.map_or(0, |it| it.get_mipmaps().min(COPIED_LEVELS));
        levels
            .map(|level| {
                Resource::Attachment(buffers.get_texture_slice(SCOPE, name, view, level, 1, 1).to_u64())
            })
            .collect()
    }

    pub fn eyes(&self) -> impl Iterator<Item = Eye> {
        let buffers = self.buffers.clone();
        let samples = buffers.get_texture_samples();
        let multisampled = samples != TextureSamples::SAMPLES_1;
        // The Mobile renderer fits 0 to 2 into its 10-bit colours.
        let format = buffers.get_texture_format(SCOPE, "color").map(|format| format.get_format());
        let white = if format == Some(DataFormat::R16G16B16A16_SFLOAT) { 1.0 } else { 0.5 };
        (0..buffers.get_view_count()).map(move |view| {
            let columns = self.scene.get_view_projection(view).cols;
            let [x, y, z, w] = columns.map(|column| Vec4::from_array(column.to_array()));
            Eye {
                projection: Mat4::from_cols(x, y, z, w),
                size: uvec2(buffers.get_internal_size()),
                samples: 1 << samples.ord(),
                white,
                color: buffers.get_color_layer_ex(view).msaa(multisampled).done(),
                depth: buffers.get_depth_layer_ex(view).msaa(multisampled).done(),
                resolved: buffers.get_color_layer(view),
                screen_copy: self.screen_copy(view),
            }
        })
    }
}

impl Eye {
    /// The colour and the depth that transparent objects are drawn into next.
    pub fn attachments(&self) -> [Resource; 2] {
        [self.color, self.depth].map(|texture| Resource::Attachment(texture.to_u64()))
    }

    /// Call after drawing. The Mobile renderer resolves its samples again only if it has something transparent to draw.
    pub fn finish(&self) {
        let server = RenderingServer::singleton();
        if self.color != self.resolved
            && server.get_current_rendering_method() == "mobile"
            && let Some(mut device) = server.get_rendering_device()
        {
            device.texture_resolve_multisample(self.color, self.resolved);
        }
    }
}
