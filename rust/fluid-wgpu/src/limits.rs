//! Whether an adapter can run the kernels.

use fluid_shaders::{Limit, Program, Shortfall};

impl crate::Runner {
    /// Fails unless its GPU can run all of `programs`.
    pub fn check_limits(&self, programs: &[Program]) -> Result<(), Shortfall> {
        let limits = self.device.limits();
        fluid_shaders::check_limits(programs, |limit| {
            u64::from(match limit {
                Limit::WorkgroupThreads => limits.max_compute_invocations_per_workgroup,
                Limit::WorkgroupWidth => limits.max_compute_workgroup_size_x,
                Limit::WorkgroupHeight => limits.max_compute_workgroup_size_y,
                Limit::WorkgroupDepth => limits.max_compute_workgroup_size_z,
                Limit::WorkgroupBytes => limits.max_compute_workgroup_storage_size,
                Limit::PushConstantBytes => limits.max_immediate_size,
                Limit::BindGroups => limits.max_bind_groups,
                Limit::Samplers => limits.max_samplers_per_shader_stage,
                Limit::Textures => limits.max_sampled_textures_per_shader_stage,
                Limit::StorageTextures => limits.max_storage_textures_per_shader_stage,
                Limit::StorageBuffers => limits.max_storage_buffers_per_shader_stage,
                Limit::UniformBuffers => limits.max_uniform_buffers_per_shader_stage,
            })
        })
    }
}
