//! A system's kernels: whether the GPU can run them, and compiling them ahead of their first use.

use std::sync::{Arc, OnceLock, Weak};

use fluid_shaders::{Limit, Program, Shortfall};
use godot::classes::rendering_device::Limit as DeviceLimit;
use godot::classes::{RenderingDevice, RenderingServer};
use godot::prelude::*;

use crate::base::diagnostics::warn;
use crate::base::engine::{keeps_real_time, renders_with_device};

/// Any thread may use it.
pub struct Kernels {
    /// What a game lacks without them, as a message words it.
    effects: &'static str,
    programs: &'static [Program],
    runs_on_wgpu: bool,
    fits_device: OnceLock<bool>,
    /// It is alive while they are being compiled.
    compilation: OnceLock<Weak<()>>,
}

impl Kernels {
    /// For a system that runs under every renderer.
    pub const fn anywhere(effects: &'static str, programs: &'static [Program]) -> Self {
        Self {
            effects,
            programs,
            runs_on_wgpu: true,
            fits_device: OnceLock::new(),
            compilation: OnceLock::new(),
        }
    }

    /// For a system that needs Godot's own RenderingDevice.
    pub const fn on_device(effects: &'static str, programs: &'static [Program]) -> Self {
        Self {
            effects,
            programs,
            runs_on_wgpu: false,
            fits_device: OnceLock::new(),
            compilation: OnceLock::new(),
        }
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

    /// The same for kernels that a system can do without. Warming up one that is too large for wgpu's GPU would stop them all.
    pub fn fit(&self) -> bool {
        let programs = self.programs;
        let fits_wgpu = || super::ask(move |queue| queue.backend.fits(programs)).unwrap_or(false);
        if renders_with_device() { self.are_supported() } else { *self.fits_device.get_or_init(fits_wgpu) }
    }

    /// Starts to compile them on other threads, unless that is done or they cannot run.
    pub fn warm_up(&self) {
        self.compilation.get_or_init(|| {
            let (programs, token) = (self.programs, Arc::new(()));
            let compilation = Arc::downgrade(&token);
            if self.are_supported() {
                super::with_queue(move |queue| queue.backend.compile(programs, token));
            }
            compilation
        });
    }

    /// Whether they are being compiled.
    pub fn are_warming_up(&self) -> bool {
        self.compilation.get().is_some_and(|compilation| compilation.strong_count() > 0)
    }

    /// Warms them up, and says whether a frame should use them yet. One that may take as long as it needs waits for them.
    pub fn are_ready(&self) -> bool {
        self.warm_up();
        !(self.are_warming_up() && keeps_real_time())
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
