//! Whether Godot's RenderingDevice can run a family of kernels. A driver may crash on one that exceeds its limits.

use fluid_shaders::{Limit, Program};
use godot::classes::RenderingServer;
use godot::classes::rendering_device::Limit as DeviceLimit;
use godot::prelude::*;

use crate::complaints::warn;

/// Warns of a device that is too small, so ask once. `effects` names what the game then lacks. Any thread may ask.
pub fn device_runs(effects: &str, programs: &[Program]) -> bool {
    let device = RenderingServer::singleton().get_rendering_device();
    let Some(device) = device.filter(|_| super::renders_with_device()) else { return false };
    let verdict = fluid_shaders::check_limits(programs, |limit| {
        device.limit_get(match limit {
            Limit::WorkgroupThreads => DeviceLimit::MAX_COMPUTE_WORKGROUP_INVOCATIONS,
            Limit::WorkgroupWidth => DeviceLimit::MAX_COMPUTE_WORKGROUP_SIZE_X,
            Limit::WorkgroupHeight => DeviceLimit::MAX_COMPUTE_WORKGROUP_SIZE_Y,
            Limit::WorkgroupDepth => DeviceLimit::MAX_COMPUTE_WORKGROUP_SIZE_Z,
            Limit::WorkgroupBytes => DeviceLimit::MAX_COMPUTE_SHARED_MEMORY_SIZE,
            Limit::PushConstantBytes => DeviceLimit::MAX_PUSH_CONSTANT_SIZE,
            Limit::BindGroups => DeviceLimit::MAX_BOUND_UNIFORM_SETS,
            Limit::Samplers => DeviceLimit::MAX_SAMPLERS_PER_SHADER_STAGE,
            Limit::Textures => DeviceLimit::MAX_TEXTURES_PER_SHADER_STAGE,
            Limit::StorageTextures => DeviceLimit::MAX_STORAGE_IMAGES_PER_SHADER_STAGE,
            Limit::StorageBuffers => DeviceLimit::MAX_STORAGE_BUFFERS_PER_SHADER_STAGE,
            Limit::UniformBuffers => DeviceLimit::MAX_UNIFORM_BUFFERS_PER_SHADER_STAGE,
        })
    });
    if let Err(shortfall) = &verdict {
        warn(format!("Fluid FX shows no {effects}: {shortfall}."));
    }
    verdict.is_ok()
}
