//! Compiles a kernel. wgpu finds its layout in the source.

use fluid_gpu::Program;

/// The formats of the colour and depth that a kernel draws into.
pub(crate) type Attachments = (wgpu::TextureFormat, Option<wgpu::TextureFormat>);

pub(crate) enum Pipeline {
    Compute(wgpu::ComputePipeline),
    /// It is linked for each kind of attachments that it meets.
    Render(wgpu::ShaderModule),
}

impl Pipeline {
    pub fn new(device: &wgpu::Device, program: &Program) -> Result<Self, wgpu::Error> {
        let scopes = [wgpu::ErrorFilter::Internal, wgpu::ErrorFilter::Validation]
            .map(|it| device.push_error_scope(it));
        let label = Some(program.name);
        let descriptor =
            wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(program.wgsl.into()) };
        // SAFETY: the kernels are our own and bound their loops and indices. Godot runs them unchecked too.
        let module = unsafe {
            device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked())
        };
        let pipeline = if program.is_compute() {
            Self::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label,
                layout: None,
                module: &module,
                entry_point: None,
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            }))
        } else {
            Self::Render(module)
        };
        let errors = scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop()));
        errors.last().map_or(Ok(pipeline), Err)
    }
}

pub(crate) fn link(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    (color, depth): Attachments,
) -> wgpu::RenderPipeline {
    let compilation_options = wgpu::PipelineCompilationOptions::default;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            buffers: &[],
        },
        primitive: Default::default(),
        depth_stencil: depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Greater),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: compilation_options(),
            targets: &[Some(color.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
