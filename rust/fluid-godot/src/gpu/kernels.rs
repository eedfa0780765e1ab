//! A system's kernels: whether the GPU can run them, and compiling them ahead of their first use.

use std::sync::{Once, OnceLock};

use fluid_shaders::{Limit, Program, Shortfall};
use godot::classes::rendering_device::Limit as DeviceLimit;
use godot::classes::{RenderingDevice, RenderingServer};
use godot::prelude::*;

use crate::base::diagnostics::warn;
use crate::base::engine::renders_with_device;

/// Any thread may use it.
pub struct Kernels {
    /// What a game lacks without them, as a message words it.
    effects: &'static str,
    programs: &'static [Program],
    runs_on_wgpu: bool,
    fits_device: OnceLock<bool>,
    compiled: Once,
}

impl Kernels {
    /// For a system that runs under every renderer.
    pub const fn anywhere(effects: &'static str, programs: &'static [Program]) -> Self {
        Self { effects, programs, runs_on_wgpu: true, fits_device: OnceLock::new(), compiled: Once::new() }
    }

    /// For a system that needs Godot's own RenderingDevice.
    pub const fn on_device(effects: &'static str, programs: &'static [Program]) -> Self {
        Self { effects, programs, runs_on_wgpu: false, fits_device: OnceLock::new(), compiled: Once::new() }
    }

    /// Whether they can run under this renderer. A RenderingDevice that is too small is warned of once.
    pub fn are_supported(&self) -> bool {
        if !renders_with_device() {
            return self.runs_on_wgpu;
        }
        *self.fits_device.get_or_init(|| {
            let device = RenderingServer::singleton().get_rendering_device();
            let warn = |shortfall: &_| warn(format!("Fluid FX shows no {}: {shortfall}.", self.effects));
            device.is_some_and(|device| check_device_limits(&device, self.programs).inspect_err(warn).is_ok())
        })
    }

    /// Compiles them, unless that is done or they cannot run.
    pub fn warm_up(&self) {
        let programs = self.programs;
        if self.are_supported() {
            self.compiled.call_once(|| super::with_queue(|queue| queue.backend.compile(programs)));
        }
    }
}

pub(super) fn check_device_limits(device: &RenderingDevice, programs: &[Program]) -> Result<(), Shortfall> {
    fluid_shaders::check_limits(programs, |limit| {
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
    })
}
