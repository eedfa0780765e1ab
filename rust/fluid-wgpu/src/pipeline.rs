//! Compiles a kernel.

use fluid_shaders::shared::Call;
use fluid_shaders::{BindingKind, Kernel};

pub(crate) struct Pipeline {
    pub pipeline: wgpu::ComputePipeline,
    pub groups: Vec<wgpu::BindGroupLayout>,
}

impl Pipeline {
    pub fn new(device: &wgpu::Device, kernel: Kernel) -> Self {
        let label = format!("{kernel:?}");
        let groups: Vec<_> =
            (0..kernel.program().group_count()).map(|group| group_layout(device, kernel, group)).collect();
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.iter().map(Some).collect::<Vec<_>>(),
            immediate_size: size_of::<Call>() as u32,
        });
        let source = wgpu::ShaderSource::Wgsl(kernel.program().wgsl.into());
        let descriptor = wgpu::ShaderModuleDescriptor { label: Some(&label), source };
        // SAFETY: the kernels are our own and bound their loops and indices. Godot runs them unchecked too.
        let module = unsafe {
            device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
        };
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(&label),
            layout: Some(&layout),
            module: &module,
            entry_point: Some("main"),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Self { pipeline, groups }
    }
}

fn group_layout(device: &wgpu::Device, kernel: Kernel, group: u32) -> wgpu::BindGroupLayout {
    let entries: Vec<_> = kernel
        .program()
        .group(group)
        .map(|binding| wgpu::BindGroupLayoutEntry {
            binding: binding.binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: binding_type(binding.kind),
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

fn binding_type(kind: BindingKind) -> wgpu::BindingType {
    let view_dimension = wgpu::TextureViewDimension::D2;
    let buffer = |ty| wgpu::BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    match kind {
        BindingKind::Sampler => wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        BindingKind::Texture => wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension,
            multisampled: false,
        },
        BindingKind::StorageTexture => wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: wgpu::TextureFormat::Rgba16Float,
            view_dimension,
        },
        BindingKind::Buffer => buffer(wgpu::BufferBindingType::Storage { read_only: false }),
        BindingKind::ReadOnlyBuffer => buffer(wgpu::BufferBindingType::Storage { read_only: true }),
        BindingKind::UniformBuffer => buffer(wgpu::BufferBindingType::Uniform),
    }
}
